import { isBulk, isCollectionDelete } from '../../../cluster/api-calls';
import { Families, isAboutResource, scrapedSeries } from '../../../cluster/measurements';
import { cite } from '../../../model/cite';
import { groupBy } from '../../../model/collections';
import type { Evidence } from '../../../model/findings';
import { Stretches } from '../../../model/stretches';
import { formatCount, formatSeconds } from '../../../model/text';
import type { Store } from '../../../store/store';
import { isNamespaceController } from '../clean-up';
import type { DetailedCall, SlowRow } from '../slow-row';
import { flagInForce, type ControlPlane } from './control-plane';
import { ruledOut, supported, unknown, type Judgement } from './judgement';

const MANY_OBJECTS = { deleted: 1000, listed: 10_000 };
const FEW_OBJECTS = 200;
/** The number of workers that the scalability jobs run with. */
const ENOUGH_WORKERS = 16;

export function judgeVolume(store: Store, slowRow: SlowRow, etcd: Judgement): Judgement {
  const { row, slow, cleanUp, durations, others } = slowRow;
  if (!isBulk(row)) return judgeSingleObject(slowRow);
  const deleting = isCollectionDelete(row);
  const objects = objectCount(store, slowRow);
  if (objects && objects.complete && objects.count < FEW_OBJECTS) {
    return ruledOut(`${objects.at.label}, too few to take this long.`, [objects.at]);
  }
  const [empty] = deleting ? slowEmptyDeletes(slow) : [];
  if (empty) {
    const reason = `Deleting ${row.resource} again from a namespace that had just been emptied took ${formatSeconds(empty.seconds)}`;
    return ruledOut(`${reason}, so the time does not follow their number.`, [
      cite(empty.record, reason),
    ]);
  }
  const many = (objects?.count ?? 0) >= MANY_OBJECTS[deleting ? 'deleted' : 'listed'];
  const alone =
    etcd.verdict !== 'supported' && (others?.over.every(isBulk) ?? onlyBulkWasTraced(slowRow));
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
  const signs = [`Only ${deleting ? 'deletes' : 'lists'} of whole collections were slow`];
  if (cleanUp)
    signs.push(`the namespace controller made them, removing ${row.resource} one by one`);
  if (many) signs.push(objects!.at.label.replace(/^The/, 'the'));
  const fastest = durations?.[0];
  if (fastest !== undefined && fastest * 10 < (slow[0]?.seconds ?? 0)) {
    signs.push(`the same call took as little as ${formatSeconds(fastest)} elsewhere`);
  }
  const slowest = slow[0];
  const evidence = many ? [objects!.at] : slowest ? [cite(slowest.record, signs[1]!)] : [];
  const nextStep = !deleting
    ? `Have the callers page their lists, or watch ${row.resource} instead.`
    : cleanUp?.earlier
      ? `Let the ${cleanUp.loadTest ?? 'earlier'} test’s namespaces finish deleting before this test starts to measure.`
      : `Leave fewer ${row.resource} to delete${row.resource === 'events' ? ', as with a shorter --event-ttl' : ''}.`;
  return supported(`${signs.join('; ')}.`, nextStep, evidence);
}

export function judgeHandling(slowRow: SlowRow, plane: ControlPlane, volume: Judgement): Judgement {
  if (volume.verdict === 'ruled-out' && isBulk(slowRow.row)) {
    return ruledOut('How the server goes through objects matters only when there are many.');
  }
  if (!isCollectionDelete(slowRow.row)) {
    return unknown(
      'Nothing in the run shows where the server spent its own time.',
      'A CPU profile of kube-apiserver (*.pprof) from the same minutes would show it.',
    );
  }
  const flag = flagInForce(plane, 'delete-collection-workers', slowRow.range);
  if (!flag) {
    return unknown(
      'The run does not show how many objects the server deletes at a time.',
      'The first lines of kube-apiserver.log would give --delete-collection-workers.',
    );
  }
  const workers = Number(flag.value);
  const evidence = [
    cite(flag.record, `The server deletes ${workers} object${workers === 1 ? '' : 's'} at a time`),
  ];
  if (workers >= ENOUGH_WORKERS) {
    return ruledOut(`The server already deletes with ${workers} workers.`, evidence);
  }
  const setting = `--delete-collection-workers is ${workers}`;
  if (volume.verdict !== 'supported') {
    const settle =
      'A scrape of /metrics would show whether there were enough objects for that to matter.';
    return unknown(`${setting}, which matters only for large collections.`, settle, evidence);
  }
  return supported(
    `${setting}, and each object costs three round trips to etcd in turn.`,
    `Raise --delete-collection-workers on kube-apiserver from ${workers} to ${ENOUGH_WORKERS}.`,
    evidence,
  );
}

/** The namespace controller's repeats of a delete that succeeded, if in most namespaces they were about as slow. */
function slowEmptyDeletes(calls: readonly DetailedCall[]): DetailedCall[] {
  const byNamespace = groupBy(calls, ({ namespace }) => namespace);
  const repeats = [...byNamespace.values()].flatMap((all) => {
    // Other callers may select by label, and leave the rest.
    const own = all.filter(({ caller }) => isNamespaceController(caller));
    const first = own.filter(({ code }) => code === 200).sort((a, b) => a.to - b.to)[0];
    return (
      (first &&
        own.find(({ from, seconds }) => from >= first.to && seconds >= first.seconds / 2)) ??
      []
    );
  });
  return repeats.length > byNamespace.size / 2 ? repeats : [];
}

function onlyBulkWasTraced({ survey, range, slow }: SlowRow): boolean {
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

/** A scrape after a clean-up counts nothing stored, but it does count the deletes. */
function objectCount(
  store: Store,
  { row }: SlowRow,
): { count: number; complete: boolean; at: Evidence } | null {
  const largest = (
    families: readonly string[],
    operation?: string,
  ): ReturnType<typeof scrapedSeries>[number] | undefined =>
    scrapedSeries(store, families)
      .filter(
        ({ data }) => isAboutResource(data, row.resource) && data.labels.operation === operation,
      )
      .sort((a, b) => b.data.count - a.data.count)[0];
  const stored = largest(Families.storedObjects);
  const deleted = largest(Families.etcdRequests, 'delete');
  const series = (deleted?.data.count ?? 0) > (stored?.data.count ?? 0) ? deleted : stored;
  if (!series) return null;
  const { file, line, data } = series;
  const label = `The server ${series === deleted ? 'deleted' : 'stored'} ${formatCount(data.count)} ${row.resource}`;
  return { count: data.count, complete: !!stored && !!deleted, at: { file, line, label } };
}
