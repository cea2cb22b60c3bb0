// LZMA, a whole chunk at a time, as the LZMA SDK's specification describes it.
import { copy } from '../../../../model/assembly/bytes';
import { INPUT, PROBABILITIES, PROBABILITY_BYTES } from './layout';
import { bit, code, evenBits, input, refill, reversedTree, start, tree } from './range';

/** States below this follow a literal. */
const AFTER_MATCH: u32 = 7;
const STATES: u32 = 12;
const POSITIONS: u32 = 16;
const LENGTH_BYTES: u32 = (2 + 2 * POSITIONS * 8 + 256) * 2;

const IS_MATCH: u32 = PROBABILITIES;
const IS_REPEAT: u32 = IS_MATCH + STATES * POSITIONS * 2;
const IS_OLDER: u32 = IS_REPEAT + STATES * 2;
const IS_THIRD_OR_FOURTH: u32 = IS_OLDER + STATES * 2;
const IS_FOURTH: u32 = IS_THIRD_OR_FOURTH + STATES * 2;
const IS_LONG: u32 = IS_FOURTH + STATES * 2;
const DISTANCE_SLOTS: u32 = IS_LONG + STATES * POSITIONS * 2;
const NEAR_DISTANCES: u32 = DISTANCE_SLOTS + 4 * 64 * 2;
const FAR_DISTANCES: u32 = NEAR_DISTANCES + 128 * 2;
const MATCH_LENGTHS: u32 = FAR_DISTANCES + 16 * 2;
const REPEAT_LENGTHS: u32 = MATCH_LENGTHS + LENGTH_BYTES;
const LITERALS: u32 = REPEAT_LENGTHS + LENGTH_BYTES;

let contextBits: u32 = 0;
let literalMask: u32 = 0;
let positionMask: u32 = 0;
let state: u32 = 0;
// The last four distances, each less one.
let first: u32 = 0;
let second: u32 = 0;
let third: u32 = 0;
let fourth: u32 = 0;

/** Whether the last chunk ended just where its header said. */
export let isWhole = false;

/** False if LZMA2 does not allow them. */
export function setProperties(byte: u32): bool {
  const literalBits = (byte / 9) % 5;
  contextBits = byte % 9;
  literalMask = (1 << literalBits) - 1;
  positionMask = (1 << (byte / 45)) - 1;
  return byte < 225 && contextBits + literalBits <= 4;
}

export function resetState(): void {
  state = first = second = third = fourth = 0;
  for (let at: u32 = 0; at < PROBABILITY_BYTES; at += 16) {
    v128.store(at, i16x8.splat(1024), PROBABILITIES);
  }
}

/**
 * Writes from `at` up to `end`, and gives where it stopped. Matches go back at most `reach`
 * bytes, and not beyond `oldest`. An address is taken for a position, so the two must agree in
 * their lowest four bits.
 */
export function decodeChunk(inputBytes: u32, oldest: u32, at: u32, end: u32, reach: u32): u32 {
  const inputEnd = INPUT + inputBytes;
  isWhole = false;
  if (!start()) return at;
  while (at < end) {
    const position = at & positionMask;
    if (!bit(IS_MATCH + (state * POSITIONS + position) * 2)) {
      const byte = literal(at, at > oldest ? load<u8>(at - 1) : 0);
      if (input > inputEnd) return at;
      store<u8>(at++, byte);
      state = state < 4 ? 0 : state < 10 ? state - 3 : state - 6;
      continue;
    }
    const size = bit(IS_REPEAT + state * 2) ? repeat(position) : match(position);
    if (input > inputEnd || first >= min(at - oldest, reach) || size > end - at) return at;
    const from = at - first - 1;
    if (first >= 15) copy(at, from, size);
    else for (let done: u32 = 0; done < size; done++) store<u8>(at + done, load<u8>(from + done));
    at += size;
  }
  refill();
  isWhole = input === inputEnd && code === 0;
  return at;
}

function literal(at: u32, previous: u32): u32 {
  const context = ((at & literalMask) << contextBits) + (previous >> (8 - contextBits));
  const table = LITERALS + context * 0x300 * 2;
  if (state < AFTER_MATCH) return tree(table, 8);
  // The byte that would have gone on with the match guides it, until a bit differs.
  let guide: u32 = load<u8>(at - first - 1);
  let guided: u32 = 0x100;
  let node: u32 = 1;
  while (node < 0x100) {
    guide <<= 1;
    const expected = guide & guided;
    const next = bit(table + (guided + expected + node) * 2);
    node = node * 2 + next;
    guided &= next ? expected : ~expected;
  }
  return node & 0xff;
}

/** Sets `first`, and gives the length. So does `repeat`. */
function match(position: u32): u32 {
  const size = length(MATCH_LENGTHS, position);
  state = state < AFTER_MATCH ? 7 : 10;
  fourth = third;
  third = second;
  second = first;
  first = distance(size);
  return size;
}

function repeat(position: u32): u32 {
  if (bit(IS_OLDER + state * 2)) {
    let chosen = second;
    if (bit(IS_THIRD_OR_FOURTH + state * 2)) {
      chosen = third;
      if (bit(IS_FOURTH + state * 2)) {
        chosen = fourth;
        fourth = third;
      }
      third = second;
    }
    second = first;
    first = chosen;
  } else if (!bit(IS_LONG + (state * POSITIONS + position) * 2)) {
    state = state < AFTER_MATCH ? 9 : 11;
    return 1;
  }
  state = state < AFTER_MATCH ? 8 : 11;
  return length(REPEAT_LENGTHS, position);
}

function length(table: u32, position: u32): u32 {
  const short = table + 4 + position * 8 * 2;
  if (!bit(table)) return 2 + tree(short, 3);
  if (!bit(table + 2)) return 10 + tree(short + POSITIONS * 8 * 2, 3);
  return 18 + tree(table + 4 + 2 * POSITIONS * 8 * 2, 8);
}

function distance(size: u32): u32 {
  const slot = tree(DISTANCE_SLOTS + min(size - 2, 3) * 64 * 2, 6);
  if (slot < 4) return slot;
  const bits = (slot >> 1) - 1;
  const base = (2 | (slot & 1)) << bits;
  if (slot < 14) return base + reversedTree(NEAR_DISTANCES + (base - slot) * 2, bits);
  return base + (evenBits(bits - 4) << 4) + reversedTree(FAR_DISTANCES, 4);
}
