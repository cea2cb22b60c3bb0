// Turns audit lines into columns. It checks all that it skips, and stops at any line that it is
// unsure of. ../scanner.ts is its only caller.
import { clearDictionaries, hasRoomForValues, intern } from './dictionary';
import { code, flags, id, readEvent, setSpan, stageTime, time } from './event';
import { fingerprint } from './fingerprint';
import { Byte, byteAt, skipSpace, UNSURE } from './json';
import {
  CODES,
  COLUMN_ITEMS,
  DURATIONS,
  Field,
  FINGERPRINTS,
  FLAGS,
  INPUT,
  LENGTHS,
  LINES,
  MAX_ROWS,
  MEMORY_BYTES,
  OFFSETS,
  SPANS,
  TEXT_CODES,
  TIMES,
} from './layout';
import { readPrefix } from './prefix';

export { intern, joinValues, valueCount } from './dictionary';
export { fingerprint } from './fingerprint';
export {
  CODES,
  COLUMN_ITEMS,
  DURATIONS,
  FINGERPRINTS,
  FLAGS,
  INPUT,
  INPUT_BYTES,
  JOINED,
  LENGTHS,
  LINES,
  MAX_VALUE_BYTES,
  OFFSETS,
  SCRATCH,
  TEXT_CODES,
  TIMES,
} from './layout';

memory.grow((MEMORY_BYTES >> 16) + 1 - memory.size());

let rows: u32 = 0;

export function clear(seed: u32): void {
  rows = 0;
  clearDictionaries(seed);
}

export function rowCount(): u32 {
  return rows;
}

/** Gives the caller a row to fill in. */
export function addRow(): u32 {
  return rows++;
}

export function isFull(): bool {
  return rows === MAX_ROWS || !hasRoomForValues();
}

/**
 * Adds a row for each line from `from` to `to` of the input, which ends with a line feed, and says
 * where it stopped. `line` is the number of the first, and `offset` is that of the input in its file.
 */
export function scan(from: u32, to: u32, line: u32, offset: f64): u32 {
  let at = INPUT + from;
  while (at < INPUT + to && !isFull()) {
    const next = scanLine(at, line++, offset);
    if (next === UNSURE) break;
    at = next;
  }
  return at - INPUT;
}

function scanLine(at: u32, line: u32, offset: f64): u32 {
  setSpan(Field.Node, 0, 0);
  const start = byteAt(at) === Byte.OpenBrace ? at : readPrefix(at);
  if (start === UNSURE) return UNSURE;
  const end = readEvent(start);
  if (end === UNSURE) return UNSURE;
  const lineEnd = skipSpace(end);
  if (byteAt(lineEnd) !== Byte.LineFeed) return UNSURE;

  const row = addRow();
  store<u32>(LINES + row * 4, line);
  store<f64>(OFFSETS + row * 8, offset + <f64>(start - INPUT));
  store<u32>(LENGTHS + row * 4, end - start);
  store<f64>(TIMES + row * 8, time);
  store<f64>(DURATIONS + row * 8, floor((stageTime - time) * 1000 + 0.5) / 1e6);
  const stage = load<u32>(SPANS + Field.Stage * 8, 4) > 0 ? load<u32>(SPANS + Field.Stage * 8) : 0;
  store<f64>(FINGERPRINTS + row * 8, fingerprint(id, stage, time));
  store<u16>(FLAGS + row * 2, flags);
  store<u16>(CODES + row * 2, code);
  for (let field: u32 = 0; field < <u32>Field.Count; field++) {
    const length = load<u32>(SPANS + field * 8, 4);
    const value = length > 0 ? intern(field, load<u32>(SPANS + field * 8), length) : 0;
    store<u16>(TEXT_CODES + (field * COLUMN_ITEMS + row) * 2, value);
  }
  return lineEnd + 1;
}
