import { readFileSync } from 'node:fs';
import * as vscode from 'vscode';
import type { TextRange } from '../../core/model/places';
import { decodeText } from '../../core/model/text';
import type { Annotation } from './annotation';
import { findAgain, followEdit, type Span } from './span';

/** An annotation where its text is now. */
export interface Placed extends Annotation {
  location: vscode.Location;
  /** The marked text is what the analysis saw, so its fix still applies. */
  isIntact: boolean;
}

/** One file's annotations. The analysis places them in the saved text; this keeps them in step. */
export class MarkedFile {
  private readonly saved: string;
  private readonly origins: Span[];
  private spans: (Span | null)[];
  private text: string;

  constructor(
    readonly uri: vscode.Uri,
    private annotations: readonly Annotation[],
    document: vscode.TextDocument | undefined,
  ) {
    this.saved = this.text = readSaved(uri);
    this.spans = this.origins = annotations.map(({ mark }) => markedSpan(mark, this.saved));
    if (document) this.replaceText(document.getText());
  }

  get placed(): Placed[] {
    return this.annotations.flatMap((annotation, index) => {
      const span = this.spans[index];
      const origin = this.origins[index];
      if (!span || !origin) return [];
      const range = new vscode.Range(this.positionAt(span.start), this.positionAt(span.end));
      const isIntact =
        this.text.slice(span.start, span.end) === this.saved.slice(origin.start, origin.end);
      return [{ ...annotation, location: new vscode.Location(this.uri, range), isIntact }];
    });
  }

  follow({ document, contentChanges, reason }: vscode.TextDocumentChangeEvent): void {
    const before = { text: this.text, spans: this.spans };
    this.text = document.getText();
    if (this.text === this.saved) {
      this.spans = this.origins;
      return;
    }
    this.spans = before.spans.map((old, index) => {
      const origin = this.origins[index];
      // Undo, or a paste of what was cut, brings back text whose mark was dropped.
      const mayReturn = reason !== undefined || contentChanges.some(({ text }) => text.length > 1);
      if (!old) return origin && mayReturn ? findAgain(origin, this.saved, this.text) : null;
      const span = contentChanges.reduce<Span | null>(
        (at, edit) => at && followEdit(at, edit),
        old,
      );
      // A formatter or a reload replaces whole stretches with much the same text.
      return span ?? (mayReturn ? findAgain(old, before.text, this.text) : null);
    });
  }

  /** For a document that was opened, or closed with its edits thrown away. */
  replaceText(text = readSaved(this.uri)): void {
    if (text === this.text) return;
    this.text = text;
    this.spans = this.origins.map((origin) => findAgain(origin, this.saved, text));
  }

  /** Takes a newer analysis without losing track of edits. False if its marks are others. */
  adopt(annotations: readonly Annotation[]): boolean {
    const listMarks = (list: readonly Annotation[]): string =>
      JSON.stringify(list.map(({ mark }) => mark));
    if (
      listMarks(annotations) !== listMarks(this.annotations) ||
      readSaved(this.uri) !== this.saved
    )
      return false;
    this.annotations = annotations;
    return true;
  }

  private positionAt(offset: number): vscode.Position {
    const lines = this.text.slice(0, offset).split('\n');
    return new vscode.Position(lines.length - 1, lines.at(-1)?.length ?? 0);
  }
}

function markedSpan({ line, column, endLine, endColumn }: TextRange, text: string): Span {
  const rowOffset = (row: number): number =>
    text.split('\n', row - 1).reduce((offset, above) => offset + above.length + 1, 0);
  return { start: rowOffset(line) + column - 1, end: rowOffset(endLine) + endColumn - 1 };
}

function readSaved(uri: vscode.Uri): string {
  try {
    return decodeText(readFileSync(uri.fsPath));
  } catch {
    return '';
  }
}
