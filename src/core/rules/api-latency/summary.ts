import { slowCountLimitSec } from '../../cluster/api-calls';
import { formatCount, formatSeconds, plural } from '../../model/text';
import type { LatencyCause } from './causes';
import type { SlowRow } from './slow-row';

/** One sentence: how many calls were slow, and the leading cause. */
export function writeSummary(slowRow: SlowRow, supported: LatencyCause[]): string {
  const { row, cleanUp, basis } = slowRow;
  const known = howSlow(slowRow);
  const whose = cleanUp?.earlier ? `the ${cleanUp.loadTest ?? 'previous'} test’s` : 'deleted';
  switch (supported[0]) {
    case 'etcd':
      return `${known} because etcd stalled.`;
    case 'network':
      return `${known} because every round trip to etcd was delayed on its way.`;
    case 'volume': {
      const serial = supported.includes('handling')
        ? ', and the server had too few workers for so many'
        : '';
      if (!cleanUp)
        return `${known} because of the number of ${row.resource} to go through${serial}.`;
      return `${known} because the namespace controller was clearing ${row.resource} out of ${whose} namespaces${serial}.`;
    }
    case 'contention':
      return `${known} while other calls suffered too, which points to an overloaded control plane or etcd.`;
    default:
      return basis
        ? `${known}, and the run does not show why.`
        : `${known}, and the run does not show why: kube-apiserver.log would tell most.`;
  }
}

/** SlowCount has a limit of its own, so the calls over the threshold are a second figure. */
function howSlow({ row, thresholdSec, durations }: SlowRow): string {
  const limit = `the ${formatSeconds(thresholdSec)} limit`;
  if (!row.slowCount || !row.count) {
    return `At least 1% of ${row.count ? plural(row.count, 'call') : 'the calls'} went over ${limit}`;
  }
  const slowSec = slowCountLimitSec(row);
  const slow = `${formatCount(row.slowCount)} of ${plural(row.count, 'call')} took over ${formatSeconds(slowSec)}`;
  const logged = (sec: number): number => durations?.filter((each) => each > sec).length ?? 0;
  // Only logs that hold the same slow calls as the row can say how many of them broke the limit.
  if (slowSec >= thresholdSec || logged(slowSec) !== row.slowCount) return slow;
  return `${slow} (${formatCount(logged(thresholdSec))} over ${limit})`;
}
