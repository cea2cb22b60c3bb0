import { distance } from 'fastest-levenshtein';
import { type Cluster, type ClusterObject, openCluster } from '../../cluster';
import { columnsFor } from '../../cluster/columns';
import { builtInKind, kindKey } from '../../cluster/identity/kinds';
import { compareObjects, existedAt, findOverviews, stateAt } from '../../cluster/overview';
import { findPodLog } from '../../cluster/pod-logs';
import { entryFor, listAt, stringAt } from '../../model/collections';
import { InputError } from '../../model/errors';
import type { Finding } from '../../model/findings';
import { isUnwell } from '../../model/health';
import type {
  ObjectReply,
  ObjectRequest,
  ObjectSummary,
  PodLog,
  PodLogRequest,
} from '../../model/objects';
import type { ColumnStore } from '../../store/column-store';
import type { Analysis } from '../analysis';
import { describeObject } from './detail';

export async function answerObject(
  request: ObjectRequest,
  store: ColumnStore,
  analysis: Analysis,
  signal?: AbortSignal,
): Promise<ObjectReply> {
  const cluster = openCluster(store);
  const { kind, name, at = null } = request;
  if (kind === undefined) {
    const overviews = (await findOverviews(cluster, at)).filter(
      (each) => (request.cluster ?? each.cluster) === each.cluster,
    );
    return { objects: [], overviews, findings: [] };
  }
  const findings = await findingsByObject(cluster, analysis.findings);
  const objects: ObjectSummary[] = [];
  const named = new Set<Finding>();
  for (const object of await select(cluster, { ...request, kind })) {
    signal?.throwIfAborted();
    if (name === undefined && at !== null && !(await existedAt(object, at))) continue;
    const state = await stateAt(object, at);
    const life = await object.life();
    const own = findings.get(object) ?? [];
    for (const finding of own) named.add(finding);
    objects.push({
      ...{ kind: object.kind, namespace: object.namespace, name: object.name },
      ...{ uid: object.uid ?? null, cluster: object.cluster, ...life },
      unwell: (at !== null || life.deleted === null) && isUnwell(state?.body),
      columns: state ? columnsFor(object.kind, state.body) : {},
      findings: own.map(({ id }) => id),
      ...(name !== undefined && {
        detail: await describeObject(object, state, own, { store, cluster, job: analysis.job }),
      }),
    });
  }
  return {
    objects,
    overviews: [],
    findings: Array.from(named, ({ id, severity, title, range }) => ({
      id,
      severity,
      title,
      time: range?.from ?? null,
    })),
  };
}

export async function answerPodLog(request: PodLogRequest, store: ColumnStore): Promise<PodLog> {
  const { name, namespace = null, container, offset, limit } = request;
  const pod = { kind: 'Pod', namespace, name, cluster: request.cluster };
  const parts = await findPodLog(pod, store, openCluster(store));
  const ids = parts.flatMap((part) =>
    (container ?? part.container) === part.container ? part.ids : [],
  );
  const homes = new Set(parts.flatMap((part) => store.row(part.ids[0]!).namespace ?? []));
  if (homes.size > 1)
    throw new InputError(
      `There is a pod ${name} in ${[...homes].join(' and ')}. Name its namespace.`,
    );
  const records = await store.read(ids.slice(offset, offset + limit));
  return {
    total: ids.length,
    lines: records.map(({ file, line, time, container = null, message }) => ({
      container,
      time,
      text: message,
      file,
      line,
    })),
  };
}

async function select(
  cluster: Cluster,
  request: ObjectRequest & { kind: string },
): Promise<ClusterObject[]> {
  const { namespace, name } = request;
  const kind = await knownKind(cluster, request.kind);
  const group = request.kind.split('.').slice(1).join('.');
  const candidates =
    name === undefined ? await cluster.list(kind) : await cluster.bearers(kind, name);
  return candidates
    .filter(
      (object) =>
        (namespace === undefined || (object.namespace ?? namespace) === namespace) &&
        (request.cluster ?? object.cluster) === object.cluster &&
        (!group || !object.group || object.group.startsWith(group) || group.endsWith(object.group)),
    )
    .sort(compareObjects);
}

/** A custom kind's short names are in its definition. */
async function knownKind(cluster: Cluster, spelling: string): Promise<string> {
  const kinds = await cluster.kinds();
  const plain = kindKey(spelling.split('.')[0]!);
  if (plain === kindKey('Event'))
    throw new InputError('Events are shown with their object. To list them, query source:event.');
  if (builtInKind(plain) || kinds.some((kind) => kindKey(kind) === plain)) return spelling;
  for (const definition of await cluster.list('CustomResourceDefinition')) {
    const names = (await definition.snapshot())?.body.spec;
    const kind = stringAt(names, 'names', 'kind');
    if (
      kind &&
      (kindKey(kind) === plain || listAt(names, 'names', 'shortNames').includes(spelling))
    )
      return kind;
  }
  const lower = spelling.toLowerCase();
  const nearest = kinds.find((kind) => distance(kind.toLowerCase(), lower) <= 2);
  const advice = nearest ? ` Did you mean ${nearest}?` : '';
  throw new InputError(`The run holds no kind "${spelling}".${advice}`);
}

/** A finding about a pod is also one about its Deployment. */
async function findingsByObject(
  cluster: Cluster,
  findings: readonly Finding[],
): Promise<Map<ClusterObject, Finding[]>> {
  const byObject = new Map<ClusterObject, Finding[]>();
  for (const finding of findings) {
    const objects = new Set<ClusterObject>();
    for (const subject of finding.subjects) {
      const object = await cluster.find(subject, finding.range?.from);
      if (!object) continue;
      objects.add(object);
      for (const owner of await object.owners()) if (owner.kind !== 'Node') objects.add(owner);
    }
    for (const object of objects) entryFor(byObject, object, () => []).push(finding);
  }
  return byObject;
}
