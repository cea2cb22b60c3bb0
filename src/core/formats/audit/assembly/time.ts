import { Byte, byteAt, isDigit, UNSURE } from './json';

/** What `readTime` read, in milliseconds since the epoch. */
export let timeRead: f64 = 0;

// Neighbouring lines share `2026-03-10T09:05`, so it is converted once.
let minuteText = i8x16.splat(0);
let minuteTime: f64 = NaN;

/** Reads `"2026-03-10T09:05:01.123456Z"`, and is unsure of any other zone or spelling. */
export function readTime(quote: u32): u32 {
  let at = quote + 1;
  const text = v128.load(at);
  if (v128.any_true(v128.xor(text, minuteText))) {
    minuteText = text;
    minuteTime = minuteAt(at);
  }
  if (isNaN(minuteTime) || byteAt(quote) !== Byte.Quote) return UNSURE;
  const seconds = twoDigits(at + 17);
  if (byteAt(at + 16) !== Byte.Colon || seconds > 59) return UNSURE;
  at += 19;
  let micros: u32 = 0;
  if (byteAt(at) === Byte.Dot) {
    if (!isDigit(byteAt(++at))) return UNSURE;
    for (let place = 0; place < 6; place++) {
      micros *= 10;
      if (isDigit(byteAt(at))) micros += byteAt(at++) - Byte.Zero;
    }
    while (isDigit(byteAt(at))) at++;
  }
  if (byteAt(at) !== Byte.Z || byteAt(at + 1) !== Byte.Quote) return UNSURE;
  timeRead = minuteTime + <f64>(seconds * 1000) + <f64>micros / 1000;
  return at + 2;
}

function minuteAt(at: u32): f64 {
  const century = twoDigits(at);
  const year = twoDigits(at + 2);
  const month = twoDigits(at + 5);
  const day = twoDigits(at + 8);
  const hour = twoDigits(at + 11);
  const minute = twoDigits(at + 14);
  if (byteAt(at + 4) !== Byte.Minus || byteAt(at + 7) !== Byte.Minus) return NaN;
  if (byteAt(at + 10) !== Byte.T || byteAt(at + 13) !== Byte.Colon) return NaN;
  if (century !== 20 || year > 99 || month - 1 > 11 || hour > 23 || minute > 59) return NaN;
  const days = daysBefore(year, month) + day - 1;
  if (day === 0 || days >= daysBefore(year, month + 1)) return NaN;
  return <f64>((days * 24 + hour) * 60 + minute) * 60_000;
}

/** From 1970 to the first of a month in 2000 to 2099, when every fourth year is a leap year. */
function daysBefore(year: u32, month: u32): u32 {
  const february: u32 = month <= 2 ? 0 : year % 4 === 0 ? 1 : 2;
  return 10_957 + year * 365 + (year + 3) / 4 + (367 * month - 362) / 12 - february;
}

/** 100 when they are not digits. */
function twoDigits(at: u32): u32 {
  const tens = byteAt(at) - Byte.Zero;
  const ones = byteAt(at + 1) - Byte.Zero;
  return tens < 10 && ones < 10 ? tens * 10 + ones : 100;
}
