import { copy, equals } from '../../../model/assembly/bytes';
import { Byte } from './json';
import {
  ARENA,
  ARENA_BYTES,
  COLUMN_ITEMS,
  Field,
  MAX_VALUE_BYTES,
  RECENT,
  RECENT_BITS,
  SLOT_MASKS,
  SLOTS,
  SLOTS_PER_FIELD,
  VALUE_COUNTS,
  VALUES,
} from './layout';

export const MULTIPLIER: u64 = (u64(0x9e3779b9) << 32) | 0x7f4a7c15;

// In the arena a value has its code, its length and then its bytes.
const LENGTH: u32 = 2;
const TEXT: u32 = 4;
/** A place in the arena takes this many bits, and is never 0. */
const PLACE_BITS: u32 = 23;
const PLACE_MASK: u32 = (1 << PLACE_BITS) - 1;
const FEWEST_SLOTS: u32 = 512;

let arenaUsed: u32 = 1;
let hashSeed: u64 = 0;

/** A seed that the input cannot know keeps it from being made to collide. */
export function clearDictionaries(seed: u32): void {
  for (let field: u32 = 0; field < <u32>Field.Count; field++) {
    if (valueCount(field) > 0) clearSlots(field);
    store<u32>(VALUE_COUNTS + field * 4, 0);
  }
  memory.fill(RECENT, 0, 4 << RECENT_BITS);
  arenaUsed = 1;
  hashSeed = <u64>seed * MULTIPLIER;
}

export function hasRoomForValues(): bool {
  return arenaUsed + Field.Count * (TEXT + MAX_VALUE_BYTES) <= ARENA_BYTES;
}

export function valueCount(field: u32): u32 {
  return load<u32>(VALUE_COUNTS + field * 4);
}

/** The code of a value that is not empty. Codes count from 1 in each field. */
export function intern(field: u32, start: u32, length: u32): u32 {
  if (field === Field.Name) return lookUp(field, start, length);
  // The other fields have few values, and a guess from a value's two ends spares hashing all of it.
  const ends =
    load<u64>(start) ^ rotl(load<u64>(start + length - 8), 29) ^ (length | (field << 12));
  const recent = RECENT + <u32>((ends * MULTIPLIER) >> (64 - RECENT_BITS)) * 4;
  const guess = load<u32>(recent);
  if (guess >> PLACE_BITS === field + 1 && holds(guess & PLACE_MASK, start, length)) {
    return load<u16>(guess & PLACE_MASK, ARENA);
  }
  const code = lookUp(field, start, length);
  store<u32>(recent, ((field + 1) << PLACE_BITS) | load<u32>(valueAddress(field, code)));
  return code;
}

function lookUp(field: u32, start: u32, length: u32): u32 {
  const hashed = hash(start, length);
  let index = hashed;
  while (true) {
    const slot = slotAddress(field, index++);
    const entry = load<u32>(slot);
    if (entry === 0) return add(field, slot, hashed, start, length);
    const value = entry & PLACE_MASK;
    if ((entry ^ hashed) >> PLACE_BITS === 0 && holds(value, start, length))
      return load<u16>(value, ARENA);
  }
}

function holds(value: u32, start: u32, length: u32): bool {
  return (
    <u32>load<u16>(value, ARENA + LENGTH) === length && equals(ARENA + value + TEXT, start, length)
  );
}

/** Writes a field's values from `at` on, each after a line feed, and gives where they end. */
export function joinValues(field: u32, at: u32): u32 {
  for (let code: u32 = 1, last = valueCount(field); code <= last; code++) {
    const value = ARENA + load<u32>(valueAddress(field, code));
    const length: u32 = load<u16>(value, LENGTH);
    store<u8>(at++, Byte.LineFeed);
    copy(at, value + TEXT, length);
    at += length;
  }
  return at;
}

function add(field: u32, slot: u32, hashed: u32, start: u32, length: u32): u32 {
  const code = valueCount(field) + 1;
  store<u32>(VALUE_COUNTS + field * 4, code);
  store<u32>(slot, entryFor(hashed, arenaUsed));
  store<u32>(valueAddress(field, code), arenaUsed);
  store<u16>(arenaUsed, code, ARENA);
  store<u16>(arenaUsed, length, ARENA + LENGTH);
  copy(ARENA + arenaUsed + TEXT, start, length);
  arenaUsed += TEXT + length;
  if (code * 4 > slotMask(field) && slotMask(field) < SLOTS_PER_FIELD - 1) enlarge(field);
  return code;
}

/** Tables start small, so that those of fields with few values stay in the processor's cache. */
function enlarge(field: u32): void {
  store<u32>(SLOT_MASKS + field * 4, slotMask(field) * 4 + 3);
  clearSlots(field);
  for (let code: u32 = 1, last = valueCount(field); code <= last; code++) {
    const value = load<u32>(valueAddress(field, code));
    const hashed = hash(ARENA + value + TEXT, load<u16>(value, ARENA + LENGTH));
    let index = hashed;
    while (load<u32>(slotAddress(field, index)) !== 0) index++;
    store<u32>(slotAddress(field, index), entryFor(hashed, value));
  }
}

function clearSlots(field: u32): void {
  memory.fill(slotAddress(field, 0), 0, (slotMask(field) + 1) * 4);
}

/** The top of the hash beside the value's place: it spares a look at most other values. */
function entryFor(hashed: u32, value: u32): u32 {
  return ((hashed >> PLACE_BITS) << PLACE_BITS) | value;
}

function slotMask(field: u32): u32 {
  return load<u32>(SLOT_MASKS + field * 4) | (FEWEST_SLOTS - 1);
}

function slotAddress(field: u32, index: u32): u32 {
  return SLOTS + (field * SLOTS_PER_FIELD + (index & slotMask(field))) * 4;
}

function valueAddress(field: u32, code: u32): u32 {
  return VALUES + (field * COLUMN_ITEMS + code) * 4;
}

function hash(at: u32, length: u32): u32 {
  let state = hashSeed + length;
  for (; length > 8; length -= 8, at += 8) state = rotl((state ^ load<u64>(at)) * MULTIPLIER, 29);
  state = (state ^ (load<u64>(at) << (64 - <u64>length * 8))) * MULTIPLIER;
  return <u32>(((state ^ (state >> 32)) * MULTIPLIER) >> 32);
}
