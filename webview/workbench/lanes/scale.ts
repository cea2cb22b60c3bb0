import type { Instant, TimeRange } from '../../../src/core/model/records';
import { dateAndClock, zoneOffsetMs, type Zone } from '../labels';

const SHORTEST_VIEW_MS = 20;
const SECOND = 1000;
const MINUTE = 60 * SECOND;
const HOUR = 60 * MINUTE;
const DAY = 24 * HOUR;
const STEPS = [
  ...[1, 2, 5, 10, 20, 50, 100, 200, 500],
  ...[1, 2, 5, 10, 15, 30].map((count) => count * SECOND),
  ...[1, 2, 5, 10, 15, 30].map((count) => count * MINUTE),
  ...[1, 2, 3, 6, 12].map((count) => count * HOUR),
];

/** A stretch of time laid across a width in pixels. */
export interface Scale extends TimeRange {
  width: number;
}

export function toX({ from, to, width }: Scale, time: Instant): number {
  return ((time - from) / (to - from)) * width;
}

export function timeAt({ from, to, width }: Scale, x: number): Instant {
  return from + (x / width) * (to - from);
}

export function clamp(value: number, least: number, most: number): number {
  return Math.max(least, Math.min(most, value));
}

/** Covers the periods with a margin, so that a mark at either end is drawn whole. */
export function findExtent(
  periods: Iterable<{ from: Instant; to: Instant | null }>,
): TimeRange | null {
  let [from, to] = [Infinity, -Infinity];
  for (const period of periods) {
    from = Math.min(from, period.from);
    to = Math.max(to, period.to ?? period.from);
  }
  if (from > to) return null;
  const margin = (to - from) * 0.025 || SECOND;
  return { from: from - margin, to: to + margin };
}

/** A factor below 1 zooms in. The moment `around` stays where it is on screen. */
export function zoom(view: TimeRange, factor: number, around: Instant): TimeRange {
  const by = Math.max(factor, SHORTEST_VIEW_MS / (view.to - view.from));
  return { from: around - (around - view.from) * by, to: around + (view.to - around) * by };
}

export function pan(view: TimeRange, share: number): TimeRange {
  const shift = (view.to - view.from) * share;
  return { from: view.from + shift, to: view.to + shift };
}

/** Slides a view back inside the domain. */
export function confine(view: TimeRange, domain: TimeRange): TimeRange {
  const length = Math.max(view.to - view.from, SHORTEST_VIEW_MS);
  if (length >= domain.to - domain.from) return domain;
  const from = clamp(view.from, domain.from, domain.to - length);
  return { from, to: from + length };
}

/** The shortest round length of time that is at least `leastMs`. */
export function roundStep(leastMs: number): number {
  return STEPS.find((step) => step >= leastMs) ?? Math.ceil(leastMs / DAY) * DAY;
}

export function placeTicks(scale: Scale, zone: Zone): { time: Instant; label: string }[] {
  if (scale.width <= 0) return [];
  const step = roundStep(((scale.to - scale.from) / scale.width) * 78);
  const offset = zoneOffsetMs(scale.from, zone);
  const ticks = [];
  const first = Math.ceil((scale.from + offset) / step) * step - offset;
  for (let time = first; time <= scale.to; time += step) {
    const { date, clock } = dateAndClock(time, zone);
    const showsDate = step >= DAY || (step >= MINUTE && clock.startsWith('00:00'));
    const length = step < SECOND ? 12 : step < MINUTE ? 8 : 5;
    ticks.push({ time, label: showsDate ? date : clock.slice(0, length) });
  }
  return ticks;
}
