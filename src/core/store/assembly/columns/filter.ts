// Each `keep` clears the bits of the rows that fail its test, and gives how many are left.
import { equals } from '../../../model/assembly/bytes';
import { BITS, CODES, NUMBERS, TEXT, WANTED } from './layout';

const LINE_FEED: i8 = 0x0a;

export function keepWideCodes(words: u32): u32 {
  let count: u32 = 0;
  for (let word: u32 = 0; word < words; word++) {
    if (load<u32>(word * 4, BITS) === 0) continue;
    const at = word * 64;
    const low = eightWanted(at) | (eightWanted(at + 16) << 8);
    count += narrow(word, low | (eightWanted(at + 32) << 16) | (eightWanted(at + 48) << 24));
  }
  return count;
}

/** The 256 answers fit two vectors as bits, so sixteen codes are looked up at once. */
export function keepNarrowCodes(words: u32): u32 {
  const table = TEXT;
  for (let part: u32 = 0; part < 16; part++) {
    const wanted = i8x16.gt_s(v128.load(part * 16, WANTED), i8x16.splat(0));
    store<u16>(table + part * 2, i8x16.bitmask(wanted));
  }
  const low = v128.load(table);
  const high = v128.load(table, 16);
  let count: u32 = 0;
  for (let word: u32 = 0; word < words; word++) {
    const first = sixteenWanted(v128.load(word * 32, CODES), low, high);
    const second = sixteenWanted(v128.load(word * 32 + 16, CODES), low, high);
    count += narrow(word, first | (second << 16));
  }
  return count;
}

export function keepBetween(words: u32, min: f64, max: f64): u32 {
  const least = f64x2.splat(min);
  const most = f64x2.splat(max);
  let count: u32 = 0;
  for (let word: u32 = 0; word < words; word++) {
    if (load<u32>(word * 4, BITS) === 0) continue;
    let passed: u32 = 0;
    for (let row: u32 = 0; row < 32; row += 4) {
      const at = (word * 32 + row) * 8;
      passed |= (twoBetween(at, least, most) | (twoBetween(at + 16, least, most) << 2)) << row;
    }
    count += narrow(word, passed);
  }
  return count;
}

/**
 * Sets `WANTED` to `answer` for the values that begin with a needle, and gives how many do. `TEXT`
 * holds `length` bytes of values, each after a line feed, and the needle begins with one too.
 */
export function markValues(length: u32, needle: u32, needleLength: u32, answer: u32): u32 {
  const lineFeed = i8x16.splat(LINE_FEED);
  const second = v128.load8_splat(needle + 1);
  const last = v128.load8_splat(needle + needleLength - 1);
  let code: u32 = 1;
  let count: u32 = 0;
  for (let at = TEXT; at < TEXT + length; at += 16) {
    const feeds = i8x16.eq(v128.load(at), lineFeed);
    const ends = v128.and(
      i8x16.eq(v128.load(at, 1), second),
      i8x16.eq(v128.load(at + needleLength - 1), last),
    );
    const starts: u32 = i8x16.bitmask(feeds);
    for (let likely: u32 = i8x16.bitmask(v128.and(feeds, ends)); likely; likely &= likely - 1) {
      if (!equals(at + ctz(likely), needle, needleLength)) continue;
      store<u8>(code + popcnt(starts & ((1 << ctz(likely)) - 1)), answer, WANTED);
      count++;
    }
    code += popcnt(starts);
  }
  return count;
}

function narrow(word: u32, passed: u32): u32 {
  const left = load<u32>(word * 4, BITS) & passed;
  store<u32>(word * 4, left, BITS);
  return popcnt(left);
}

function eightWanted(at: u32): u32 {
  const low = twoWanted(at) | (twoWanted(at + 4) << 2);
  return low | (twoWanted(at + 8) << 4) | (twoWanted(at + 12) << 6);
}

function twoWanted(at: u32): u32 {
  const first: u32 = load<u8>(load<u16>(at, CODES), WANTED);
  return first | ((<u32>load<u8>(load<u16>(at, CODES + 2), WANTED)) << 1);
}

function sixteenWanted(codes: v128, low: v128, high: v128): u32 {
  const index = i8x16.shr_u(codes, 3);
  const bytes = v128.or(
    i8x16.swizzle(low, index),
    i8x16.swizzle(high, i8x16.sub(index, i8x16.splat(16))),
  );
  const powers = i8x16(1, 2, 4, 8, 16, 32, 64, -128, 0, 0, 0, 0, 0, 0, 0, 0);
  const bit = i8x16.swizzle(powers, v128.and(codes, i8x16.splat(7)));
  return i8x16.bitmask(i8x16.eq(v128.and(bytes, bit), bit));
}

function twoBetween(at: u32, least: v128, most: v128): u32 {
  const values = v128.load(at, NUMBERS);
  return i64x2.bitmask(v128.and(f64x2.ge(values, least), f64x2.le(values, most)));
}
