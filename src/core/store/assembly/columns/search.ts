import { TEXT } from './layout';

const CASE_BIT: u8 = 0x20;

/**
 * Where the needle next starts in the text, from `from` on, or -1. `first` and `second` are the
 * places of its two rarest bytes. With `fold`, the needle is in lower case.
 */
export function find(
  from: u32,
  length: u32,
  needle: u32,
  needleLength: u32,
  first: u32,
  second: u32,
  fold: bool,
): i32 {
  const caseBit = i8x16.splat(CASE_BIT);
  const one = v128.or(v128.load8_splat(needle + first), caseBit);
  const other = v128.or(v128.load8_splat(needle + second), caseBit);
  for (let at = from; at + needleLength <= length; at += 32) {
    const low = v128.and(
      i8x16.eq(v128.or(v128.load(at + first, TEXT), caseBit), one),
      i8x16.eq(v128.or(v128.load(at + second, TEXT), caseBit), other),
    );
    const high = v128.and(
      i8x16.eq(v128.or(v128.load(at + first, TEXT + 16), caseBit), one),
      i8x16.eq(v128.or(v128.load(at + second, TEXT + 16), caseBit), other),
    );
    if (!v128.any_true(v128.or(low, high))) continue;
    let likely: u32 = i8x16.bitmask(low) | (i8x16.bitmask(high) << 16);
    for (; likely; likely &= likely - 1) {
      const start = at + ctz(likely);
      if (start + needleLength > length) return -1;
      if (isAt(TEXT + start, needle, needleLength, fold)) return start;
    }
  }
  return -1;
}

function isAt(text: u32, needle: u32, length: u32, fold: bool): bool {
  for (let index: u32 = 0; index < length; index++) {
    let byte: u32 = load<u8>(text + index);
    if (fold && byte - 0x41 < 26) byte |= CASE_BIT;
    if (byte !== load<u8>(needle + index)) return false;
  }
  return true;
}
