import * as vscode from 'vscode';
import { Server, type ClientMessage, type Handlers, type Protocol } from '../../core/model/channel';
import { pageHtml } from './page';

export interface View<P extends Protocol> {
  extensionUri: vscode.Uri;
  /** Loads `dist/BUNDLE.js` and `dist/BUNDLE.css`. */
  bundle: string;
  handlers: Handlers<P>;
}

/** Fills a panel, whether just created or handed back by a serializer after a reload. */
export function connectPanel<P extends Protocol>(
  panel: vscode.WebviewPanel,
  view: View<P>,
): Server<P> {
  const { webview } = panel;
  const dist = vscode.Uri.joinPath(view.extensionUri, 'dist');
  const assetUrl = (extension: string): string =>
    webview.asWebviewUri(vscode.Uri.joinPath(dist, `${view.bundle}.${extension}`)).toString();

  const host = new Server<P>(view.handlers, (message) => void webview.postMessage(message));
  const listeners = vscode.Disposable.from(
    webview.onDidReceiveMessage((message: ClientMessage) => host.receive(message)),
    panel.onDidChangeViewState(() => {
      if (!panel.visible && !panel.options.retainContextWhenHidden) host.suspend();
    }),
  );
  panel.onDidDispose(() => {
    listeners.dispose();
    host.suspend();
  });

  panel.iconPath = vscode.Uri.joinPath(view.extensionUri, 'media', 'icons', 'inquest.png');
  webview.options = { enableScripts: true, enableForms: false, localResourceRoots: [dist] };
  webview.html = pageHtml({
    script: assetUrl('js'),
    style: assetUrl('css'),
    cspSource: webview.cspSource,
  });
  return host;
}
