import { isBulk, isSingleWrite, type SlowCall } from '../../../cluster/api-calls';
import { countUpTo, scraped } from '../../../cluster/measurements';
import { sum } from '../../../model/collections';
import type { TimeRange } from '../../../model/records';
import { Stretches } from '../../../model/stretches';
import { formatSeconds, plural } from '../../../model/text';
import { formatClock } from '../../../model/time';
import { rowName } from '../../shared/measurements';
import { applicable } from '../../shared/page';
import { type Judgement, type RowInCluster, ruledOut, supported, unknown } from './judgement';

/** Unrelated calls that waited together and were released together. */
export interface Stall extends TimeRange {
  calls: SlowCall[];
}

const TOGETHER_MS = 200;
const MIN_STALLED_CALLS = 3;
/** Stalls explain a row when they take up this much of its slow calls' time. */
const MIN_SHARE = 0.25;
/** A write must have been quick in at least this share of the slow calls' spans of `PROBE_SEC`. */
const MIN_PROBED_SHARE = 0.9;
const PROBE_SEC = 5;
const SLOW_SYNC = { seconds: 0.256, share: 0.01 };
const NEXT_STEP =
  'Look at the disk and CPU of etcd at these times: etcd_disk_wal_fsync_duration_seconds, I/O wait, leader changes.';

/** The `etcd` annotation is never used: it is as large with a healthy etcd as with a frozen one. */
export function judgeEtcd(slowRow: RowInCluster, stalls: Stall[]): Judgement {
  const { store, storage, slow, row, running } = slowRow;
  const delays = storage.delays.filter((delay) => running.overlap(delay) > 0);
  const share = coveredShare(slow, [...delays, ...stalls]);
  if (share >= MIN_SHARE) {
    const longestFirst = (a: TimeRange, b: TimeRange): number => b.to - b.from - (a.to - a.from);
    const [[delay], [stall]] = [delays.toSorted(longestFirst), stalls.toSorted(longestFirst)];
    const what = delay?.isSync ? 'to sync its log to disk' : 'over a small request';
    const took = delay ? `etcd took ${formatSeconds((delay.to - delay.from) / 1000)} ${what}` : '';
    const together =
      stall &&
      `${plural(stall.calls.length, 'unrelated call')} waited and ended together at ${formatClock(stall.to)}`;
    const other = stall?.calls.find(({ labels }) => labels.resource !== row.resource);
    return supported(
      `${applicable([took, together]).join(', and ')}; such stalls cover ${Math.round(share * 100)}% of the slow calls’ time.`,
      NEXT_STEP,
      [delay?.record, took],
      [
        other && store.row(other.id),
        `${together}, among them this ${other && rowName(other.labels)}`,
      ],
    );
  }
  if (writesStayedFast(slowRow)) {
    return ruledOut('Writes of single objects to the same etcd stayed fast while these calls ran.');
  }
  const sync = scraped(store, 'walSync').find(
    (each) =>
      each.buckets[0] && countUpTo(each, SLOW_SYNC.seconds) < each.count * (1 - SLOW_SYNC.share),
  );
  if (sync && storage.holds('pods')) {
    const reason = 'Over 1% of etcd’s syncs to disk took more than 256 ms; it needs about 10 ms.';
    return supported(reason, NEXT_STEP, [sync, reason]);
  }
  if (storage.isLogged && slow.length > 0) {
    return unknown(
      'etcd’s log shows no stall that accounts for these calls, but a stalled etcd often logs little.',
      `An audit log that has writes of single ${storage.holds('') ? 'objects' : 'Events'} from the same minutes would show whether etcd was slow.`,
    );
  }
  const log = row.resource === 'events' ? 'etcd-events.log' : 'etcd.log';
  return unknown(
    'The run does not show how etcd did while these calls ran.',
    `${log}${slow.length > 0 ? '' : ', with kube-apiserver.log to date the calls,'} would show slow syncs and requests.`,
  );
}

/** The stalls on the row's etcd that its slow calls lived through. */
export function findStalls({ survey, running, range, storage }: RowInCluster): Stall[] {
  if (!survey || !range) return [];
  // Health checks and bulk calls are often slow for reasons of their own.
  const candidates = survey.slow.filter(
    ({ labels: { resource }, from, to }) =>
      to >= range.from && from <= range.to && resource && storage.holds(resource),
  );
  const stalls: Stall[] = [];
  for (let first = 0, end = 0; first < candidates.length; first = end) {
    while (end < candidates.length && !(candidates[end]!.to - candidates[first]!.to > TOGETHER_MS))
      end++;
    const calls = candidates.slice(first, end);
    const resources = new Set(calls.map(({ labels }) => labels.resource));
    const small = calls.filter(({ labels }) => !isBulk(labels)).sort((a, b) => a.from - b.from);
    if (calls.length < MIN_STALLED_CALLS || resources.size < 2 || small.length < 2) continue;
    // It began when a second call was held up: one alone may be slow by itself.
    const stall = { from: small[1]!.from, to: calls.at(-1)!.to, calls };
    if (running.overlap(stall) > 0) stalls.push(stall);
  }
  return stalls;
}

function writesStayedFast({ survey, isComplete, slow, row, storage }: RowInCluster): boolean {
  // A write of one object that is slow cannot be cleared by those that are not.
  if (!survey || !isComplete || slow.length === 0 || !isBulk(row)) return false;
  const slowWrites = survey.slow.filter(
    ({ labels }) => isSingleWrite(labels) && storage.holds(labels.resource),
  );
  if (coveredShare(slow, slowWrites) > 1 - MIN_PROBED_SHARE) return false;
  const { events, others } = survey.fastWrites;
  const seconds = applicable([storage.holds('events') && events, storage.holds('') && others]);
  let [spans, probed] = [0, 0];
  for (const { from, to } of slow) {
    for (let start = Math.floor(from / 1000); start < to / 1000; start += PROBE_SEC) {
      const span = Array.from({ length: PROBE_SEC }, (_, offset) => start + offset);
      spans++;
      if (span.some((second) => seconds.some((each) => each.has(second)))) probed++;
    }
  }
  return spans > 0 && probed >= spans * MIN_PROBED_SHARE;
}

function coveredShare(calls: readonly SlowCall[], ranges: TimeRange[]): number {
  const stretches = new Stretches(ranges);
  const covered = sum(calls.map((call) => stretches.overlap(call)));
  return covered / (1000 * sum(calls.map(({ seconds }) => seconds))) || 0;
}
