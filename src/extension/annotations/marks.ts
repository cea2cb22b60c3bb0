import * as vscode from 'vscode';
import { groupBy } from '../../core/model/collections';
import type { Triage } from '../../core/model/run';
import type { OpenRun, Runs } from '../api';
import { sourceLocation } from '../shell';
import { annotateRun } from './annotation';
import { MarkedFile, type Placed } from './marked-file';

interface MarkedRun {
  triage: Triage | null;
  files: Map<string, MarkedFile>;
}

/** The chosen run's annotations, where they are now. Those of the other runs follow edits unseen. */
export class Marks implements vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changed.event;
  private byRun = new Map<OpenRun, MarkedRun>();
  private shown: OpenRun | undefined;
  private readonly subscriptions: vscode.Disposable;

  constructor(private readonly runs: Runs) {
    const { workspace } = vscode;
    this.subscriptions = vscode.Disposable.from(
      this.changed,
      runs.onDidChange(() => this.followRuns()),
      workspace.onDidChangeTextDocument((event) => {
        if (event.contentChanges.length > 0)
          this.update(event.document, (file) => file.follow(event));
      }),
      workspace.onDidOpenTextDocument((document) =>
        this.update(document, (file) => file.replaceText(document.getText())),
      ),
      workspace.onDidCloseTextDocument((document) =>
        this.update(document, (file) => file.replaceText()),
      ),
    );
  }

  get all(): Placed[] {
    return [...(this.shownFiles?.values() ?? [])].flatMap((file) => file.placed);
  }

  in(uri: vscode.Uri): Placed[] {
    return this.shownFiles?.get(fileKey(uri))?.placed ?? [];
  }

  /** Names the run, where several are open. */
  get source(): string {
    return this.shown && this.byRun.size > 1 ? `Inquest, ${this.shown.name}` : 'Inquest';
  }

  /** The other marks of the same finding. */
  findRelatives({ run, finding, mark }: Placed, among = this.all): Placed[] {
    return among.filter(
      (other) => finding && other.run === run && other.finding === finding && other.mark !== mark,
    );
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  private get shownFiles(): MarkedRun['files'] | undefined {
    return this.shown && this.byRun.get(this.shown)?.files;
  }

  private filesAt(uri: vscode.Uri): MarkedFile[] {
    return [...this.byRun.values()].flatMap(({ files }) => files.get(fileKey(uri)) ?? []);
  }

  private update({ uri }: vscode.TextDocument, change: (file: MarkedFile) => void): void {
    const files = this.filesAt(uri);
    for (const file of files) change(file);
    if (files.length > 0) this.changed.fire();
  }

  private followRuns(): void {
    const { all, active } = this.runs;
    const isCurrent = (run: OpenRun): boolean => this.byRun.get(run)?.triage === run.triage;
    if (active === this.shown && all.length === this.byRun.size && all.every(isCurrent)) return;
    this.shown = active;
    this.byRun = new Map(all.map((run) => [run, markRun(run, this.byRun.get(run))]));
    this.changed.fire();
  }
}

function markRun(run: OpenRun, before: MarkedRun | undefined): MarkedRun {
  if (before?.triage === run.triage) return before;
  const files = new Map<string, MarkedFile>();
  for (const [key, annotations] of groupBy(annotateRun(run), ({ mark }) =>
    fileKey(sourceLocation(mark).uri),
  )) {
    const known = before?.files.get(key);
    const document = vscode.workspace.textDocuments.find(({ uri }) => fileKey(uri) === key);
    const { uri } = document ?? sourceLocation(annotations[0]!.mark);
    files.set(key, known?.adopt(annotations) ? known : new MarkedFile(uri, annotations, document));
  }
  return { triage: run.triage, files };
}

/** Windows spells one path in several cases. */
function fileKey(uri: vscode.Uri): string {
  return process.platform === 'win32' ? uri.toString().toLowerCase() : uri.toString();
}
