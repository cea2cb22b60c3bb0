import type { TextRange } from '../model/places';

/** A `Key=value` assignment, with any continued lines joined. */
export interface Directive {
  /** Null above the first section header. */
  section: string | null;
  key: string;
  value: string;
  range: TextRange;
  valueRange: TextRange;
  /** The lines that a backslash joined to the first. */
  joinedLines: number[];
}

export interface Syntax {
  /** Without line ends or a BOM. */
  lines: string[];
  sections: { name: string; range: TextRange }[];
  directives: Directive[];
}

/** Never fails: like systemd, it passes over lines that it cannot read. */
export function parseUnitFile(text: string): Syntax {
  const syntax: Syntax = { lines: splitLines(text), sections: [], directives: [] };
  let pending: number[] = [];
  syntax.lines.forEach((line, index) => {
    if (isComment(line)) return;
    pending.push(index + 1);
    if (continues(line)) return;
    addStatement(syntax, pending);
    pending = [];
  });
  addStatement(syntax, pending);
  return syntax;
}

export function splitLines(text: string): string[] {
  return text.replace(/^\uFEFF/, '').split(/\r\n|\r|\n/);
}

export function isComment(line: string): boolean {
  return /^\s*[#;]/.test(line);
}

export function measureIndent(line: string): number {
  return line.length - line.trimStart().length;
}

/** The line without its leading and trailing space. */
export function lineRange(lines: readonly string[], line: number): TextRange {
  const text = lines[line - 1] ?? '';
  const endColumn = text.trimEnd().length + 1;
  return { line, column: Math.min(measureIndent(text) + 1, endColumn), endLine: line, endColumn };
}

function continues(line: string): boolean {
  let backslashes = 0;
  while (line[line.length - 1 - backslashes] === '\\') backslashes++;
  return backslashes % 2 === 1;
}

function addStatement(syntax: Syntax, lineNumbers: number[]): void {
  const [first, ...joinedLines] = lineNumbers;
  if (first === undefined) return;
  const parts = lineNumbers.map((line) => syntax.lines[line - 1] ?? '');
  const text = parts.map((part) => (continues(part) ? `${part.slice(0, -1)} ` : part)).join('');
  const lastLine = lineNumbers.findLast((_, index) => parts[index]?.trim()) ?? first;
  const { endLine, endColumn } = lineRange(syntax.lines, lastLine);
  const range = { ...lineRange(syntax.lines, first), endLine, endColumn };

  const header = /^\[(.*)\]$/.exec(text.trim());
  if (header) {
    syntax.sections.push({ name: header[1] ?? '', range });
    return;
  }
  const equals = text.indexOf('=');
  const key = text.slice(0, Math.max(0, equals)).trim();
  if (!key) return;
  const rest = text.slice(equals + 1);
  const value = rest.trim();
  const column =
    Math.min(equals + 1 + (value ? measureIndent(rest) : 0), parts[0]?.length ?? 0) + 1;
  const section = syntax.sections.at(-1)?.name ?? null;
  syntax.directives.push({
    section,
    key,
    value,
    range,
    valueRange: { ...range, column },
    joinedLines,
  });
}
