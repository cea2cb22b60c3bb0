import { SEGMENT_ID_SPAN } from '../layout';
import type { StoredSegment } from '../segment';

/** Rows of one segment, in rising order. Never written to once made. */
export type Rows = Uint16Array;

/** The rows of one segment that a condition matched. */
export interface Matches {
  segment: StoredSegment;
  rows: Rows;
}

const EVERY_ROW = Uint16Array.from({ length: SEGMENT_ID_SPAN }, (_, row) => row);
const SCRATCH = new Uint16Array(SEGMENT_ID_SPAN);

export const NO_ROWS: Rows = new Uint16Array(0);

export function allRows(segment: StoredSegment): Rows {
  return EVERY_ROW.subarray(0, segment.count);
}

/** Keeps the rows whose code is marked 1 in `wanted`. */
export function keepCodes(rows: Rows, codes: Uint16Array, wanted: Uint8Array): Rows {
  return kept(rows, copyWanted(rows, codes, wanted, SCRATCH));
}

export function keepBetween(rows: Rows, values: Float64Array, min: number, max: number): Rows {
  return kept(rows, copyBetween(rows, values, min, max, SCRATCH));
}

function kept(rows: Rows, count: number): Rows {
  return count === rows.length ? rows : SCRATCH.slice(0, count);
}

// The two loops have no branch to mispredict, and nothing after them that could undo their compiling.
function copyWanted(rows: Rows, codes: Uint16Array, wanted: Uint8Array, into: Rows): number {
  let count = 0;
  for (let i = 0, end = rows.length; i < end; i++) {
    const row = rows[i]!;
    into[count] = row;
    count = (count + wanted[codes[row]!]!) | 0;
  }
  return count;
}

function copyBetween(
  rows: Rows,
  values: Float64Array,
  min: number,
  max: number,
  into: Rows,
): number {
  let count = 0;
  for (let i = 0, end = rows.length; i < end; i++) {
    const row = rows[i]!;
    const value = values[row]!;
    into[count] = row;
    count = (count + (+(value >= min) & +(value <= max))) | 0;
  }
  return count;
}

export function keepMarked(rows: Rows, marks: Uint8Array): Rows {
  return keepCodes(rows, EVERY_ROW, marks);
}

export function without(rows: Rows, unwanted: Rows): Rows {
  if (unwanted.length === 0) return rows;
  const marks = new Uint8Array(rows.at(-1)! + 1).fill(1);
  for (let i = 0; i < unwanted.length; i++) marks[unwanted[i]!] = 0;
  return keepMarked(rows, marks);
}
