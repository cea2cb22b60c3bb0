/** The lines of a large file that one document shows. */
export interface Page {
  from: number;
  count: number;
}

// Well below the 50 MB at which VS Code hides a document from extensions: a larger file takes
// seconds to reach the window.
const WHOLE_FILE_BYTES = 16_000_000;
const WHOLE_FILE_LINES = 200_000;
const PAGE_BYTES = 2_000_000;
const PAGE_LINES = { least: 20, most: 5000 };
const GUTTER_RULE = ' │ ';

/** The page on which to show a line with context on both sides, or null for the whole file. */
export function pageAround(line: number, bytes: number, totalLines: number): Page | null {
  if (bytes <= WHOLE_FILE_BYTES && totalLines <= WHOLE_FILE_LINES) return null;
  const fitting = Number(((PAGE_BYTES * totalLines) / Math.max(1, bytes)).toPrecision(1));
  const count = Math.min(PAGE_LINES.most, Math.max(PAGE_LINES.least, fitting));
  // Pages start at multiples of half their length, so that nearby lines share a document.
  const half = count / 2;
  const halves = Math.round(Math.min(line, totalLines) / half) - 1;
  return { from: Math.max(0, halves) * half + 1, count };
}

/** The columns that a page's line numbers take. */
export function gutterWidth(page: Page): number {
  return String(page.from + page.count - 1).length + GUTTER_RULE.length;
}

/** The editor numbers a document from 1, so a page carries the file's numbers in its text. */
export function renderLine(text: string, line: number, page: Page | null): string {
  const gutter = page ? `${line}${GUTTER_RULE}`.padStart(gutterWidth(page)) : '';
  // The editor takes NUL for a sign of a binary file, and breaks lines at the rest.
  const shown = text.replace(/\r$/, '').replaceAll('\0', '␀');
  return gutter + shown.replace(/[\r\u2028\u2029]/g, '␍');
}
