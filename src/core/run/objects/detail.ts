import type { ClusterObject, Snapshot } from '../../cluster';
import { findConditionChanges, findRevisions } from '../../cluster/history/revisions';
import { findPodLog } from '../../cluster/pod-logs';
import { listAt, stringAt, uniqueBy } from '../../model/collections';
import type {
  ContainerExit,
  ObjectDetail,
  ObjectTrace,
  RelatedObject,
  Revision,
} from '../../model/objects';
import type { Subject } from '../../model/subjects';
import { readTests } from '../read-tests';
import { type AnalysedRun, findingsByObject, toAddress } from './context';
import { objectsInFinding } from './links';

type Link = [relation: string, named: Subject, found: ClusterObject | null];

export async function describeObject(
  object: ClusterObject,
  state: Snapshot | null,
  run: AnalysedRun,
): Promise<ObjectDetail> {
  const maker = (await (await readTests(run)).footprints.maker(object))?.test;
  const logs = object.kind === 'Pod' ? await findPodLog(object, run.store, run.cluster) : [];
  return {
    ...(await traceObject(object, run)),
    related: await findRelated(object, run),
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

export async function traceObject(object: ClusterObject, run: AnalysedRun): Promise<ObjectTrace> {
  const { footprints } = await readTests(run);
  const maker = (await footprints.maker(object))?.test;
  const history = await findRevisions(object);
  const revisions: Revision[] = [];
  for (const { request, ...revision } of history.revisions) {
    // A controller acts for a test only on what that test made.
    const test = request?.byController
      ? maker && footprints.runningAt(request.time).find((running) => running === maker)
      : request && (await footprints.author(object, request.time))?.test;
    revisions.push({ ...revision, test: test?.name ?? null });
  }
  return {
    revisions,
    foldedRevisions: history.folded,
    events: (await object.events()).map(
      ({ first, last, reason, message, warning, count, estimated, file, line }) => ({
        ...{ time: first ?? last, reason, message, warning, count, last, estimated, file, line },
      }),
    ),
    conditions: await findConditionChanges(object),
    exits: object.kind === 'Pod' ? await findExits(object, run) : [],
  };
}

async function findExits(pod: ClusterObject, run: AnalysedRun): Promise<ContainerExit[]> {
  return (await run.cluster.containers(pod)).flatMap(({ name, exits }) =>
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

async function findRelated(object: ClusterObject, run: AnalysedRun): Promise<RelatedObject[]> {
  const { cluster } = run;
  const companions: ClusterObject[] = [];
  for (const finding of (await findingsByObject(run)).get(object) ?? []) {
    companions.push(...(await objectsInFinding(finding, run)));
  }
  const pods = object.kind === 'Node' ? await cluster.podsOn(object) : [];
  const marked = (relation: string, objects: readonly ClusterObject[]): Link[] =>
    objects.map((found) => [relation, found, found]);
  const { created } = await object.life();
  const needs: Link[] = [];
  for (const { kind, target } of await object.needs()) {
    needs.push([kind, target, await cluster.find(target, created)]);
  }
  const relations = [
    // A static pod's owner is its node, and is looked for under that name.
    ...needs.filter(([relation]) => relation === 'node'),
    ...marked('owner', await object.owners()),
    ...marked('runs', pods),
    ...marked('owns', object.kind === 'Pod' ? [] : await object.owned()),
    ...needs,
    ...marked('same finding', companions),
  ];
  const related: RelatedObject[] = [];
  for (const [relation, subject, found] of relations) {
    if (found === object) continue;
    const note = found?.kind === 'Pod' ? requested((await found.snapshot())?.body) : null;
    const address = found ? await toAddress(found) : subject;
    related.push({ relation, ...address, onRecord: !!found, note });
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
