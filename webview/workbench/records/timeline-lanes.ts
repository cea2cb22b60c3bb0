import type { LaneGroup, TimelineSpan, Tone } from '../../../src/core/model/charts';
import { groupBy, sum } from '../../../src/core/model/collections';
import type { TimeRange } from '../../../src/core/model/records';
import type { Histogram } from '../../../src/core/model/run';
import { formatCount, plural } from '../../../src/core/model/text';
import { inTimeOrder, type Lane, type Mark } from '../lanes/layout';
import { roundStep } from '../lanes/scale';

const GROUPS: Record<LaneGroup, string> = {
  findings: 'Findings',
  tests: 'Tests',
  shutdowns: 'API server shutdowns',
  outages: 'API outages',
  restarts: 'Unit restarts',
  'back-offs': 'Container back-offs',
  etcd: 'etcd',
  events: 'Events',
};
const STATUSES: [string, Tone][] = [
  ['2xx', 'neutral'],
  ['3xx', 'neutral'],
  ['4xx', 'neutral'],
  ['429', 'warning'],
  ['5xx', 'bad'],
];
const MOST_LANES = 60;
const MOST_BUCKETS = 180;

/** A row for each group that holds all its spans and, if it is expanded, a row for each lane. */
export function spanLanes(spans: TimelineSpan[], expanded: string[]): Lane[] {
  const byGroup = groupBy(inTimeOrder(spans), ({ group }) => group);
  return Object.entries(GROUPS).flatMap(([key, label]): Lane | Lane[] => {
    const marks = byGroup.get(key as LaneGroup);
    if (!marks) return [];
    // Folded, the findings row shows the findings alone, without the lines that they also mark.
    const folded = key === 'findings' ? marks.filter(({ at }) => !at) : marks;
    const head = { key, label, note: formatCount(folded.length), maxTracks: 1 };
    if (!expanded.includes(key)) return { ...head, marks: folded, expanded: false };
    const lanes = [...groupBy(marks, ({ lane }) => lane)];
    const rest = lanes.length > MOST_LANES + 1 ? lanes.splice(MOST_LANES) : [];
    if (rest.length > 0)
      lanes.push([`${formatCount(rest.length)} more`, inTimeOrder(rest.flatMap(([, own]) => own))]);
    return [
      { ...head, marks: [], expanded: true },
      ...lanes.map(([name, own]) => ({
        key: `${key}/${name}`,
        label: name,
        marks: own,
        maxTracks: lanes.length > 4 ? 3 : 8,
        nested: true,
      })),
    ];
  });
}

/** Buckets of a round length that start on round times, so that panning does not reshape them. */
export function bucketsFor({ from, to }: TimeRange): { range: TimeRange; buckets: number } {
  const step = roundStep((to - from) / MOST_BUCKETS);
  const [first, last] = [Math.floor(from / step), Math.floor(to / step) + 1];
  return { range: { from: first * step, to: last * step }, buckets: last - first };
}

export function countLane(label: string, noun: string, tone: Tone, histogram: Histogram): Lane {
  const { from, to, series } = histogram;
  const counts =
    series[0]?.counts.map((_, at) => sum(series.map(({ counts }) => counts[at] ?? 0))) ?? [];
  const step = (to - from) / counts.length;
  const peak = Math.max(0, ...counts);
  const marks = counts.flatMap((count, at): Mark[] =>
    count === 0
      ? []
      : [
          {
            label: plural(count, noun),
            from: from + at * step,
            to: from + (at + 1) * step,
            tone,
            level: count / peak,
          },
        ],
  );
  return { key: label, label, note: formatCount(sum(counts)), marks, maxTracks: 1 };
}

/** Each status has a lane and a scale of its own, or a few errors would vanish under the rest. */
export function requestLanes(histogram: Histogram, expanded: string[]): Lane[] {
  const withPeak = (lane: Lane, counts: number[]): Lane => {
    const rate = (Math.max(...counts) * counts.length * 1000) / (histogram.to - histogram.from);
    return {
      ...lane,
      note: `≤ ${rate < 10 ? Number(rate.toPrecision(2)) : formatCount(Math.ceil(rate))}/s`,
    };
  };
  const statuses = STATUSES.flatMap(([status, tone]) => {
    const series = histogram.series.filter(
      ({ value, counts }) => value === status && sum(counts) > 0,
    );
    const lane = countLane(status, `${status} response`, tone, { ...histogram, series });
    return series[0]
      ? { ...withPeak(lane, series[0].counts), key: `requests/${status}`, nested: true }
      : [];
  });
  const all = { ...countLane('API requests', 'request', 'neutral', histogram), key: 'requests' };
  if (expanded.includes('requests')) return [{ ...all, expanded: true }, ...statuses];
  // Folded, the lane only ticks off where there were errors.
  const troubles = statuses
    .flatMap(({ marks }) => marks)
    .filter(({ tone }) => tone !== 'neutral')
    .map((mark) => ({ ...mark, level: 0 }));
  return [{ ...all, marks: inTimeOrder([...all.marks, ...troubles]), expanded: false }];
}
