import { distance } from 'fastest-levenshtein';
import { type Cluster, type ClusterObject, openCluster } from '../../cluster';
import { builtInKind, kindKey } from '../../cluster/identity/kinds';
import { compareObjects, existedAt, findOverviews, stateAt } from '../../cluster/overview';
import { findPodLog } from '../../cluster/pod-logs';
import { listAt, stringAt } from '../../model/collections';
import { InputError } from '../../model/errors';
import type {
  ObjectReply,
  ObjectRequest,
  ObjectSummary,
  PodLog,
  PodLogRequest,
} from '../../model/objects';
import type { ColumnStore } from '../../store/column-store';
import { type AnalysedRun, lastOverviews } from './context';
import { describeObject } from './detail';
import { findingsNamedBy, summarise } from './summary';

export async function answerObject(
  request: ObjectRequest,
  run: AnalysedRun,
  signal?: AbortSignal,
): Promise<ObjectReply> {
  const { kind, name, at = null } = request;
  if (kind === undefined) {
    const overviews = (await (at === null ? lastOverviews(run) : findOverviews(run.cluster, at)))
      .filter(({ cluster }) => (request.cluster ?? cluster) === cluster)
      .map((overview) => ({
        ...overview,
        unwell: overview.unwell.filter(
          ({ namespace }) => (request.namespace ?? namespace) === namespace,
        ),
      }));
    return { objects: [], overviews, findings: [] };
  }
  const objects: ObjectSummary[] = [];
  for (const object of await select(run.cluster, { ...request, kind })) {
    signal?.throwIfAborted();
    if (name === undefined && at !== null && !(await existedAt(object, at))) continue;
    const summary = await summarise(object, at, run);
    if (name !== undefined)
      summary.detail = await describeObject(object, await stateAt(object, at), run);
    objects.push(summary);
  }
  return { objects, overviews: [], findings: findingsNamedBy(objects, run) };
}

export async function answerPodLog(request: PodLogRequest, store: ColumnStore): Promise<PodLog> {
  const { name, namespace = null, container, offset, limit } = request;
  const pod = { kind: 'Pod', namespace, name, cluster: request.cluster, uid: request.uid };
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
