import * as vscode from 'vscode';
import type { Server } from '../../core/model/channel';
import { stringAt } from '../../core/model/collections';
import type { Selection, Triage } from '../../core/model/run';
import { shorten } from '../../core/model/text';
import type { OpenRun, Services } from '../api';
import { connectPanel } from '../webviews/panel';
import { createHandlers } from './handlers';
import type { ViewKind, WorkbenchProtocol } from './protocol';

const TITLE_LENGTH = 40;

export interface RunPanel {
  panel: vscode.WebviewPanel;
  host: Server<WorkbenchProtocol>;
  selection?: Selection;
  /** The result that the page last heard of. */
  triage: Triage | null;
}

/** The panels of one kind: at most one for each run, closed with it and restored after a reload. */
export class RunPanels implements vscode.WebviewPanelSerializer {
  private readonly byPath = new Map<string, RunPanel>();

  constructor(
    private readonly kind: ViewKind,
    private readonly services: Services,
  ) {
    services.context.subscriptions.push(
      vscode.window.registerWebviewPanelSerializer(`inquest.${kind}`, this),
      services.runs.onDidChange(() => this.followRuns()),
    );
  }

  get(run: OpenRun): RunPanel | undefined {
    return this.byPath.get(run.path);
  }

  show(run: OpenRun, title: string, preserveFocus = false): RunPanel {
    const open = this.get(run);
    open?.panel.reveal(open.panel.viewColumn, preserveFocus);
    if (open) return open;
    const panel = vscode.window.createWebviewPanel(
      `inquest.${this.kind}`,
      shorten(title, TITLE_LENGTH),
      { viewColumn: vscode.ViewColumn.Active, preserveFocus },
      // Opening a line hides the page, and the way back should find the keyboard where it was.
      { retainContextWhenHidden: true, enableFindWidget: this.kind !== 'records' },
    );
    return this.adopt(panel, run);
  }

  async deserializeWebviewPanel(panel: vscode.WebviewPanel, state: unknown): Promise<void> {
    const run = this.services.runs.get(stringAt(state, 'runPath') ?? '');
    // VS Code restores a hidden tab only when it is shown, so a newer panel may have taken over.
    if (run && !this.get(run)) this.adopt(panel, run);
    else panel.dispose();
  }

  private adopt(panel: vscode.WebviewPanel, run: OpenRun): RunPanel {
    const { extensionUri } = this.services.context;
    const handlers = createHandlers(this.services, {
      kind: this.kind,
      runPath: run.path,
      onSelect: (selection) => (entry.selection = selection),
      onTitle: (title) => (panel.title = shorten(title, TITLE_LENGTH)),
    });
    const host = connectPanel<WorkbenchProtocol>(panel, {
      extensionUri,
      bundle: 'workbench',
      handlers,
    });
    const entry: RunPanel = { panel, host, triage: run.triage };
    this.byPath.set(run.path, entry);
    // Commands act on the active run, which should be the one that the user is looking at.
    panel.onDidChangeViewState(() => {
      const current = this.services.runs.get(run.path);
      if (panel.active && current) this.services.runs.select(current);
    });
    panel.onDidDispose(() => this.byPath.delete(run.path));
    return entry;
  }

  private followRuns(): void {
    for (const [path, entry] of this.byPath) {
      const run = this.services.runs.get(path);
      if (!run) entry.panel.dispose();
      else if (run.state === 'ready' && run.triage !== entry.triage) {
        entry.triage = run.triage;
        entry.host.emit('runChanged', null);
      }
    }
  }
}
