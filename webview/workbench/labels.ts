import type { Instant } from '../../src/core/model/records';
import { formatSeconds } from '../../src/core/model/text';
import { toIso } from '../../src/core/model/time';

export type Zone = 'utc' | 'local';

export function zoneOffsetMs(time: Instant, zone: Zone): number {
  return zone === 'utc' ? 0 : -new Date(time).getTimezoneOffset() * 60_000;
}

/** `2026-03-10` and `09:05:00.120`. */
export function dateAndClock(time: Instant, zone: Zone): { date: string; clock: string } {
  const iso = toIso(time + zoneOffsetMs(time, zone));
  return { date: iso.slice(0, -14), clock: iso.slice(-13, -1) };
}

/** `UTC`, `UTC+5:30`, or `local` where that is the same as UTC. */
export function zoneName(time: Instant, zone: Zone): string {
  const minutes = Math.round(zoneOffsetMs(time, zone) / 60_000);
  if (minutes === 0) return zone === 'utc' ? 'UTC' : 'local';
  const size = Math.abs(minutes);
  const rest = size % 60 === 0 ? '' : `:${String(size % 60).padStart(2, '0')}`;
  return `UTC${minutes < 0 ? '−' : '+'}${Math.floor(size / 60)}${rest}`;
}

/** `450 ms`, `57.75 s`, `12 min 5 s`, `2 h 10 min`. */
export function formatLength(ms: number): string {
  const seconds = Math.round(ms / 1000);
  if (seconds < 180) return formatSeconds(ms / 1000);
  const pair = (count: number, large: string, small: string): string =>
    `${Math.floor(count / 60)} ${large}${count % 60 === 0 ? '' : ` ${count % 60} ${small}`}`;
  return seconds < 3600 ? pair(seconds, 'min', 's') : pair(Math.round(seconds / 60), 'h', 'min');
}

/** `09:05:00 to 09:06:10 (70 s)`, with milliseconds and dates only where they tell something. */
export function formatPeriod(
  { from, to }: { from: Instant; to: Instant | null },
  zone: Zone,
): string {
  const start = dateAndClock(from, zone);
  if (to === null || to === from) return start.clock.replace(/\.000$/, '');
  const end = dateAndClock(to, zone);
  const write = ({ date, clock }: typeof start): string =>
    `${start.date === end.date ? '' : `${date} `}${to - from < 5000 ? clock : clock.slice(0, 8)}`;
  return `${write(start)} to ${write(end)} (${formatLength(to - from)})`;
}
