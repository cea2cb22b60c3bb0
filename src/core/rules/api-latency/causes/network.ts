import { isCollectionDelete } from '../../../cluster/api-calls';
import { countUpTo, Families, isAboutResource, scrapedSeries } from '../../../cluster/measurements';
import { cite } from '../../../model/cite';
import { formatCount, formatSeconds } from '../../../model/text';
import type { Store } from '../../../store/store';
import type { SlowRow } from '../slow-row';
import type { ControlPlane, Storage } from './control-plane';
import { ruledOut, supported, unknown, type Judgement } from './judgement';

const LOOPBACK = /^(?:unixs?:|\w+:\/\/(?:127\.[\d.]+|localhost|\[::1\])(?::|$))/;
const MIN_READS = 100;
/** A floor is a bound that hardly any read gets under. */
const FLOOR_SHARE = 0.01;
const SETTLE =
  'A scrape of the API server’s /metrics would give its round trip to etcd (etcd_request_duration_seconds).';

/** A measured round trip outranks the flags: a proxy on a loopback address can be slow. */
export function judgeNetwork(
  store: Store,
  { row, thresholdSec }: SlowRow,
  plane: ControlPlane,
  storage: Storage,
  etcd: Judgement,
): Judgement {
  const reads = scrapedSeries(store, Families.etcdRequests)
    .filter(({ data }) => data.labels.operation === 'get' && data.count >= MIN_READS)
    .filter(({ data }) => isAboutResource(data, row.resource) && data.buckets.length > 0)
    .sort((a, b) => b.data.count - a.data.count)[0];
  const local = storage.urls.length > 0 && storage.urls.every((url) => LOOPBACK.test(url));
  if (reads) {
    const { file, line, data } = reads;
    const floorSec = data.buckets.findLast(([, count]) => count <= data.count * FLOOR_SHARE)?.[0];
    const what = `${formatCount(data.count)} reads of ${row.resource} from etcd`;
    if (floorSec !== undefined) {
      const floor = `Nearly all ${what} took over ${formatSeconds(floorSec)}`;
      const evidence = [{ file, line, label: floor }];
      // A few milliseconds count only for a call that makes thousands of round trips.
      const matters = isCollectionDelete(row) || floorSec >= thresholdSec / 10;
      if (matters && storage.logs.length > 0 && etcd.verdict !== 'supported') {
        const where = storage.urls[0] ?? 'etcd';
        const step = `Measure the round trip from the API server to ${where}, and look for a proxy or another zone on the way.`;
        return supported(`${floor}, while etcd logged no stall to match.`, step, evidence);
      }
      const settle =
        'etcd’s own log and metrics would show whether the time went in etcd or on the way.';
      return unknown(`${floor}.`, settle, evidence);
    }
    const quickSec = data.buckets[0]![0];
    if (countUpTo(data, quickSec) > data.count / 2 && (local || isCollectionDelete(row))) {
      const reason = `Most of ${what} took under ${formatSeconds(quickSec)}`;
      return ruledOut(`${reason}.`, [{ file, line, label: reason }]);
    }
  }
  if (!storage.flag || storage.urls.length === 0) {
    return unknown(
      'The run does not show where etcd is, or how long a round trip to it took.',
      'The first lines of kube-apiserver.log would give --etcd-servers, and a scrape of /metrics the round trip.',
    );
  }
  const evidence = [cite(storage.flag, `The API server reaches etcd at ${storage.urls[0]}`)];
  if (!local) return unknown('etcd is reached over the network.', SETTLE, evidence);
  const ports = storage.urls.flatMap((url) => /:(\d+)$/.exec(url)?.[1] ?? []);
  if (
    storage.logs.length > 0 &&
    plane.etcdPorts &&
    ports.some((port) => !plane.etcdPorts!.has(port))
  ) {
    const reason =
      'The address is local, but no etcd in the run listens on its port: a proxy may be in between.';
    return unknown(reason, SETTLE, evidence);
  }
  return ruledOut(
    'etcd is on the API server’s own machine, and no measurement says otherwise.',
    evidence,
  );
}
