import { BOUNDS, bucketFor, BUCKETS } from '../../cluster/api-calls';
import type { DistributionChart, TimelineSpan } from '../../model/charts';
import { markAt, pointAt } from '../../model/cite';
import { formatCount, formatSeconds, plural } from '../../model/text';
import { rowName } from '../shared/measurements';
import type { DiagnosedRow } from './causes';

const MAX_SPANS = 40;

export function chartDurations(slowRow: DiagnosedRow): DistributionChart | undefined {
  const { row, durations, slow, thresholdSec, isComplete } = slowRow;
  if (!durations?.length) return undefined;
  const counts = new Array<number>(BUCKETS).fill(0);
  for (const seconds of durations) counts[bucketFor(seconds)]!++;
  const buckets = counts.map((count, bucket) => ({
    upToSec: BOUNDS[bucket] ?? null,
    count,
    at: pointAt(slow.find(({ seconds }) => bucketFor(seconds) === bucket)?.record),
  }));
  const calls = plural(durations.length, isComplete ? 'call' : 'traced call');
  const title = `${rowName(row)}: ${calls} by duration${isComplete ? '' : '; those under 500 ms are not logged'}`;
  const markers: DistributionChart['markers'] = [
    { label: 'threshold', sec: thresholdSec, tone: 'warning' },
    { label: 'perc99', sec: row.perc99Sec, tone: 'bad' },
  ];
  return { kind: 'distribution', title, buckets, markers };
}

export function timelineSpans({ row, slow, thresholdSec, stalls }: DiagnosedRow): TimelineSpan[] {
  const drawn = ({ length }: unknown[]): string =>
    length > MAX_SPANS ? ` (${MAX_SPANS} of ${formatCount(length)})` : '';
  const calls = slow.filter(({ from }) => !Number.isNaN(from)).slice(0, MAX_SPANS);
  return [
    ...calls.map(({ from, to, seconds, namespace, record }): TimelineSpan => {
      const label = `${formatSeconds(seconds)} ${namespace}`.trim();
      const mark = markAt(record, from, label, seconds > thresholdSec ? 'bad' : 'warning');
      return { ...mark, to, group: 'findings', lane: `Slow ${rowName(row)}${drawn(slow)}` };
    }),
    ...stalls.slice(0, MAX_SPANS).map(({ from, to }): TimelineSpan => {
      const mark = markAt(undefined, from, 'Unrelated calls waited together', 'bad');
      const lane = `Stalls under ${rowName(row)}${drawn(stalls)}`;
      return { ...mark, to, estimated: true, group: 'etcd', lane };
    }),
  ];
}
