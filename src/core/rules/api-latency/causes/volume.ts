import { isBulk, isCollectionDelete } from '../../../cluster/api-calls';
import { flagInForce } from '../../../cluster/api-servers';
import {
  type DetailedCall,
  isByNamespaceController,
  scraped,
  type SlowRow,
} from '../../../cluster/measurements';
import type { Labelled } from '../../../model/cite';
import { groupBy } from '../../../model/collections';
import { Stretches } from '../../../model/stretches';
import { formatCount, formatSeconds, plural } from '../../../model/text';
import { applicable } from '../../shared/page';
import { type Judgement, type RowInCluster, ruledOut, supported, unknown } from './judgement';

const MANY_OBJECTS = { deleted: 1000, listed: 10_000 };
const FEW_OBJECTS = 200;
/** The number of workers that the scalability jobs run with. */
const ENOUGH_WORKERS = 16;

export function judgeVolume(slowRow: RowInCluster, didStall: boolean): Judgement {
  const { store, row, slow, cleanUp, durations, others } = slowRow;
  if (!isBulk(row)) return judgeSingleObject(slowRow);
  const deleting = isCollectionDelete(row);
  // A scrape after a clean-up counts nothing stored, but it does count the deletes.
  const [stored] = scraped(store, 'storedObjects', row.resource);
  const deleted = scraped(store, 'etcdRequests', row.resource).find(
    ({ labels }) => labels.operation === 'delete',
  );
  const objects = (deleted?.count ?? 0) > (stored?.count ?? 0) ? deleted : stored;
  const count = objects?.count ?? 0;
  const held = `server ${objects === deleted ? 'deleted' : 'stored'} ${formatCount(count)} ${row.resource}`;
  if (stored && deleted && count < FEW_OBJECTS) {
    return ruledOut(`The ${held}, too few to take this long.`, [objects, `The ${held}`]);
  }
  const [empty] = deleting ? slowEmptyDeletes(slow) : [];
  if (empty) {
    const sign = `Deleting ${row.resource} again from a namespace that had just been emptied took ${formatSeconds(empty.seconds)}`;
    return ruledOut(`${sign}, so the time does not follow their number.`, [empty.record, sign]);
  }
  const many = count >= MANY_OBJECTS[deleting ? 'deleted' : 'listed'];
  const alone = !didStall && (others?.over.every(isBulk) ?? smallCallsKeptUp(slowRow));
  if (!alone || !(many || cleanUp)) {
    return unknown(
      alone || !slow.length
        ? `The run does not show how many ${row.resource} the slow calls went through.`
        : 'Other calls were slow too, so the number of objects may not be the reason.',
      slow.length === 0
        ? 'kube-apiserver.log, or an audit log, would show who made the slow calls and in which namespaces.'
        : `A scrape of /metrics from before the calls would give apiserver_storage_objects for ${row.resource}.`,
    );
  }
  const fastest = durations?.[0] ?? Infinity;
  const signs = applicable([
    `Only ${deleting ? 'deletes' : 'lists'} of whole collections were slow`,
    cleanUp && `the namespace controller made them, removing ${row.resource} one by one`,
    many && `the ${held}`,
    fastest * 10 < (slow[0]?.seconds ?? 0) &&
      `the same call took as little as ${formatSeconds(fastest)} elsewhere`,
  ]);
  const sign: Labelled = many ? [objects, `The ${held}`] : [slow[0]?.record, signs[1]!];
  const nextStep = !deleting
    ? `Have the callers page their lists, or watch ${row.resource} instead.`
    : cleanUp?.earlier
      ? `Let the ${cleanUp.maker?.name ?? 'earlier'} test’s namespaces finish deleting before this test starts to measure.`
      : `Leave fewer ${row.resource} to delete${row.resource === 'events' ? ', as with a shorter --event-ttl' : ''}.`;
  return supported(`${signs.join('; ')}.`, nextStep, sign);
}

export function judgeHandling({ row, flags, range }: RowInCluster, volume: Judgement): Judgement {
  if (volume.verdict === 'ruled-out' && isBulk(row)) {
    return ruledOut('How the server goes through objects matters only when there are many.');
  }
  if (!isCollectionDelete(row)) {
    return unknown(
      'Nothing in the run shows where the server spent its own time.',
      'A CPU profile of kube-apiserver (*.pprof) from the same minutes would show it.',
    );
  }
  const flag = flagInForce(flags, 'delete-collection-workers', range?.from);
  if (!flag) {
    return unknown(
      'The run does not show how many objects the server deletes at a time.',
      'The first lines of kube-apiserver.log would give --delete-collection-workers.',
    );
  }
  const workers = Number(flag.value);
  const sign: Labelled = [flag.record, `The server deletes ${plural(workers, 'object')} at a time`];
  if (workers >= ENOUGH_WORKERS)
    return ruledOut(`The server already deletes with ${workers} workers.`, sign);
  const setting = `--delete-collection-workers is ${workers}`;
  if (volume.verdict !== 'supported') {
    const settle =
      'A scrape of /metrics would show whether there were enough objects for that to matter.';
    return unknown(`${setting}, which matters only for large collections.`, settle, sign);
  }
  return supported(
    `${setting}, and each object costs three round trips to etcd in turn.`,
    `Raise --delete-collection-workers on kube-apiserver from ${workers} to ${ENOUGH_WORKERS}.`,
    sign,
  );
}

/** The namespace controller's repeats of a delete that succeeded, if in most namespaces they were about as slow. */
function slowEmptyDeletes(calls: readonly DetailedCall[]): DetailedCall[] {
  const byNamespace = groupBy(calls, ({ namespace }) => namespace);
  const repeats = [...byNamespace.values()].flatMap((all) => {
    // Other callers may select by label, and leave the rest.
    const own = all.filter(isByNamespaceController);
    const first = own.filter(({ code }) => code === 200).sort((a, b) => a.to - b.to)[0];
    if (!first) return [];
    return own.find(({ from, seconds }) => from >= first.to && seconds >= first.seconds / 2) ?? [];
  });
  return repeats.length > byNamespace.size / 2 ? repeats : [];
}

function smallCallsKeptUp({ survey, range, slow }: SlowRow): boolean {
  if (!survey || !range) return false;
  const small = survey.slow.filter(
    ({ labels, seconds, from, to }) =>
      !isBulk(labels) && seconds > 1 && to >= range.from && from <= range.to,
  );
  return small.length < slow.length;
}

function judgeSingleObject({ slow, survey }: SlowRow): Judgement {
  const bulk = survey?.slow.filter(({ labels, seconds }) => isBulk(labels) && seconds > 1) ?? [];
  const busy = new Stretches(bulk);
  const loaded = slow.some(
    ({ from, to }) => busy.has(from - 1) && busy.overlap({ from, to }) > to - from - 1,
  );
  if (slow.length > 0 && !loaded) {
    return ruledOut(
      'Each of these calls is for one object, and no long list or delete ran around them.',
    );
  }
  return unknown(
    'Each of these calls is for one object, so volume could slow them only by loading the server or etcd.',
    slow.length > 0
      ? 'A scrape of etcd’s /metrics would show whether the long lists or deletes of those minutes loaded it.'
      : 'kube-apiserver.log, or an audit log, would show what else ran at the time.',
  );
}
