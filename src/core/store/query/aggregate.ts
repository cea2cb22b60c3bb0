import { InputError } from '../../model/errors';
import { QUERY_FIELDS } from '../../model/query-text';
import type { TextField, TimeRange } from '../../model/records';
import type { Groups, Histogram } from '../../model/run';
import { SEGMENT_ID_SPAN } from '../layout';
import type { StoredSegment } from '../segment';
import { unknownFieldMessage } from './fields';
import { countOf } from './order';
import type { Matches } from './rows';

type Keys = (segment: StoredSegment) => { values: readonly string[]; codes: Uint16Array };

const FIRST_KEY = new Uint16Array(SEGMENT_ID_SPAN);
const CODES = Array.from({ length: 1000 }, (_, code) => (code ? String(code) : ''));
const STATUSES = CODES.map((code) => (code === '429' || !code ? code : `${code[0]}xx`));
const DURATION_BOUNDS_SEC = [0.01, 0.1, 1, 10, 60];
const DURATIONS = ['', '<=10ms', '<=100ms', '<=1s', '<=10s', '<=60s', '>60s'];

export function countBy(matches: readonly Matches[], field: string, limit = Infinity): Groups {
  const keysOf = keysFor(field);
  const groups = new Map<string, { count: number; from: number; to: number }>();
  for (const { segment, rows } of matches) {
    const { values, codes } = keysOf(segment);
    const times = segment.times();
    const counts = new Uint32Array(values.length);
    const from = new Float64Array(values.length).fill(Infinity);
    const to = new Float64Array(values.length).fill(-Infinity);
    tally(rows, codes, times, counts, from, to);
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
    total: countOf(matches),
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
  const keysOf: Keys = splitBy ? keysFor(splitBy) : () => ({ values: [''], codes: FIRST_KEY });
  const series = new Map<string, Uint32Array>();
  const seriesFor = (value: string): Uint32Array =>
    series.get(value) ?? series.set(value, new Uint32Array(buckets)).get(value)!;
  const scale = to > from ? buckets / (to - from) : 0;
  for (const { segment, rows } of matches) {
    if (!segment.range || segment.range.to < from || segment.range.from > to) continue;
    const { values, codes } = keysOf(segment);
    const times = segment.times();
    const byCode = new Array<Uint32Array | undefined>(values.length);
    for (let i = 0; i < rows.length; i++) {
      const row = rows[i]!;
      const time = times[row]!;
      if (!(time >= from && time <= to)) continue;
      const code = codes[row]!;
      const counts = (byCode[code] ??= seriesFor(values[code] ?? ''));
      const bucket = ((time - from) * scale) | 0;
      counts[bucket < buckets ? bucket : buckets - 1]!++;
    }
  }
  const sorted = [...series].sort(([a], [b]) => (a < b ? -1 : 1));
  return {
    from,
    to,
    series: sorted.map(([value, counts]) => ({ value: value || null, counts: [...counts] })),
  };
}

function tally(
  rows: Uint16Array,
  codes: Uint16Array,
  times: Float64Array,
  counts: Uint32Array,
  from: Float64Array,
  to: Float64Array,
): void {
  for (let i = 0; i < rows.length; i++) {
    const row = rows[i]!;
    const code = codes[row]!;
    const time = times[row]!;
    counts[code]!++;
    if (time < from[code]!) from[code] = time;
    if (time > to[code]!) to[code] = time;
  }
}

function keysFor(field: string): Keys {
  switch (field) {
    case 'source':
    case 'file':
      return (segment) => ({ values: [segment[field]], codes: FIRST_KEY });
    case 'code':
      return (segment) => ({ values: CODES, codes: segment.codes() });
    case 'status':
      return (segment) => ({ values: STATUSES, codes: segment.codes() });
    case 'duration':
      return (segment) => ({ values: DURATIONS, codes: durationClasses(segment.durations()) });
    default:
      if (!QUERY_FIELDS.some((known) => known === field)) {
        throw new InputError(unknownFieldMessage(field, QUERY_FIELDS));
      }
      return (segment) => segment.text(field as TextField);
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
