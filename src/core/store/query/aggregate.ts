import { InputError } from '../../model/errors';
import { QUERY_FIELDS } from '../../model/query-text';
import type { TextField, TimeRange } from '../../model/records';
import type { Groups, Histogram } from '../../model/run';
import { toColumn, type Column, type StoredSegment } from '../segment';
import { unknownFieldMessage } from './fields';
import { kernel } from './kernel';
import { countMatches } from './order';
import type { Matches } from './rows';

type Keys = (segment: StoredSegment) => { values: readonly string[]; codes: Column };

const CODES = Array.from({ length: 1000 }, (_, code) => (code ? String(code) : ''));
const STATUSES = CODES.map((code) => (code === '429' || !code ? code : `${code[0]}xx`));
const DURATION_BOUNDS_SEC = [0.01, 0.1, 1, 10, 60];
const DURATIONS = ['', '<=10ms', '<=100ms', '<=1s', '<=10s', '<=60s', '>60s'];

export function countBy(
  matches: readonly Matches[],
  field: string,
  { limit = Infinity, withRanges = false }: { limit?: number; withRanges?: boolean } = {},
): Groups {
  const segmentKeys = keysFor(field);
  const groups = new Map<string, { count: number; from: number; to: number }>();
  for (const { segment, rows } of matches) {
    const { values, codes } = segmentKeys(segment);
    const times = withRanges ? segment.timeColumn() : undefined;
    const {
      counts,
      earliest: from,
      latest: to,
    } = kernel().tally(rows, codes, values.length, times);
    for (let code = 0; code < values.length; code++) {
      const count = counts[code]!;
      if (count === 0) continue;
      const group = groups.get(values[code]!);
      if (!group) groups.set(values[code]!, { count, from: from[code]!, to: to[code]! });
      else {
        group.count += count;
        group.from = Math.min(group.from, from[code]!);
        group.to = Math.max(group.to, to[code]!);
      }
    }
  }
  const sorted = [...groups].sort(([a, x], [b, y]) => y.count - x.count || (a < b ? -1 : 1));
  return {
    total: countMatches(matches),
    groups: sorted.slice(0, limit).map(([value, { count, from, to }]) => ({
      value: value || null,
      count,
      range: from <= to ? { from, to } : null,
    })),
  };
}

export function histogram(
  matches: readonly Matches[],
  { from, to }: TimeRange,
  buckets: number,
  splitBy?: string,
): Histogram {
  const segmentKeys: Keys = splitBy ? keysFor(splitBy) : (segment) => oneKey(segment, '');
  const series = new Map<string, Uint32Array>();
  const seriesFor = (value: string): Uint32Array =>
    series.get(value) ?? series.set(value, new Uint32Array(buckets)).get(value)!;
  const perMillisecond = to > from ? buckets / (to - from) : 0;
  const scale = { from, to, perMillisecond, last: buckets - 1 };
  const bucketAt = (time: number): number =>
    Math.max(0, Math.min(scale.last, Math.floor((time - from) * perMillisecond)));
  for (const { segment, rows } of matches) {
    const { range } = segment;
    if (!range || range.to < from || range.from > to) continue;
    const { values, codes } = segmentKeys(segment);
    const columns = { codes, size: values.length, times: segment.timeColumn() };
    const step = Math.floor(kernel().cells / values.length);
    for (
      let first = bucketAt(range.from), last = bucketAt(range.to);
      first <= last;
      first += step
    ) {
      const span = Math.min(step, last + 1 - first);
      const counts = kernel().countInBuckets(rows, columns, scale, [first, span]);
      for (let cell = 0; cell < counts.length; cell++) {
        if (counts[cell] === 0) continue;
        seriesFor(values[Math.floor(cell / span)]!)[first + (cell % span)]! += counts[cell]!;
      }
    }
  }
  const sorted = [...series].sort(([a], [b]) => (a < b ? -1 : 1));
  return {
    from,
    to,
    series: sorted.map(([value, counts]) => ({ value: value || null, counts: [...counts] })),
  };
}

function oneKey(segment: StoredSegment, value: string): ReturnType<Keys> {
  return { values: [value], codes: segment.constantColumn(0) };
}

function keysFor(field: string): Keys {
  switch (field) {
    case 'source':
    case 'file':
      return (segment) => oneKey(segment, segment[field]);
    case 'code':
      return (segment) => ({ values: CODES, codes: segment.numberColumn('code') });
    case 'status':
      return (segment) => ({ values: STATUSES, codes: segment.numberColumn('code') });
    case 'duration':
      return (segment) => ({
        values: DURATIONS,
        codes: toColumn(durationClasses(segment.durations())),
      });
    default:
      if (!QUERY_FIELDS.some((known) => known === field)) {
        throw new InputError(unknownFieldMessage(field, QUERY_FIELDS));
      }
      return (segment) => ({
        values: segment.values(field as TextField),
        codes: segment.codeColumn(field as TextField),
      });
  }
}

function durationClasses(durations: Float64Array): Uint16Array {
  const classes = new Uint16Array(durations.length);
  for (let row = 0; row < durations.length; row++) {
    if (Number.isNaN(durations[row])) continue;
    let above = 0;
    while (above < DURATION_BOUNDS_SEC.length && durations[row]! > DURATION_BOUNDS_SEC[above]!)
      above++;
    classes[row] = above + 1;
  }
  return classes;
}
