import type { DistributionChart, TimelineSpan } from '../../model/charts';
import { sum } from '../../model/collections';
import { formatSeconds, plural } from '../../model/text';
import type { Case } from './case';
import type { Diagnosis } from './causes';
import { BOUNDS, bucketOf, BUCKETS, nameOf } from './rows';
import { positionOf } from './sections';

const MAX_SPANS = 40;

export function chartOf({
  row,
  durations,
  detailed,
  thresholdSec,
  basis,
}: Case): DistributionChart | undefined {
  const markers: DistributionChart['markers'] = [
    { label: 'threshold', sec: thresholdSec, tone: 'warning' },
    { label: 'perc99', sec: row.perc99Sec, tone: 'bad' },
  ];
  if (!durations?.length) return undefined;
  const counts = new Array<number>(BUCKETS).fill(0);
  for (const seconds of durations) counts[bucketOf(seconds)]!++;
  const buckets = counts.map((count, bucket) => ({
    upToSec: BOUNDS[bucket] ?? null,
    count,
    at: positionOf(detailed.find(({ seconds }) => bucketOf(seconds) === bucket)?.record),
  }));
  const calls = plural(sum(counts), basis === 'traces' ? 'traced call' : 'call');
  const cut = basis === 'traces' ? '; those under 500 ms are not logged' : '';
  return {
    kind: 'distribution',
    title: `${nameOf(row)}: ${calls} by duration${cut}`,
    buckets,
    markers,
  };
}

export function spansOf(
  { row, detailed, thresholdSec }: Case,
  { stalls, causes }: Diagnosis,
): TimelineSpan[] {
  const calls = detailed.filter(({ from }) => !Number.isNaN(from)).slice(0, MAX_SPANS);
  const stalled = causes.etcd.verdict === 'supported' ? stalls.slice(0, MAX_SPANS) : [];
  return [
    ...calls.map(({ from, to, seconds, namespace, record: { file, line } }): TimelineSpan => ({
      group: 'findings',
      lane: `Slow ${nameOf(row)}`,
      from,
      to,
      at: { file, line },
      label: `${formatSeconds(seconds)} ${namespace}`.trim(),
      tone: seconds > thresholdSec ? 'bad' : 'warning',
    })),
    ...stalled.map(({ from, to }): TimelineSpan => ({
      group: 'etcd',
      lane: `Stalls under ${nameOf(row)}`,
      label: 'Unrelated calls waited together',
      from,
      to,
      tone: 'bad',
      estimated: true,
    })),
  ];
}
