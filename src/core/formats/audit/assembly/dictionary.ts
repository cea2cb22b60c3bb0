import { copy, equals } from '../../../model/assembly/bytes';
import { Byte } from './json';
import {
  ARENA,
  ARENA_BYTES,
  COLUMN_ITEMS,
  Field,
  MAX_VALUE_BYTES,
  SLOTS,
  SLOTS_PER_FIELD,
  VALUE_COUNTS,
  VALUES,
} from './layout';

export const MULTIPLIER: u64 = (u64(0x9e3779b9) << 32) | 0x7f4a7c15;

let arenaEnd = ARENA;
let hashSeed: u64 = 0;

/** A seed that the input cannot know keeps it from being made to collide. */
export function clearDictionaries(seed: u32): void {
  for (let field: u32 = 0; field < <u32>Field.Count; field++) {
    if (valueCount(field) > 0) memory.fill(slotsOf(field), 0, SLOTS_PER_FIELD * 2);
    store<u32>(VALUE_COUNTS + field * 4, 0);
  }
  arenaEnd = ARENA;
  hashSeed = <u64>seed * MULTIPLIER;
}

export function hasRoomForValues(): bool {
  return arenaEnd + Field.Count * MAX_VALUE_BYTES <= ARENA + ARENA_BYTES;
}

export function valueCount(field: u32): u32 {
  return load<u32>(VALUE_COUNTS + field * 4);
}

/** The code of a value that is not empty. Codes count from 1 in each field. */
export function intern(field: u32, start: u32, length: u32): u32 {
  const values = VALUES + field * COLUMN_ITEMS * 8;
  let index = hash(start, length);
  while (true) {
    const slot = slotsOf(field) + (index++ & (SLOTS_PER_FIELD - 1)) * 2;
    let code: u32 = load<u16>(slot);
    if (code === 0) {
      code = valueCount(field) + 1;
      store<u32>(VALUE_COUNTS + field * 4, code);
      store<u16>(slot, code);
      store<u32>(values + code * 8, arenaEnd);
      store<u32>(values + code * 8, length, 4);
      copy(arenaEnd, start, length);
      arenaEnd += length;
      return code;
    }
    const value = values + code * 8;
    if (load<u32>(value, 4) === length && equals(load<u32>(value), start, length)) return code;
  }
}

/** Writes a field's values from `at` on, each after a line feed, and gives where they end. */
export function joinValues(field: u32, at: u32): u32 {
  const values = VALUES + field * COLUMN_ITEMS * 8;
  for (let code: u32 = 1, last = valueCount(field); code <= last; code++) {
    const length = load<u32>(values + code * 8, 4);
    store<u8>(at++, Byte.LineFeed);
    copy(at, load<u32>(values + code * 8), length);
    at += length;
  }
  return at;
}

function slotsOf(field: u32): u32 {
  return SLOTS + field * SLOTS_PER_FIELD * 2;
}

function hash(at: u32, length: u32): u32 {
  let state = hashSeed + length;
  for (; length > 8; length -= 8, at += 8) state = rotl((state ^ load<u64>(at)) * MULTIPLIER, 29);
  state = (state ^ (load<u64>(at) << (64 - <u64>length * 8))) * MULTIPLIER;
  return <u32>(((state ^ (state >> 32)) * MULTIPLIER) >> 47);
}
