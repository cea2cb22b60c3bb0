import { sum } from '../../../src/core/model/collections';
import type { Section } from '../../../src/core/model/findings';

const NUMBER = /^[<>≥≤~]? ?-?\d[\d,]*(?:\.\d+)? ?(?:%|[mµ]?s|[kMG]?B)?$/;
const LONGEST_UNBROKEN = 24;
/** In characters, with a few for the padding of each column. */
const HALF_A_PAGE = 72;
const PADDING = 4;

function columnCells({ rows }: Section, column: number): string[] {
  return rows.map(({ cells }) => cells[column] ?? '').filter(Boolean);
}

/** Numbers align right, short cells stay on one line, and long ones wrap. */
export function columnKinds(section: Section): ('number' | 'short' | 'long')[] {
  return section.columns.map((_, column) => {
    const cells = columnCells(section, column);
    if (column > 0 && cells.length > 0 && cells.every((cell) => NUMBER.test(cell))) return 'number';
    return cells.every((cell) => cell.length <= LONGEST_UNBROKEN) ? 'short' : 'long';
  });
}

/** Rows of the page: two narrow tables that follow each other share one. */
export function pairUp(sections: Section[]): Section[][] {
  const rows: Section[][] = [];
  for (const section of sections) {
    const last = rows.at(-1);
    if (last?.length === 1 && [...last, section].every(isNarrow)) last.push(section);
    else rows.push([section]);
  }
  return rows;
}

function isNarrow(section: Section): boolean {
  const widths = section.columns.map((title, column) =>
    columnCells(section, column).reduce((most, { length }) => Math.max(most, length), title.length),
  );
  return sum(widths) + PADDING * widths.length <= HALF_A_PAGE;
}
