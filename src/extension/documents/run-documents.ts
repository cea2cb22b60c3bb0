import * as vscode from 'vscode';
import { InputError } from '../../core/model/errors';
import type { Position } from '../../core/model/records';
import type { OpenRun, Runs } from '../api';
import { columnForText } from '../columns';
import { parseAddress, fileLine, SCHEME, toUri, type Address } from './address';
import { RunFileSystem, whyUnreadable } from './file-system';
import { gutterWidth, pageAround } from './pages';

/** Shows the files of open runs as read-only documents, wherever in an archive they lie. */
export class RunDocuments implements vscode.Disposable {
  private readonly files: RunFileSystem;
  private readonly highlight = vscode.window.createTextEditorDecorationType({
    isWholeLine: true,
    backgroundColor: new vscode.ThemeColor('editor.findMatchHighlightBackground'),
    borderColor: new vscode.ThemeColor('editor.findMatchHighlightBorder'),
    borderStyle: 'solid',
    borderWidth: '1px 0',
    overviewRulerColor: new vscode.ThemeColor('editorOverviewRuler.findMatchForeground'),
    overviewRulerLane: vscode.OverviewRulerLane.Full,
  });
  private readonly gutter = vscode.window.createTextEditorDecorationType({
    color: new vscode.ThemeColor('editorLineNumber.foreground'),
  });
  /** The line last revealed in each document, by its Uri. */
  private readonly revealed = new Map<string, vscode.Range>();
  private readonly indexing = new Set<string>();
  private readonly subscriptions: vscode.Disposable;

  constructor(private readonly runs: Runs & { readonly paths: readonly string[] }) {
    this.files = new RunFileSystem(runs);
    this.subscriptions = vscode.Disposable.from(
      this.files,
      this.highlight,
      this.gutter,
      vscode.workspace.registerFileSystemProvider(SCHEME, this.files, {
        isReadonly: new vscode.MarkdownString('The files of a run are read-only.'),
        isCaseSensitive: true,
      }),
      vscode.window.onDidChangeVisibleTextEditors((editors) => {
        for (const editor of editors) this.decorate(editor);
      }),
      vscode.workspace.onDidCloseTextDocument(({ uri }) => this.revealed.delete(uri.toString())),
      runs.onDidChange(() => this.followRuns()),
    );
  }

  async reveal(run: OpenRun, { file, line }: Position): Promise<void> {
    const { totalLines } = await run.engine
      .lines({ file, from: 1, count: 1 })
      .catch((error: unknown) => {
        throw error instanceof InputError ? whyUnreadable(run, error) : error;
      });
    const bytes = run.triage?.files.find((info) => info.path === file)?.bytes ?? 0;
    const { findings = [], tests = [] } = run.triage ?? {};
    const cited = [
      ...tests.flatMap(({ reason }) => (reason ? { ...reason, excerpt: reason.text } : [])),
      ...findings.flatMap(({ evidence }) => evidence),
    ].find((each) => each.file === file && each.line === line && each.excerpt);
    const page = pageAround(line, bytes, totalLines);
    await this.show({ run: run.path, file, page }, line, cited?.excerpt);
  }

  /** Opens a document with the cursor on a line of its file, and there on the words that were quoted. */
  async show(address: Address, line: number, excerpt = ''): Promise<void> {
    let document = await vscode.workspace.openTextDocument(toUri(address));
    if (document.languageId === 'plaintext') {
      document = await vscode.languages.setTextDocumentLanguage(document, 'log');
    }
    const index = Math.max(0, Math.min(line - fileLine(address, 0), document.lineCount - 1));
    const selection = rangeOfExcerpt(document.lineAt(index), excerpt);
    this.revealed.set(document.uri.toString(), selection);
    const editor = await vscode.window.showTextDocument(document, {
      selection,
      viewColumn: evidenceColumn(),
    });
    editor.revealRange(selection, vscode.TextEditorRevealType.InCenterIfOutsideViewport);
    this.decorate(editor);
  }

  /** The run's files have changed, so the lines that were marked in them prove nothing now. */
  unmark(run: OpenRun): void {
    for (const key of this.revealed.keys()) {
      if (parseAddress(vscode.Uri.parse(key))?.run === run.path) this.revealed.delete(key);
    }
    for (const editor of vscode.window.visibleTextEditors) this.decorate(editor);
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  private decorate(editor: vscode.TextEditor): void {
    const { uri, lineCount } = editor.document;
    const address = parseAddress(uri);
    if (!address) return;
    const revealed = this.revealed.get(uri.toString());
    editor.setDecorations(this.highlight, revealed ? [revealed] : []);
    if (!address.page) return;
    const width = gutterWidth(address.page);
    editor.setDecorations(
      this.gutter,
      Array.from({ length: lineCount }, (_, line) => new vscode.Range(line, 0, line, width)),
    );
  }

  /** Closes the documents of closed runs, and refills those of runs that were indexed again. */
  private followRuns(): void {
    const orphans = vscode.window.tabGroups.all
      .flatMap((group) => group.tabs)
      .filter(({ input }) => {
        const address = input instanceof vscode.TabInputText ? parseAddress(input.uri) : undefined;
        return address && !this.runs.paths.includes(address.run);
      });
    if (orphans.length > 0) void vscode.window.tabGroups.close(orphans);
    for (const run of this.runs.all) {
      if (run.state === 'indexing') this.indexing.add(run.path);
      if (run.state !== 'ready' || !this.indexing.delete(run.path)) continue;
      this.files.invalidate(run);
    }
  }
}

/** What proves a point often lies far along a line of JSON or XML, where its quotes are escaped. */
function rangeOfExcerpt({ text, lineNumber }: vscode.TextLine, excerpt: string): vscode.Range {
  const words = excerpt.match(/[^"'\\<>&…]{12,}/g)?.find((part) => text.includes(part)) ?? '';
  const column = text.indexOf(words);
  const [from, to] = column > 0 ? [column, column + words.length] : [0, 0];
  return new vscode.Range(lineNumber, from, lineNumber, to);
}

/** Where earlier evidence is showing, if any is. */
function evidenceColumn(): vscode.ViewColumn {
  const showing = vscode.window.visibleTextEditors.find(
    (editor) => editor.document.uri.scheme === SCHEME,
  );
  return showing?.viewColumn ?? columnForText();
}
