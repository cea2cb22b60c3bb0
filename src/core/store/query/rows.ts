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
const kept = new Uint16Array(SEGMENT_ID_SPAN);

export const NO_ROWS: Rows = new Uint16Array(0);

export function allRows(segment: StoredSegment): Rows {
  return EVERY_ROW.subarray(0, segment.count);
}

/** Keeps the rows whose code is marked 1 in `wanted`. It has no branch to mispredict. */
export function keepCodes(rows: Rows, codes: Uint16Array, wanted: Uint8Array): Rows {
  let count = 0;
  for (let i = 0; i < rows.length; i++) {
    const row = rows[i]!;
    kept[count] = row;
    count += wanted[codes[row]!]!;
  }
  return count === rows.length ? rows : kept.slice(0, count);
}

export function keepBetween(rows: Rows, values: Float64Array, min: number, max: number): Rows {
  let count = 0;
  for (let i = 0; i < rows.length; i++) {
    const row = rows[i]!;
    const value = values[row]!;
    kept[count] = row;
    count += Number(value >= min) & Number(value <= max);
  }
  return count === rows.length ? rows : kept.slice(0, count);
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
