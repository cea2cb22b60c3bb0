// Mirrors `readPrefix` in ../line-parser.ts, for the commonest prefixes.
import { setSpan } from './event';
import { Byte, byteAt, isDigit, UNSURE } from './json';
import { isAt, Key, keyLength } from './keys';
import { Field } from './layout';

const MAX_HOST_BYTES: u32 = 253;

/** Skips `master-0 `, which it keeps as the node, `TIME ` or `TIME stdout F `. */
export function readPrefix(start: u32): u32 {
  let at = start;
  while (isHostByte(byteAt(at))) at++;
  if (byteAt(at) === Byte.Space) {
    if (byteAt(start) < <u32>Byte.Zero || at - start > MAX_HOST_BYTES) return UNSURE;
    setSpan(Field.Node, start, at - start);
    return at + 1;
  }
  at = start;
  while (isDigit(byteAt(at))) at++;
  if (at - start !== 4 || byteAt(at) !== Byte.Minus) return UNSURE;
  while (isTimeByte(byteAt(at))) at++;
  if (at - start < 20 || at - start > 40 || byteAt(at++) !== Byte.Space) return UNSURE;
  return isAt(at, Key.StdoutPrefix) ? at + keyLength(Key.StdoutPrefix) : at;
}

function isHostByte(byte: u32): bool {
  return byte - Byte.LowerA < 26 || isDigit(byte) || byte === Byte.Minus || byte === Byte.Dot;
}

function isTimeByte(byte: u32): bool {
  if (isDigit(byte) || byte === Byte.Colon || byte === Byte.Minus || byte === Byte.Dot) return true;
  return byte === Byte.T || byte === Byte.Z || byte === Byte.Plus;
}
