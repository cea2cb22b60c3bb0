import { Flag, YEARLESS_YEAR, type Instant } from '../../../model/records';
import { COLON, COMMA, DASH, DOT, PLUS, SLASH, SPACE } from './bytes';
import { find, isDigit, skipDigits, skipSpaces, twoDigits } from './bytes';
import { monthNamed } from './months';

export const MINUTE = 60_000;
export const DAY = 24 * 60 * MINUTE;
export const LOCAL_AND_YEARLESS = Flag.noYear | Flag.noZone;

const LETTER_T = 0x54;
const LETTER_Z = 0x5a;
const LONGEST_MONTH_NAME = 16;
const SMALLEST_EPOCH_MILLISECONDS = 1e11;

/** The last timestamp read. Each method returns the position after it, or -1 if there is none. */
export class Stamp {
  time: Instant = NaN;
  flags = 0;
  fractionDigits = 0;
  /** Minutes east of UTC, if the stamp says. */
  zone = NaN;

  /** `2024-02-07T15:10:36.334+01:00`, also with a space, slashes, a comma or no zone. */
  iso(bytes: Buffer, at: number): number {
    const separator = bytes[at + 4];
    if ((separator !== DASH && separator !== SLASH) || bytes[at + 7] !== separator) return -1;
    if (bytes[at + 10] !== LETTER_T && bytes[at + 10] !== SPACE) return -1;
    const century = twoDigits(bytes, at);
    const year = twoDigits(bytes, at + 2);
    if (century < 19 || century > 21 || year < 0) return -1;
    const end = this.clock(bytes, at + 11);
    const month = twoDigits(bytes, at + 5);
    if (end < 0 || !this.addDate(century * 100 + year, month, twoDigits(bytes, at + 8))) return -1;
    return this.offset(bytes, end);
  }

  /** `0914 14:13:14.835983`, as klog writes it after the level. */
  klog(bytes: Buffer, at: number): number {
    if (bytes[at + 4] !== SPACE) return -1;
    const end = this.clock(bytes, at + 5);
    return this.yearless(end, twoDigits(bytes, at), twoDigits(bytes, at + 2));
  }

  /** `Sep 14 14:13:14`, in any language. */
  syslog(bytes: Buffer, at: number, lineEnd: number): number {
    // Numbered months are padded: ` 1月`.
    const start = bytes[at] === SPACE && isDigit(bytes[at + 1]) ? at + 1 : at;
    const monthEnd = find(bytes, SPACE, start, Math.min(lineEnd, start + LONGEST_MONTH_NAME));
    if (monthEnd <= start) return -1;
    const dayStart = skipSpaces(bytes, monthEnd);
    const dayEnd = skipDigits(bytes, dayStart);
    if (dayEnd === dayStart || dayEnd > dayStart + 2 || bytes[dayEnd] !== SPACE) return -1;
    const end = this.clock(bytes, dayEnd + 1);
    if (end < 0) return -1;
    const day = dayEnd - dayStart === 2 ? twoDigits(bytes, dayStart) : bytes[dayStart]! - 0x30;
    return this.yearless(end, monthNamed(bytes, start, monthEnd), day);
  }

  /** `01/02/06 15:04:05.999`, month first. */
  ginkgo(bytes: Buffer, at: number): number {
    if (bytes[at + 2] !== SLASH || bytes[at + 5] !== SLASH || bytes[at + 8] !== SPACE) return -1;
    const year = twoDigits(bytes, at + 6);
    const end = this.clock(bytes, at + 9);
    if (year < 0 || end < 0) return -1;
    return this.addDate(2000 + year, twoDigits(bytes, at), twoDigits(bytes, at + 3)) ? end : -1;
  }

  /** Seconds or milliseconds since 1970, with or without an exponent. */
  epoch(bytes: Buffer, at: number): number {
    let end = skipDigits(bytes, at);
    if (bytes[end] === DOT) end = skipDigits(bytes, end + 1);
    if (bytes[end] === 0x65 && bytes[end + 1] === PLUS) end = skipDigits(bytes, end + 2);
    if (end - at < 5 || end - at > 30) return -1;
    const value = Number(bytes.toString('latin1', at, end));
    const time = value > SMALLEST_EPOCH_MILLISECONDS ? value : value * 1000;
    if (!(time >= 1e12 && time < 1e13)) return -1;
    this.setUtc(Math.round(time * 1000));
    return end;
  }

  /** `14:11:46.310`. The time is then counted from midnight. */
  clock(bytes: Buffer, at: number): number {
    if (bytes[at + 2] !== COLON || bytes[at + 5] !== COLON) return -1;
    const hour = twoDigits(bytes, at);
    const minute = twoDigits(bytes, at + 3);
    const second = twoDigits(bytes, at + 6);
    if ((hour | minute | second) < 0 || hour > 23 || minute > 59 || second > 60) return -1;
    let end = at + 8;
    let microseconds = 0;
    let digits = 0;
    if ((bytes[end] === DOT || bytes[end] === COMMA) && isDigit(bytes[end + 1])) {
      for (let digit; (digit = bytes[++end]! - 0x30) >= 0 && digit <= 9;) {
        if (digits++ < 6) microseconds = microseconds * 10 + digit;
      }
      for (let missing = 6 - digits; missing > 0; missing--) microseconds *= 10;
    }
    this.time = ((hour * 60 + minute) * 60 + second) * 1000 + microseconds / 1000;
    this.fractionDigits = digits;
    this.flags = Flag.noZone;
    this.zone = NaN;
    return end;
  }

  setUtc(microseconds: number): void {
    this.time = microseconds / 1000;
    this.flags = 0;
    this.fractionDigits = 6;
    this.zone = NaN;
  }

  setZone(minutes: number): void {
    if (Number.isNaN(minutes)) return;
    this.time -= minutes * MINUTE;
    this.flags &= ~Flag.noZone;
    this.zone = minutes;
  }

  private yearless(end: number, month: number, day: number): number {
    if (end < 0 || !this.addDate(YEARLESS_YEAR, month, day)) return -1;
    this.flags = LOCAL_AND_YEARLESS;
    return end;
  }

  private addDate(year: number, month: number, day: number): boolean {
    if (month < 1 || month > 12 || day < 1 || day > 31) return false;
    this.time += daysSinceEpoch(year, month, day) * DAY;
    return true;
  }

  private offset(bytes: Buffer, at: number): number {
    if (bytes[at] === LETTER_Z) {
      this.setZone(0);
      return at + 1;
    }
    // Go's default layout sets the offset apart: `15:04:05 +0200`.
    const sign = bytes[at] === SPACE ? at + 1 : at;
    if (bytes[sign] !== PLUS && bytes[sign] !== DASH) return at;
    const minutesAt = bytes[sign + 3] === COLON ? sign + 4 : sign + 3;
    const hours = twoDigits(bytes, sign + 1);
    const minutes = twoDigits(bytes, minutesAt);
    if (hours < 0 || hours > 14 || minutes < 0 || minutes % 15 !== 0) return at;
    const size = hours * 60 + minutes;
    this.setZone(bytes[sign] === DASH ? 0 - size : size);
    return minutesAt + 2;
  }
}

const DAYS_BEFORE_MONTH = Int32Array.of(0, 0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334);
const LEAP_DAYS_BEFORE_1970 = 477;

/** As `Date.UTC` counts, which is too slow to call for each stamp. */
function daysSinceEpoch(year: number, month: number, day: number): number {
  const whole = month > 2 ? year : year - 1;
  const centuries = (whole / 100) | 0;
  const leapDays = (whole >> 2) - centuries + (centuries >> 2) - LEAP_DAYS_BEFORE_1970;
  return (year - 1970) * 365 + leapDays + DAYS_BEFORE_MONTH[month]! + day - 1;
}

let lastMove = { day: NaN, nearDay: NaN, shift: 0 };

/** Moves a time from `YEARLESS_YEAR` to the year in which it lies nearest to another. */
export function inYearNear(time: Instant, near: Instant): Instant {
  const day = Math.floor(time / DAY);
  const nearDay = Math.floor(near / DAY);
  if (day !== lastMove.day || nearDay !== lastMove.nearDay) {
    const year = new Date(near).getUTCFullYear();
    const [nearest] = [year, year - 1, year + 1]
      .map((candidate) => new Date(day * DAY).setUTCFullYear(candidate))
      .sort((a, b) => Math.abs(a - near) - Math.abs(b - near));
    lastMove = { day, nearDay, shift: nearest! - day * DAY };
  }
  return time + lastMove.shift;
}
