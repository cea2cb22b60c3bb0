import { isCollectionDelete } from '../../../cluster/api-calls';
import { countUpTo, scraped } from '../../../cluster/measurements';
import type { Labelled } from '../../../model/cite';
import { formatCount, formatSeconds } from '../../../model/text';
import { type Judgement, type RowInCluster, ruledOut, supported, unknown } from './judgement';

const LOOPBACK = /^(?:unixs?:|\w+:\/\/(?:127\.[\d.]+|localhost|\[::1\])(?::|$))/;
const MIN_READS = 100;
/** A floor is a bound that hardly any read gets under. */
const FLOOR_SHARE = 0.01;
const SETTLE =
  'A scrape of the API server’s /metrics would give its round trip to etcd (etcd_request_duration_seconds).';

/** A measured round trip outranks the flags: a proxy on a loopback address can be slow. */
export function judgeNetwork(
  { store, storage, row, thresholdSec }: RowInCluster,
  didStall: boolean,
): Judgement {
  const reads = scraped(store, 'etcdRequests', row.resource).find(
    ({ labels, count, buckets }) => labels.operation === 'get' && count >= MIN_READS && buckets[0],
  );
  const [url] = storage.urls;
  const isLocal = !!url && storage.urls.every((each) => LOOPBACK.test(each));
  if (reads) {
    const floorSec = reads.buckets.findLast(([, count]) => count <= reads.count * FLOOR_SHARE)?.[0];
    const what = `${formatCount(reads.count)} reads of ${row.resource} from etcd`;
    if (floorSec !== undefined) {
      const floor = `Nearly all ${what} took over ${formatSeconds(floorSec)}`;
      // A few milliseconds count only for a call that makes thousands of round trips.
      const matters = isCollectionDelete(row) || floorSec >= thresholdSec / 10;
      const step = `Measure the round trip from the API server to ${url ?? 'etcd'}, and look for a proxy or another zone on the way.`;
      const settle =
        'etcd’s own log and metrics would show whether the time went in etcd or on the way.';
      return matters && storage.isLogged && !didStall
        ? supported(`${floor}, while etcd logged no stall to match.`, step, [reads, floor])
        : unknown(`${floor}.`, settle, [reads, floor]);
    }
    const quickSec = reads.buckets[0]![0];
    if (countUpTo(reads, quickSec) > reads.count / 2 && (isLocal || isCollectionDelete(row))) {
      const quick = `Most of ${what} took under ${formatSeconds(quickSec)}`;
      return ruledOut(`${quick}.`, [reads, quick]);
    }
  }
  if (!url) {
    return unknown(
      'The run does not show where etcd is, or how long a round trip to it took.',
      'The first lines of kube-apiserver.log would give --etcd-servers, and a scrape of /metrics the round trip.',
    );
  }
  const flag: Labelled = [storage.flag, `The API server reaches etcd at ${url}`];
  if (!isLocal) return unknown('etcd is reached over the network.', SETTLE, flag);
  const proxied =
    'The address is local, but no etcd in the run listens on its port: a proxy may be in between.';
  return storage.listensElsewhere
    ? unknown(proxied, SETTLE, flag)
    : ruledOut('etcd is on the API server’s own machine, and no measurement says otherwise.', flag);
}
