// A client's user and annotations, and most statuses, come again byte for byte. An object that was
// read once is then only compared, and gives what it gave before.
import { copy, equals } from '../../../model/assembly/bytes';
import { MULTIPLIER } from './dictionary';
import { Byte, byteAt } from './json';
import { REPEAT_BYTES, REPEAT_SLOT_BITS, REPEATS } from './layout';

// A slot holds the object's key and length, what it gave, and then its bytes.
const KEY: u32 = 0;
export const LENGTH: u32 = 2;
export const FLAGS: u32 = 4;
export const CODE: u32 = 6;
/** From the object's start. */
export const USER_START: u32 = 8;
export const USER_LENGTH: u32 = 10;
const TEXT: u32 = 16;
const MAX_TEXT_BYTES: u32 = REPEAT_BYTES - TEXT;

/** The object's end is not known yet, so this hashes up to the first brace that closes any text. */
export function slotFor(at: u32): u32 {
  const limit = at + MAX_TEXT_BYTES;
  const close = i8x16.splat(<i8>Byte.CloseBrace);
  let sum = i8x16.splat(0);
  for (; at < limit; at += 16) {
    const bytes = v128.load(at);
    const found = i8x16.bitmask(i8x16.eq(bytes, close));
    if (found && byteAt(at + ctz(found) - 1) !== Byte.OpenBrace) {
      sum = i64x2.add(sum, v128.load(at + ctz(found) - 15));
      break;
    }
    sum = i64x2.add(i64x2.add(sum, sum), bytes);
  }
  const folded: u64 = i64x2.extract_lane(sum, 0) + rotl(i64x2.extract_lane(sum, 1), 29);
  const slot = ((folded ^ (folded >> 32)) * MULTIPLIER) >> (64 - REPEAT_SLOT_BITS);
  return REPEATS + <u32>slot * REPEAT_BYTES;
}

export function isRepeat(slot: u32, key: u32, at: u32): bool {
  return <u32>load<u16>(slot, KEY) === key && equals(slot + TEXT, at, load<u16>(slot, LENGTH));
}

/** False if the object is too long to keep. */
export function remember(slot: u32, key: u32, at: u32, length: u32): bool {
  if (length > MAX_TEXT_BYTES) return false;
  store<u16>(slot, key, KEY);
  store<u16>(slot, length, LENGTH);
  copy(slot + TEXT, at, length);
  return true;
}
