import { BOUNDS, bucketFor, BUCKETS, rowName } from '../../cluster/api-calls';
import type { DistributionChart, TimelineSpan } from '../../model/charts';
import { pointAt } from '../../model/cite';
import { formatCount, formatSeconds, plural } from '../../model/text';
import type { Diagnosis } from './causes';
import type { SlowRow } from './slow-row';

const MAX_SPANS = 40;

export function chartDurations({
  row,
  durations,
  slow,
  thresholdSec,
  basis,
}: SlowRow): DistributionChart | undefined {
  const markers: DistributionChart['markers'] = [
    { label: 'threshold', sec: thresholdSec, tone: 'warning' },
    { label: 'perc99', sec: row.perc99Sec, tone: 'bad' },
  ];
  if (!durations?.length) return undefined;
  const counts = new Array<number>(BUCKETS).fill(0);
  for (const seconds of durations) counts[bucketFor(seconds)]!++;
  const buckets = counts.map((count, bucket) => ({
    upToSec: BOUNDS[bucket] ?? null,
    count,
    at: pointAt(slow.find(({ seconds }) => bucketFor(seconds) === bucket)?.record),
  }));
  const calls = plural(durations.length, basis === 'traces' ? 'traced call' : 'call');
  const cut = basis === 'traces' ? '; those under 500 ms are not logged' : '';
  return {
    kind: 'distribution',
    title: `${rowName(row)}: ${calls} by duration${cut}`,
    buckets,
    markers,
  };
}

export function timelineSpans(
  { row, slow, thresholdSec }: SlowRow,
  { stalls, causes }: Diagnosis,
): TimelineSpan[] {
  const drawn = ({ length }: unknown[]): string =>
    length > MAX_SPANS ? ` (${MAX_SPANS} of ${formatCount(length)})` : '';
  const calls = slow.filter(({ from }) => !Number.isNaN(from)).slice(0, MAX_SPANS);
  const stalled = causes.etcd.verdict === 'supported' ? stalls.slice(0, MAX_SPANS) : [];
  return [
    ...calls.map(({ from, to, seconds, namespace, record }): TimelineSpan => ({
      group: 'findings',
      lane: `Slow ${rowName(row)}${drawn(slow)}`,
      from,
      to,
      at: pointAt(record),
      label: `${formatSeconds(seconds)} ${namespace}`.trim(),
      tone: seconds > thresholdSec ? 'bad' : 'warning',
    })),
    ...stalled.map(({ from, to }): TimelineSpan => ({
      group: 'etcd',
      lane: `Stalls under ${rowName(row)}${drawn(stalls)}`,
      label: 'Unrelated calls waited together',
      from,
      to,
      tone: 'bad',
      estimated: true,
    })),
  ];
}
