// Each function takes the address of a token and gives the address after it, or `UNSURE`. None
// accepts a line feed, and the input ends with one, so none needs to check for the end.
import { showsTrouble } from './trouble';

export const UNSURE: u32 = 0;

export const enum Byte {
  Tab = 0x09,
  LineFeed = 0x0a,
  Return = 0x0d,
  Space = 0x20,
  Quote = 0x22,
  Plus = 0x2b,
  Comma = 0x2c,
  Minus = 0x2d,
  Dot = 0x2e,
  Slash = 0x2f,
  Zero = 0x30,
  Colon = 0x3a,
  Question = 0x3f,
  T = 0x54,
  Z = 0x5a,
  OpenBracket = 0x5b,
  Backslash = 0x5c,
  CloseBracket = 0x5d,
  LowerA = 0x61,
  LowerE = 0x65,
  LowerN = 0x6e,
  LowerU = 0x75,
  OpenBrace = 0x7b,
  CloseBrace = 0x7d,
}

// Four letters each, as little-endian words.
export const NULL: u32 = 0x6c6c756e;
const TRUE: u32 = 0x65757274;
const FALS: u32 = 0x736c6166;
/** The letters b, f, n, r and t, as bits counted from a. */
const ESCAPE_LETTERS: u32 = (1 << 1) | (1 << 5) | (1 << 13) | (1 << 17) | (1 << 19);

export function byteAt(at: u32): u32 {
  return load<u8>(at);
}

export function isDigit(byte: u32): bool {
  return byte - Byte.Zero < 10;
}

export function skipSpace(at: u32): u32 {
  // Entering a loop costs a check of the stack, and there is seldom any space.
  if (byteAt(at) > <u32>Byte.Space) return at;
  while (byteAt(at) === Byte.Space || byteAt(at) === Byte.Tab || byteAt(at) === Byte.Return) at++;
  return at;
}

/** The first quote, backslash, control character or byte outside ASCII from `at` on. */
export function endOfPlainText(at: u32): u32 {
  while (true) {
    const bytes = v128.load(at);
    // Flipping one bit moves the quote next to the control characters, so one test finds both.
    const low = i8x16.lt_s(v128.xor(bytes, i8x16.splat(2)), i8x16.splat(0x21));
    const found = i8x16.bitmask(v128.or(low, i8x16.eq(bytes, i8x16.splat(<i8>Byte.Backslash))));
    if (found) return at + ctz(found);
    at += 16;
  }
}

export function skipString(quote: u32): u32 {
  const at = endOfPlainText(quote + 1);
  return byteAt(at) === Byte.Quote ? at + 1 : skipRestOfString(at);
}

/** Of the value that `skipValue` last passed. */
export let sawTrouble = false;

/** Checks a value of any type, keeping the open brackets as bits: 1 for an object. */
export function skipValue(at: u32): u32 {
  let brackets: u64 = 1;
  sawTrouble = false;
  while (true) {
    let byte = byteAt(at);
    if (byte === Byte.Quote) {
      at = skipString(at);
    } else if (byte === Byte.OpenBrace || byte === Byte.OpenBracket) {
      at = skipSpace(at + 1);
      if (byteAt(at) !== byte + 2) {
        if (brackets >> 63) return UNSURE;
        brackets = (brackets << 1) | u64(byte === Byte.OpenBrace);
        if (byte === Byte.OpenBrace) at = skipKey(at);
        if (at === UNSURE) return UNSURE;
        continue;
      }
      at++;
    } else {
      at = skipScalar(at);
    }
    if (at === UNSURE) return UNSURE;
    while (true) {
      if (brackets === 1) return at;
      at = skipSpace(at);
      byte = byteAt(at++);
      if (byte === Byte.Comma) break;
      if (byte !== (brackets & 1 ? Byte.CloseBrace : Byte.CloseBracket)) return UNSURE;
      brackets >>= 1;
    }
    at = skipSpace(at);
    if (brackets & 1) at = skipKey(at);
    if (at === UNSURE) return UNSURE;
  }
}

export function skipColon(at: u32): u32 {
  if (byteAt(at) !== Byte.Colon) {
    at = skipSpace(at);
    if (byteAt(at) !== Byte.Colon) return UNSURE;
  }
  return skipSpace(at + 1);
}

function skipKey(key: u32): u32 {
  if (byteAt(key) !== Byte.Quote) return UNSURE;
  const end = skipString(key);
  const value = end === UNSURE ? UNSURE : skipColon(end);
  // Each key that may show trouble begins with p, r or s.
  if (byteAt(key + 1) >> 2 === 0x1c && showsTrouble(key, value)) sawTrouble = true;
  return value;
}

function skipRestOfString(at: u32): u32 {
  while (true) {
    const byte = byteAt(at++);
    if (byte === Byte.Quote) return at;
    if (byte < <u32>Byte.Space) return UNSURE;
    if (byte === Byte.Backslash) at = skipEscape(at);
    if (at === UNSURE) return UNSURE;
    at = endOfPlainText(at);
  }
}

function skipEscape(at: u32): u32 {
  const byte = byteAt(at);
  if (byte === Byte.Quote || byte === Byte.Backslash || byte === Byte.Slash) return at + 1;
  const letter = byte - Byte.LowerA;
  if (letter < 26 && (ESCAPE_LETTERS >> letter) & 1) return at + 1;
  if (byte !== Byte.LowerU) return UNSURE;
  for (let index: u32 = 1; index <= 4; index++) {
    const digit = byteAt(at + index);
    if (!isDigit(digit) && (digit | 0x20) - Byte.LowerA >= 6) return UNSURE;
  }
  return at + 5;
}

function skipScalar(at: u32): u32 {
  const word = load<u32>(at);
  if (word === NULL || word === TRUE) return at + 4;
  if (word === FALS) return byteAt(at + 4) === Byte.LowerE ? at + 5 : UNSURE;
  if (byteAt(at) === Byte.Minus) at++;
  at = byteAt(at) === Byte.Zero ? at + 1 : skipDigits(at);
  if (at !== UNSURE && byteAt(at) === Byte.Dot) at = skipDigits(at + 1);
  if (at === UNSURE || (byteAt(at) | 0x20) !== Byte.LowerE) return at;
  const sign = byteAt(at + 1);
  return skipDigits(at + (sign === Byte.Plus || sign === Byte.Minus ? 2 : 1));
}

function skipDigits(at: u32): u32 {
  if (!isDigit(byteAt(at))) return UNSURE;
  while (isDigit(byteAt(at))) at++;
  return at;
}
