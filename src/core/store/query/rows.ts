import type { RowSpan } from '../layout';
import type { StoredSegment } from '../segment';

/** Some of a segment's rows, as a bit for each. Never written to once made. */
export interface Rows {
  count: number;
  /** How many rows the segment has. */
  rowCount: number;
  bits: Uint32Array;
}

/** The rows of one segment that a condition matched. */
export interface Matches {
  segment: StoredSegment;
  rows: Rows;
}

export type Narrow = (segment: StoredSegment, rows: Rows) => Rows | Promise<Rows>;

export const NO_ROWS: Rows = { count: 0, rowCount: 0, bits: new Uint32Array(0) };

const everyRow = new WeakMap<object, Rows>();

/** All but the repeats. */
export function allRows(segment: { count: number; repeats?: readonly RowSpan[] }): Rows {
  // Repeats are found with the help of queries, so a segment may gain some.
  const key = segment.repeats?.length ? segment.repeats : segment;
  let rows = everyRow.get(key);
  if (!rows) {
    const rowCount = segment.count;
    let count = rowCount;
    const bits = new Uint32Array(Math.ceil(count / 32)).fill(~0);
    if (count % 32 > 0) bits[bits.length - 1] = 2 ** (count % 32) - 1;
    for (const [start, end] of segment.repeats ?? []) {
      for (let row = start; row < end; row++, count--) bits[row >> 5]! &= ~(1 << row);
    }
    everyRow.set(key, (rows = { count, rowCount, bits }));
  }
  return rows;
}

const SLAB_WORDS = 1 << 16;
let slab = new Uint32Array(0);

/** All clear. They are cut from a slab, since an allocation for each would take a tenth of a query. */
export function newBits(words: number): Uint32Array {
  if (slab.length < words) slab = new Uint32Array(SLAB_WORDS);
  const bits = slab.subarray(0, words);
  slab = slab.subarray(words);
  return bits;
}

/** In rising order. */
export function listRows({ count, bits }: Rows): Uint16Array {
  const list = new Uint16Array(count);
  for (let word = 0, at = 0; at < count; word++) {
    for (let left = bits[word]! | 0; left !== 0; left &= left - 1) {
      list[at++] = word * 32 + 31 - Math.clz32(left & -left);
    }
  }
  return list;
}

/** Keeps the rows that are listed, in any order and any number of times. */
export function keepListed(rows: Rows, listed: readonly number[]): Rows {
  const bits = newBits(rows.bits.length);
  let count = 0;
  for (const row of listed) {
    const bit = rows.bits[row >> 5]! & ~bits[row >> 5]! & (1 << row);
    bits[row >> 5]! |= bit;
    if (bit !== 0) count++;
  }
  return { ...rows, count, bits };
}

/** `unwanted` are among `rows`. */
export function without(rows: Rows, unwanted: Rows): Rows {
  if (unwanted.count === 0) return rows;
  const bits = newBits(rows.bits.length);
  for (let word = 0; word < bits.length; word++)
    bits[word] = rows.bits[word]! & ~unwanted.bits[word]!;
  return { ...rows, count: rows.count - unwanted.count, bits };
}
