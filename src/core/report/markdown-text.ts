import { shorten } from '../model/text';
import type { Anonymize } from './anonymize';

const URL_IN_PROSE = /(\b[a-z]{2,12}:\/\/[^\s"'`<>]{0,2000}[^\s"'`<>.,:;)])/i;

/** Puts text from a run into Markdown, on one line, so that it can only ever be read as text. */
export class MarkdownText {
  constructor(private readonly anonymize: Anonymize) {}

  prose(text: string, limit = 500): string {
    // In a code span a URL is no link, and needs no escapes that would spoil a copy of it.
    return this.line(text, limit)
      .split(URL_IN_PROSE)
      .map((piece, index) => (index % 2 === 1 ? codeSpan(piece) : escapeProse(piece)))
      .join('')
      .replace(/^(\d*)([-+=.)/])/, '$1\\$2');
  }

  code(text: string, limit = 200): string {
    return codeSpan(this.line(text, limit));
  }

  private line(text: string, limit: number): string {
    return inertLine(this.anonymize(text.slice(0, limit * 8)), limit);
  }
}

/** A path in the workspace or a signature, which is not the run's to hide. */
export function ownCode(text: string): string {
  return codeSpan(inertLine(text, 300));
}

export function markdownTable(header: string[], rows: string[][]): string {
  const line = (cells: string[]): string =>
    `| ${cells.map((cell) => cell.replace(/(?<!\\)\|/g, '\\|')).join(' | ')} |`;
  return [header, header.map(() => '---'), ...rows].map(line).join('\n');
}

/** The first `limit` items, then a line that counts the rest. */
export function bullets<Item>(
  items: readonly Item[],
  limit: number,
  describe: (item: Item) => string,
): string {
  const lines = items.slice(0, limit).map(describe);
  if (items.length > limit) lines.push(`and ${items.length - limit} more`);
  return lines.map((line) => `- ${line}`).join('\n');
}

export function folded(summary: string, body: string): string {
  return `<details><summary>${summary}</summary>\n\n${body}\n\n</details>`;
}

function escapeProse(text: string): string {
  return text
    .replace(/[\\`*_[\]<>|~$&#!]/g, '\\$&')
    .replace(/(#|\bGH-)(?=\d)|:(?=\/\/)|\bwww(?=\.)/gi, '$&\u200b');
}

/** Bots read a comment's source, so a mention is broken even inside code. */
function inertLine(text: string, limit: number): string {
  return shorten(text, limit)
    .replace(/[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, '\ufffd')
    .replace(/@(?=\w)(?!sha256:)(?<!\[redacted\]@)/g, '@\u200b');
}

function codeSpan(line: string): string {
  const longest = Math.max(0, ...(line.match(/`+/g) ?? []).map((run) => run.length));
  const fence = '`'.repeat(longest + 1);
  return longest > 0 || line === '' ? `${fence} ${line} ${fence}` : fence + line + fence;
}
