import * as vscode from 'vscode';
import { Host } from './host';
import { pageHtml } from './page';
import type { Handlers, Protocol, ViewMessage } from './protocol';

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
): Host<P> {
  const { webview } = panel;
  const dist = vscode.Uri.joinPath(view.extensionUri, 'dist');
  const urlOf = (extension: string): string =>
    webview.asWebviewUri(vscode.Uri.joinPath(dist, `${view.bundle}.${extension}`)).toString();

  const host = new Host<P>(view.handlers, (message) => void webview.postMessage(message));
  const listeners = vscode.Disposable.from(
    webview.onDidReceiveMessage((message: ViewMessage) => host.receive(message)),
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
    script: urlOf('js'),
    style: urlOf('css'),
    cspSource: webview.cspSource,
  });
  return host;
}
