import type { Instant } from './records';

/** Objects and Events are stamped in whole seconds. */
export const STAMP_MS = 1000;

const SECONDS_PER_UNIT: Record<string, number> = {
  ns: 1e-9,
  us: 1e-6,
  µs: 1e-6,
  μs: 1e-6,
  ms: 1e-3,
  s: 1,
  m: 60,
  h: 3600,
};
const GO_DURATION = /^(?:\d+(?:\.\d+)?(?:ns|us|µs|μs|ms|s|m|h))+$/;
const GO_DURATION_PART = /([\d.]+)([^\d.]+)/g;
const KUBERNETES_TIME = /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ$/;
const ISO_TIME =
  /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d)(?::(\d\d)(?:[.,](\d+))?)?)? ?(?:Z|([+-])(\d\d)(?::?(\d\d))?)?$/i;

/** Reads `1m10s` or `69.197µs` as seconds. */
export function parseGoDuration(text: string): number | null {
  if (text === '0') return 0;
  if (!GO_DURATION.test(text)) return null;
  let seconds = 0;
  for (const [, amount, unit = ''] of text.matchAll(GO_DURATION_PART)) {
    seconds += Number(amount) * (SECONDS_PER_UNIT[unit] ?? 0);
  }
  return seconds;
}

/** Reads ISO 8601, keeping the fraction that `Date` drops. No zone means UTC. */
export function parseInstant(text: unknown): Instant | null {
  if (typeof text !== 'string') return null;
  const plain = KUBERNETES_TIME.test(text) ? Date.parse(text) : NaN;
  if (!Number.isNaN(plain)) return plain;
  const match = ISO_TIME.exec(text);
  if (!match) return null;
  const [, date, clock = '00:00', seconds = '00', fraction = '0', sign, hours, minutes] = match;
  const whole = Date.parse(`${date}T${clock}:${seconds}Z`);
  if (Number.isNaN(whole)) return null;
  const offset = sign ? Number(`${sign}1`) * (Number(hours) * 60 + Number(minutes ?? 0)) : 0;
  return whole - offset * 60_000 + Number(fraction.padEnd(6, '0').slice(0, 6)) / 1000;
}

export function toIso(time: Instant): string;
export function toIso(time: Instant | null | undefined): string | null;
export function toIso(time: Instant | null | undefined): string | null {
  return time == null ? null : new Date(Math.floor(time)).toISOString();
}

/** `14:08:13`, in UTC. */
export function formatClock(time: Instant): string {
  return toIso(time).slice(11, 19);
}
