import { groupBy, median } from '../model/collections';
import { Flag, YEARLESS_YEAR, type Instant, type TimeRange } from '../model/records';
import { parentFolder } from '../model/text';
import type { Alignment, ClockSpan, FileLayout } from './layout';

export const CLOCK_FLAGS = Flag.noYear | Flag.noZone;

const DAY = 86_400_000;
const MONTH_STARTS = Array.from({ length: 12 }, (_, month) => Date.UTC(YEARLESS_YEAR, month));

export function yearlessMonth(time: Instant): number {
  let month = 11;
  while (month > 0 && time < MONTH_STARTS[month]!) month--;
  return month;
}

/** The times from the first up to the second are in that month; with none, all times are. */
export function boundsOfMonth(month: number | null): [start: number, end: number] {
  if (month === null) return [-Infinity, Infinity];
  return [month === 0 ? -Infinity : MONTH_STARTS[month]!, MONTH_STARTS[month + 1] ?? Infinity];
}

interface YearAnchor {
  time: Instant;
  basis: 'file' | 'run' | 'modified';
}

interface Zone {
  minutes: number;
  basis: 'file' | 'neighbour' | 'none' | Alignment;
}

/** Turns one file's yearless and zoneless times into UTC. */
export class Clock {
  private readonly monthShifts: number[] = [];

  constructor(
    private readonly anchor: YearAnchor,
    private readonly zone: Zone,
  ) {}

  resolve(time: Instant, flags: number): Instant {
    return time + this.timeShift(time, flags);
  }

  resolvedRange(spans: readonly ClockSpan[]): TimeRange | null {
    if (spans.length === 0) return null;
    const range = { from: Infinity, to: -Infinity };
    for (const [flags, from, to] of spans) {
      range.from = Math.min(range.from, this.resolve(from, flags));
      range.to = Math.max(range.to, this.resolve(to, flags));
    }
    return range;
  }

  /** It is the same for every time of a `ClockSpan`. */
  timeShift(time: Instant, flags: number): number {
    const yearShift = flags & Flag.noYear ? this.shiftForMonth(yearlessMonth(time)) : 0;
    return yearShift - (flags & Flag.noZone ? this.zone.minutes * 60_000 : 0);
  }

  assumesZone(spans: readonly ClockSpan[]): boolean {
    const { basis } = this.zone;
    const isUnknown = typeof basis === 'object' ? basis.isRelative : basis === 'none';
    return isUnknown && spans.some(([flags]) => flags & Flag.noZone);
  }

  /** What was guessed to resolve these spans. What the file itself says is no guess. */
  assumptions(spans: readonly ClockSpan[]): string[] {
    const notes: string[] = [];
    const years = spans
      .filter(([flags]) => flags & Flag.noYear)
      .map(([, from]) => yearFor(yearlessMonth(from), this.anchor));
    if (years.length > 0 && this.anchor.basis !== 'file') {
      const basis = this.anchor.basis === 'run' ? 'the rest of the run' : 'when the file was saved';
      const list = [...new Set(years)].sort().join(' and ');
      notes.push(`Its times give no year; assumed ${list}, from ${basis}.`);
    }
    if (spans.some(([flags]) => flags & Flag.noZone) && this.zone.basis !== 'file') {
      const { basis, minutes } = this.zone;
      let grounds = basis === 'neighbour' ? ', as in other logs of its host' : '';
      if (typeof basis === 'object') grounds = `, which makes it agree with ${basis.witness}`;
      notes.push(`Its times give no zone; assumed ${zoneName(minutes)}${grounds}.`);
    }
    return notes;
  }

  private shiftForMonth(month: number): number {
    return (this.monthShifts[month] ??=
      Date.UTC(yearFor(month, this.anchor), month) - MONTH_STARTS[month]!);
  }
}

/**
 * Infers each file's year and zone from the whole run. It happens on opening, not while indexing,
 * so that one changed file never forces the others to be read again.
 */
export function inferClocks(
  files: readonly FileLayout[],
  alignments: readonly Alignment[],
): Map<FileLayout, Clock> {
  const dates = files.map(ownDate);
  const runDate = median(dates.filter((date) => date !== null));
  const aligned = new Map(alignments.map((one) => [one.file, one]));
  const findAlignment = (file: FileLayout): Alignment | undefined =>
    aligned.get(file.artifact.path);
  const statedZones = agreedZones(files, ownZone);
  const foundZones = agreedZones(files, (file) => {
    const alignment = findAlignment(file);
    return alignment && !alignment.isRelative ? alignment.minutes : null;
  });
  const findZone = (file: FileLayout): Zone => {
    const [own, alignment] = [ownZone(file), findAlignment(file)];
    if (own !== null) return { minutes: own, basis: 'file' };
    if (alignment) return { minutes: alignment.minutes, basis: alignment };
    // A container keeps UTC whatever its host does.
    const isJournal = file.parts[0]?.segments[0]?.source === 'journal';
    const shared =
      statedZones.get(findHost(file)) ?? (isJournal ? foundZones.get(findHost(file)) : undefined);
    return { minutes: shared ?? 0, basis: shared === undefined ? 'none' : 'neighbour' };
  };
  return new Map(
    files.map((file, at) => [
      file,
      new Clock(anchorFor(file, dates[at]!, runDate), findZone(file)),
    ]),
  );
}

/** By host, where its files agree. */
function agreedZones(
  files: readonly FileLayout[],
  findZone: (file: FileLayout) => number | null,
): Map<string, number> {
  const zones = new Map<string, number>();
  const zoned = files.filter((file) => findZone(file) !== null);
  for (const [host, own] of groupBy(zoned, findHost)) {
    if (new Set(own.map(findZone)).size === 1) zones.set(host, findZone(own[0]!)!);
  }
  return zones;
}

export function clockSpans(file: FileLayout): ClockSpan[] {
  // Runs with many files feel the cost of `flatMap`.
  const spans: ClockSpan[] = [];
  for (const part of file.parts) for (const { clocks } of part.segments) spans.push(...clocks);
  return spans;
}

function anchorFor(file: FileLayout, own: Instant | null, runDate: Instant | null): YearAnchor {
  if (own !== null) return { time: own, basis: 'file' };
  if (runDate !== null) return { time: runDate, basis: 'run' };
  return { time: file.artifact.modified || Date.now(), basis: 'modified' };
}

function yearFor(month: number, anchor: YearAnchor): number {
  const year = new Date(anchor.time).getUTCFullYear();
  // A file is saved after it is written, however long after.
  if (anchor.basis === 'modified') {
    return [year + 1, year].find((y) => Date.UTC(y, month) <= anchor.time + DAY) ?? year - 1;
  }
  const distance = (candidate: number): number =>
    Math.abs(Date.UTC(candidate, month, 15) - anchor.time);
  return [year - 1, year, year + 1].reduce((a, b) => (distance(b) < distance(a) ? b : a));
}

function ownDate(file: FileLayout): Instant | null {
  const noted = file.parts.find((part) => part.notedDate !== null)?.notedDate;
  const dated = clockSpans(file).filter(([flags]) => !(flags & Flag.noYear));
  if (dated.length === 0) return noted ?? null;
  return noted ?? median(dated.map(([, , to]) => to));
}

function ownZone(file: FileLayout): number | null {
  return file.parts.find((part) => part.notedZone !== null)?.notedZone ?? null;
}

function findHost(file: FileLayout): string {
  return file.parts[0]?.node ?? parentFolder(file.artifact.path);
}

function zoneName(minutes: number): string {
  if (minutes === 0) return 'UTC';
  const clock = new Date(Math.abs(minutes) * 60_000).toISOString().slice(11, 16);
  return `UTC${minutes < 0 ? '-' : '+'}${clock}`;
}
