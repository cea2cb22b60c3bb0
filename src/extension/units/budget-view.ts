import path from 'node:path';
import * as vscode from 'vscode';
import type { Server } from '../../core/model/channel';
import { stringAt, uniqueBy } from '../../core/model/collections';
import { inform } from '../notify';
import { plainText } from '../plain-text';
import { connectPanel } from '../webviews/panel';
import type { Analyses } from './analyses';
import { budgetPage } from './budget-page';
import type { BudgetPage, BudgetProtocol, LinePlace } from './budget-protocol';
import type { UnitWorkspaces } from './workspace';

const VIEW_TYPE = 'inquest.budget';
const TITLE = 'Restart Budget';

/** The one "Restart Budget" page. It follows edits, and the unit in the active editor. */
export class BudgetView implements vscode.Disposable {
  private shown: { panel: vscode.WebviewPanel; host: Server<BudgetProtocol> } | undefined;
  private uri: vscode.Uri | undefined;
  private readonly listeners: vscode.Disposable;

  constructor(
    private readonly extensionUri: vscode.Uri,
    private readonly analyses: Analyses,
    private readonly workspaces: UnitWorkspaces,
  ) {
    this.listeners = vscode.Disposable.from(
      analyses.onDidChange(() => this.redraw()),
      vscode.window.onDidChangeActiveTextEditor(() => {
        this.uri = this.activeUnit() ?? this.uri;
        void this.redraw();
      }),
      vscode.window.registerWebviewPanelSerializer(VIEW_TYPE, {
        deserializeWebviewPanel: async (panel, state) => {
          const saved = stringAt(state, 'uri');
          this.uri = saved ? vscode.Uri.parse(saved) : undefined;
          this.adopt(panel);
        },
      }),
    );
  }

  async show(given?: vscode.Uri): Promise<void> {
    const uri = given ?? this.activeUnit() ?? (await this.choose());
    if (!uri) return;
    this.uri = uri;
    const beside = { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true };
    if (!this.shown) return this.adopt(vscode.window.createWebviewPanel(VIEW_TYPE, TITLE, beside));
    this.shown.panel.reveal(undefined, true);
    await this.redraw();
  }

  dispose(): void {
    this.listeners.dispose();
  }

  private adopt(panel: vscode.WebviewPanel): void {
    this.shown?.panel.dispose();
    const host = connectPanel<BudgetProtocol>(panel, {
      extensionUri: this.extensionUri,
      bundle: 'budget',
      handlers: {
        budget: () => this.page(),
        reveal: (place) => this.reveal(place),
        chooseUnit: () => this.choose().then((uri) => uri && this.show(uri)),
      },
    });
    this.shown = { panel, host };
    panel.onDidDispose(() => (this.shown = undefined));
  }

  private async redraw(): Promise<void> {
    if (!this.shown) return;
    const page = await this.page();
    this.shown?.host.emit('changed', page);
  }

  private async page(): Promise<BudgetPage | null> {
    const document =
      this.uri &&
      (await vscode.workspace.openTextDocument(this.uri).then(undefined, () => undefined));
    if (!document) return null;
    const { budgets, toUri } = this.analyses.of(document);
    const named = { uri: document.uri.toString(), name: path.posix.basename(document.uri.path) };
    return budgetPage(named, budgets, (file) => toUri(file).toString());
  }

  private async reveal({ uri, line }: LinePlace): Promise<void> {
    const editor = vscode.window.visibleTextEditors.find(
      ({ document }) => document.uri.toString() === uri,
    );
    await vscode.window.showTextDocument(vscode.Uri.parse(uri), {
      viewColumn: editor?.viewColumn ?? vscode.ViewColumn.One,
      selection: new vscode.Range(line - 1, 0, line - 1, 0),
    });
  }

  private activeUnit(): vscode.Uri | undefined {
    const document = vscode.window.activeTextEditor?.document;
    return document && this.analyses.covers(document) ? document.uri : undefined;
  }

  /** Asks for a unit, and opens it so that there is something to edit. */
  private async choose(): Promise<vscode.Uri | undefined> {
    const open = this.analyses.documents().map(({ uri }) => uri);
    const uris = uniqueBy([...(await this.workspaces.services()), ...open], String);
    if (uris.length === 0) {
      inform('There is no .service file in this workspace. Open one to see its restart budget.');
      return undefined;
    }
    const items = uris
      .map((uri) => ({
        uri,
        label: plainText(path.posix.basename(uri.path)),
        description: plainText(path.dirname(vscode.workspace.asRelativePath(uri))),
      }))
      .sort((a, b) => a.label.localeCompare(b.label));
    const chosen = await vscode.window.showQuickPick(items, {
      title: TITLE,
      placeHolder: 'Choose a service',
      matchOnDescription: true,
    });
    if (chosen) await this.reveal({ uri: chosen.uri.toString(), line: 1 });
    return chosen?.uri;
  }
}
