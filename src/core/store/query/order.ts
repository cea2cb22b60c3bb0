import { sum } from '../../model/collections';
import type { Instant, RecordId } from '../../model/records';
import { kernel } from './kernel';
import { listRows, type Matches } from './rows';

/** Sorts after every real time. */
const UNTIMED = 1e16;
const BUCKETS = 2048;

interface Bounded extends Matches {
  first: number;
  last: number;
  /** Made for the few segments that a page touches. */
  list?: Uint16Array;
}

export function countMatches(matches: readonly Matches[]): number {
  return sum(matches.map(({ rows }) => rows.count));
}

/** The first so many matches, file by file and line by line. It loads no column. */
export function inFileOrder(matches: readonly Matches[], limit: number): RecordId[] {
  const ids: RecordId[] = [];
  for (const { segment, rows } of matches) {
    if (ids.length >= limit) break;
    for (const row of listRows(rows).subarray(0, limit - ids.length))
      ids.push(segment.firstId + row);
  }
  return ids;
}

/**
 * One page of the matches merged by time, then by file order. It finds the times at the page's two
 * ends and sorts only what lies between, so the last of ten million costs what the first does.
 */
export function takePage(matches: readonly Matches[], offset: number, limit: number): RecordId[] {
  const total = countMatches(matches);
  const size = Math.min(limit, total - offset);
  if (size <= 0) return [];
  const bounded = matches.map(bound);
  const whole = size === total;
  const start = whole ? { time: -Infinity, before: 0 } : timeAtRank(bounded, offset);
  const end = whole ? Infinity : timeAtRank(bounded, offset + size - 1).time;

  const ids: number[] = [];
  const times: number[] = [];
  let tiesToSkip = offset - start.before;
  let tiesAtEnd = 0;
  for (const one of bounded) {
    const { segment, first, last } = one;
    if (last < start.time || first > end) continue;
    const rows = (one.list ??= listRows(one.rows));
    const column = segment.times();
    for (let i = 0; i < rows.length; i++) {
      const time = sortKey(column[rows[i]!]!);
      if (time < start.time || time > end) continue;
      if (time === start.time && tiesToSkip-- > 0) continue;
      if (time === end && tiesAtEnd++ >= size) continue;
      ids.push(segment.firstId + rows[i]!);
      times.push(time);
    }
  }
  const order = ids.map((_, index) => index).sort((a, b) => times[a]! - times[b]! || a - b);
  return order.slice(0, size).map((index) => ids[index]!);
}

export function countBefore(matches: readonly Matches[], time: Instant): number {
  return sum(
    matches.map(bound).map(({ segment, rows, first, last }) => {
      if (first >= time) return 0;
      if (last < time) return rows.count;
      return kernel().keepBetween(rows, segment.timeColumn(), -Infinity, justBefore(time)).count;
    }),
  );
}

/** Times are kept to the microsecond. */
export function justBefore(time: Instant): Instant {
  return time - 0.0005;
}

function sortKey(time: number): number {
  return Number.isNaN(time) ? UNTIMED : time;
}

function bound(matches: Matches): Bounded {
  const { range, layout } = matches.segment;
  const last = range && layout.untimed === 0 ? range.to : UNTIMED;
  return { ...matches, first: range?.from ?? UNTIMED, last };
}

/** The time of the record at `rank`, and how many records are strictly earlier. */
function timeAtRank(all: readonly Bounded[], rank: number): { time: number; before: number } {
  let low = boundAtRank(all, rank, 'first');
  let high = boundAtRank(all, rank, 'last');
  for (;;) {
    const counts = new Uint32Array(BUCKETS + 1);
    const earliest = new Float64Array(BUCKETS + 1).fill(Infinity);
    const latest = new Float64Array(BUCKETS + 1).fill(-Infinity);
    const width = high - low || 1;
    let before = 0;
    for (const one of all) {
      if (one.last < low) before += one.rows.count;
      if (one.last < low || one.first > high) continue;
      const rows = (one.list ??= listRows(one.rows));
      const column = one.segment.times();
      for (let i = 0; i < rows.length; i++) {
        const time = sortKey(column[rows[i]!]!);
        if (time < low) before++;
        else if (time <= high) {
          const bucket = (((time - low) / width) * BUCKETS) | 0;
          counts[bucket]!++;
          if (time < earliest[bucket]!) earliest[bucket] = time;
          if (time > latest[bucket]!) latest[bucket] = time;
        }
      }
    }
    let bucket = 0;
    while (before + counts[bucket]! <= rank) before += counts[bucket++]!;
    [low, high] = [earliest[bucket]!, latest[bucket]!];
    if (low === high) return { time: low, before };
  }
}

/** The rank's time if every record lay at that end of its segment: a bound that loads no column. */
function boundAtRank(all: readonly Bounded[], rank: number, end: 'first' | 'last'): number {
  let seen = 0;
  const sorted = all.toSorted((a, b) => a[end] - b[end]);
  return sorted.find(({ rows }) => (seen += rows.count) > rank)![end];
}
