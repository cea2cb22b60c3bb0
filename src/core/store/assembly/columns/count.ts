// Each goes over the rows whose bits are set. `NUMBERS` holds their times.
import { BITS, codeAt, COUNTS, EARLIEST, LATEST, NUMBERS } from './layout';

export function countCodes(words: u32, wide: bool): void {
  for (let word: u32 = 0; word < words; word++) {
    for (let bits = load<u32>(word * 4, BITS); bits; bits &= bits - 1) {
      addOne(codeAt(word * 32 + ctz(bits), wide));
    }
  }
}

/** Also keeps each code's first and last time. */
export function countAndSpanCodes(words: u32, wide: bool): void {
  for (let word: u32 = 0; word < words; word++) {
    for (let bits = load<u32>(word * 4, BITS); bits; bits &= bits - 1) {
      const row = word * 32 + ctz(bits);
      const code = codeAt(row, wide);
      addOne(code);
      // Unlike `min` and `max`, these pass over a NaN, and they need no branch.
      const time = v128.load64_zero(row * 8, NUMBERS);
      const earliest = f64x2.pmin(v128.load64_zero(code * 8, EARLIEST), time);
      const latest = f64x2.pmax(v128.load64_zero(code * 8, LATEST), time);
      store<f64>(code * 8, f64x2.extract_lane(earliest, 0), EARLIEST);
      store<f64>(code * 8, f64x2.extract_lane(latest, 0), LATEST);
    }
  }
}

/**
 * Counts by code and by bucket, for the `span` buckets from `first` on. A bucket is 1 / `scale`
 * long, the buckets start at `from`, and `last` also takes the time `to`.
 */
export function countInBuckets(
  words: u32,
  wide: bool,
  from: f64,
  to: f64,
  scale: f64,
  last: u32,
  first: u32,
  span: u32,
): void {
  for (let word: u32 = 0; word < words; word++) {
    for (let bits = load<u32>(word * 4, BITS); bits; bits &= bits - 1) {
      const row = word * 32 + ctz(bits);
      const time = load<f64>(row * 8, NUMBERS);
      if (!(time >= from && time <= to)) continue;
      const bucket = min(wholePart((time - from) * scale), last) - first;
      if (bucket < span) addOne(codeAt(row, wide) * span + bucket);
    }
  }
}

function addOne(cell: u32): void {
  store<u32>(cell * 4, load<u32>(cell * 4, COUNTS) + 1, COUNTS);
}

/** Adding 2^52 leaves the number in the low bits, with none of a conversion's checks. */
function wholePart(value: f64): u32 {
  return <u32>reinterpret<u64>(floor(value) + 4503599627370496.0);
}
