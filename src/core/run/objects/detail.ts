import type { ClusterObject, Snapshot } from '../../cluster';
import { containerHistories } from '../../cluster/containers';
import { findConditionChanges, findRevisions } from '../../cluster/history/revisions';
import { oncePerRun, type OpenRun } from '../../cluster/once';
import { findPodLog } from '../../cluster/pod-logs';
import { listAt, stringAt, uniqueBy } from '../../model/collections';
import type { Finding } from '../../model/findings';
import type { ContainerExit, ObjectDetail, RelatedObject, Revision } from '../../model/objects';
import type { Subject } from '../../model/subjects';
import { collectTests } from '../../tests';
import { Footprints } from '../../tests/footprint';
import { concludeJob } from '../../tests/jobs';

/** The cached analysis keeps no test's output, which footprints need. */
const readFootprints = oncePerRun(async ({ store, cluster, job }: OpenRun) => {
  const { tests } = await concludeJob(store, job, await collectTests(store));
  return new Footprints(tests, cluster);
});

export async function describeObject(
  object: ClusterObject,
  state: Snapshot | null,
  findings: readonly Finding[],
  run: OpenRun,
): Promise<ObjectDetail> {
  const footprints = await readFootprints(run);
  const history = await findRevisions(object);
  const revisions: Revision[] = [];
  for (const { request, ...revision } of history.revisions) {
    const author =
      request && !request.byController ? await footprints.author(object, request.time) : null;
    revisions.push({ ...revision, test: author?.test.name ?? null });
  }
  const maker = (await footprints.maker(object))?.test;
  const isPod = object.kind === 'Pod';
  const logs = isPod ? await findPodLog(object, run.store, run.cluster) : [];
  return {
    revisions,
    foldedRevisions: history.folded,
    events: (await object.events()).map(
      ({ first, last, reason, message, warning, count, estimated, file, line }) => ({
        ...{ time: first ?? last, reason, message, warning, count, last, estimated, file, line },
      }),
    ),
    conditions: await findConditionChanges(object),
    exits: isPod ? await findExits(object, run) : [],
    related: await findRelated(object, findings, run),
    madeBy: maker ? { test: maker.name, file: maker.file, line: maker.line } : null,
    logs: [...new Set(logs.map(({ file }) => file))],
    state: (state?.body ?? null) as ObjectDetail['state'],
    stateFrom: state && {
      time: state.time,
      partial: state.partial,
      file: state.file,
      line: state.line,
    },
  };
}

async function findExits(pod: ClusterObject, run: OpenRun): Promise<ContainerExit[]> {
  return (await containerHistories(pod, run)).flatMap(({ name, exits }) =>
    exits.map(({ time, termination, evidence: { file, line } }) => ({
      ...{
        time,
        container: name,
        code: termination?.code ?? null,
        reason: termination?.reason ?? null,
      },
      ...{ file, line },
    })),
  );
}

async function findRelated(
  object: ClusterObject,
  findings: readonly Finding[],
  { cluster }: OpenRun,
): Promise<RelatedObject[]> {
  const pods = object.kind === 'Node' ? await cluster.podsOn(object) : [];
  const marked = (relation: string, subjects: readonly Subject[]): [string, Subject][] =>
    subjects.map((subject) => [relation, subject]);
  const relations = [
    ...marked('owner', await object.owners()),
    ...marked('runs', pods),
    ...marked('owns', object.kind === 'Pod' ? [] : await object.owned()),
    ...(await object.needs()).map(({ kind, target }): [string, Subject] => [kind, target]),
    ...marked(
      'same finding',
      findings.flatMap(({ subjects }) => subjects),
    ),
  ];
  const related: RelatedObject[] = [];
  for (const [relation, subject] of relations) {
    const found = await cluster.find(subject);
    const isObject = found || relation !== 'same finding';
    if (found === object || !isObject) continue;
    const { kind, namespace, name, cluster: home } = found ?? subject;
    const note = found?.kind === 'Pod' ? requested((await found.snapshot())?.body) : null;
    related.push({
      relation,
      kind,
      namespace,
      name,
      ...(home && { cluster: home }),
      onRecord: !!found,
      note,
    });
  }
  return uniqueBy(related, ({ kind, namespace, name }) => `${kind} ${namespace} ${name}`);
}

/** `requests cpu 500m, memory 1Gi`. */
function requested(pod: unknown): string | null {
  const containers = listAt(pod, 'spec', 'containers');
  const amounts = ['cpu', 'memory'].flatMap((resource) => {
    const each = containers.flatMap(
      (container) => stringAt(container, 'resources', 'requests', resource) ?? [],
    );
    return each.length > 0 ? `${resource} ${each.join(' + ')}` : [];
  });
  return amounts.length > 0 ? `requests ${amounts.join(', ')}` : null;
}
