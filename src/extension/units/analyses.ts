import { existsSync } from 'node:fs';
import path from 'node:path';
import * as vscode from 'vscode';
import {
  analyseFile,
  type Analysis,
  type FileAccess,
  type UnitDiagnostic,
  type UnitFile,
} from '../../core/systemd';
import { SERVICE_FILES, type UnitWorkspaces } from './workspace';

/** The analysis of the unit that a document belongs to. */
export interface DocumentAnalysis extends Analysis {
  /** The name under which the analysis knows the document. */
  file: string;
  /** Undefined where systemd would not read the document. */
  own: UnitFile | undefined;
  toUri(file: string): vscode.Uri;
}

/** The old side of a diff would repeat every problem. */
const HISTORY_SCHEMES = ['git', 'pr', 'review', 'vscode-local-history'];

/** Analyses documents on demand, and forgets each result when something that it read changes. */
export class Analyses implements vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changed.event;
  private readonly results = new Map<
    vscode.TextDocument,
    { analysis: DocumentAnalysis; read: Set<string> }
  >();
  private readonly listeners: vscode.Disposable;
  /** Other extensions claim unit files too, and a mapped drop-in can be in any language. */
  selector: vscode.DocumentFilter[] = [];

  constructor(private readonly workspaces: UnitWorkspaces) {
    const touched = (document: vscode.TextDocument): void => this.forgetReaders(document);
    this.listeners = vscode.Disposable.from(
      this.changed,
      workspaces.onDidChange(() => this.forgetAll()),
      // Nothing watches the files outside the workspace.
      vscode.window.onDidChangeWindowState(({ focused }) => focused && this.forgetAll()),
      vscode.workspace.onDidChangeTextDocument(({ document }) => touched(document)),
      vscode.workspace.onDidOpenTextDocument(touched),
      vscode.workspace.onDidCloseTextDocument(touched),
    );
    this.forgetAll();
  }

  covers(document: vscode.TextDocument): boolean {
    return vscode.languages.match(this.selector, document) > 0;
  }

  /** The open unit files. A document can stay open for minutes after its file was deleted. */
  documents(): vscode.TextDocument[] {
    return vscode.workspace.textDocuments.filter((document) => {
      const { uri, isClosed, isDirty } = document;
      if (isClosed || HISTORY_SCHEMES.includes(uri.scheme) || !this.covers(document)) return false;
      return isDirty || uri.scheme !== 'file' || existsSync(uri.fsPath);
    });
  }

  of(document: vscode.TextDocument): DocumentAnalysis {
    const known = this.results.get(document);
    if (known) return known.analysis;

    const { uri } = document;
    const file = path.resolve('/', uri.fsPath);
    const workspace = this.workspaces.of(uri);
    const around = uri.scheme === 'file' ? workspace.files : NO_FILES;
    const read = new Set<string>();
    const files: FileAccess = {
      ...around,
      read(wanted) {
        read.add(wanted);
        return wanted === file ? document.getText() : around.read(wanted);
      },
    };
    const result = analyseFile(file, { ...workspace, files }, this.workspaces.options(uri));
    const own = result.files.find((each) => each.file === file);
    const range = own?.sections[0]?.range ?? { line: 1, column: 1, endLine: 1, endColumn: 1 };
    const mistakes = this.workspaces.profileErrors(uri).map((message): UnitDiagnostic => ({
      code: 'unknown-profile',
      severity: 'error',
      file,
      range,
      message,
      related: [],
      fixes: [],
    }));
    const analysis = {
      ...result,
      diagnostics: [...mistakes, ...result.diagnostics],
      file,
      own,
      toUri: (wanted: string) => (wanted === file ? uri : vscode.Uri.file(wanted)),
    };
    this.results.set(document, { analysis, read });
    return analysis;
  }

  dispose(): void {
    this.listeners.dispose();
  }

  private forgetAll(): void {
    this.selector = [
      { language: 'systemd-unit' },
      { scheme: 'file', pattern: SERVICE_FILES },
      { scheme: 'file', pattern: '**/*.service.d/*.conf' },
      ...this.workspaces.mapped().map((file) => ({
        scheme: 'file',
        pattern: new vscode.RelativePattern(
          vscode.Uri.file(path.dirname(file)),
          path.basename(file),
        ),
      })),
    ];
    this.results.clear();
    this.changed.fire();
  }

  private forgetReaders(document: vscode.TextDocument): void {
    const stale = [...this.results].filter(
      ([owner, { read }]) => owner === document || read.has(document.uri.fsPath),
    );
    for (const [owner] of stale) this.results.delete(owner);
    if (stale.length > 0 || this.covers(document)) this.changed.fire();
  }
}

/** What surrounds a document that is not on disk. */
const NO_FILES: FileAccess = { read: () => undefined, list: () => [], readLink: () => undefined };
