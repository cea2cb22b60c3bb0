import type { ApiRequest, Cluster, ClusterObject, RequestFilter } from '../../cluster';
import { readInBatches } from '../../cluster/audit/audit-log';
import { listComplaints } from '../../cluster/health';
import { WORKLOAD_KINDS } from '../../cluster/identity/kinds';
import { entryFor, groupBy, pickEvenly } from '../../model/collections';
import type { FullRecord, Instant, Position } from '../../model/records';
import { parseServiceAccount } from '../../model/service-accounts';
import { subjectKey, type Subject } from '../../model/subjects';
import { withoutReprints } from '../../store/repeats/lines';
import type { Store } from '../../store/store';
import type { RuleContext } from '../rule';
import { parseInvalid, parseRefusal, rbacRefusal, REFUSAL_PHRASES, type Refusal } from './refusals';

/** One place where the run tells of a refusal. */
export interface Sighting extends Position {
  refusal: Refusal;
  message: string;
  first: Instant | null;
  last: Instant | null;
  count: number;
  /** Of an audit record: whether it was no controller that made the request. */
  isClients?: boolean;
  namespace: string | null;
  /** What a controller could not make or change. */
  target?: Subject;
  /** The workload whose controller was refused, or the pod whose program was. */
  sufferer: Subject | null;
}

const NAMED_WORKLOAD = new RegExp(
  String.raw`\b(${WORKLOAD_KINDS.join('|')}) "?([a-z\d-]+)/([a-z\d.-]+)`,
);
/** Start-up, shut-down and the node authoriser refuse these as a matter of course. */
const ROUTINE_USER = /^system:(?:node:|bootstrap:|anonymous$|kube-|apiserver$)/;
const KUBE_CONTROLLER =
  /^system:serviceaccount:kube-system:.*-controller$|^system:kube-controller-manager$/;

export async function findSightings({
  cluster,
  store,
  seeksCauses,
}: RuleContext): Promise<Sighting[]> {
  const all = [
    ...(await inStatuses(cluster)),
    // A workload that is refused its pods is a fault by itself. Any other refusal is only a cause.
    ...(await inAudit(cluster, seeksCauses ? {} : { resource: 'pods', verb: 'create' })),
    ...(await inLogs(store)),
  ];
  return all.filter(({ refusal }) => refusal.cause !== 'rbac' || !ROUTINE_USER.test(refusal.name));
}

async function inStatuses(cluster: Cluster): Promise<Sighting[]> {
  const objects: ClusterObject[] = [];
  for (const kind of WORKLOAD_KINDS) objects.push(...(await cluster.suspects(kind)));
  const sightings: Sighting[] = [];
  for (const object of objects) {
    for (const complaint of await listComplaints(object)) {
      const refusal = parseRefusal(complaint.message);
      if (refusal)
        sightings.push({ ...complaint, refusal, namespace: object.namespace, sufferer: object });
    }
  }
  return sightings;
}

async function inAudit(cluster: Cluster, filter: RequestFilter): Promise<Sighting[]> {
  const refused = (await cluster.requests({ ...filter, codes: [400, 403, 422, 500] })).filter(
    ({ user, code, verb }) =>
      !ROUTINE_USER.test(user) && (code === 403 || !/^(?:get|list|watch)$/.test(verb)),
  );
  const groups = groupBy(refused, (r) =>
    [r.user, r.verb, r.resource, r.namespace, r.code].join('\0'),
  );
  const sightings: Sighting[] = [];
  // The reason may change along the way, as when the namespace is deleted at last.
  const picks = Array.from(groups.values(), (requests) => ({
    requests,
    read: pickEvenly(requests, 12),
  }));
  const answers = await cluster.answers(picks.flatMap(({ read }) => read));
  for (const { requests, read } of picks) {
    for (const request of read) {
      const { message, pod } = answers.get(request.id)!;
      const refusal =
        message === null
          ? inferRefusal(request)
          : (parseRefusal(message) ?? (request.byController ? parseInvalid(message) : null));
      if (!refusal) continue;
      const { file, line, time, user, target } = request;
      const { namespace, cluster: home } = target;
      const isForPods =
        request.resource === 'pods' &&
        request.verb === 'create' &&
        KUBE_CONTROLLER.test(user) &&
        namespace !== null;
      const owner = /^pods "(.+)-\w*" is forbidden/.exec(message ?? '')?.[1];
      const named =
        isForPods && owner
          ? (await cluster.named(owner)).find(
              (each) => each.namespace === namespace && WORKLOAD_KINDS.includes(each.kind),
            )
          : null;
      const account = parseServiceAccount(user);
      const program =
        pod && account && refusal.cause === 'rbac' && !isForPods
          ? { kind: 'Pod', namespace: account.namespace, name: pod, cluster: home }
          : null;
      const sufferer =
        named ??
        program ??
        (isForPods ? { kind: 'Namespace', namespace: null, name: namespace, cluster: home } : null);
      const count = requests.length / read.length;
      sightings.push({
        file,
        line,
        refusal,
        message: message ?? '',
        first: time,
        last: time,
        count,
        namespace,
        sufferer,
        isClients: !request.byController,
        target: request.byController && target.name && !isForPods ? target : undefined,
      });
    }
  }
  return sightings;
}

/** Older servers audit no message. Admission never sees a read, so only authorisation can have refused one. */
function inferRefusal({ code, verb, user, resource, target }: ApiRequest): Refusal | null {
  if (code !== 403 || !/^(?:get|list|watch)$/.test(verb)) return null;
  return { ...rbacRefusal(user, { verb, resource, namespace: target.namespace }), words: '' };
}

/** A log repeats a few refusals many times over, so of each the first and the last are kept. */
async function inLogs(store: Store): Promise<Sighting[]> {
  const ids = await store.selectInFileOrder({
    source: ['log', 'journal'],
    phrases: REFUSAL_PHRASES,
  });
  const kept = new Map<string, Sighting[]>();
  for await (const records of readInBatches(store, ids)) {
    for (const sighting of withoutReprints(records).flatMap(readLine)) {
      const { file, refusal, sufferer } = sighting;
      const ends = entryFor(
        kept,
        [file, refusal.pattern.source, sufferer && subjectKey(sufferer)].join(),
        () => [],
      );
      if (ends.length === 2) ends[0]!.count++;
      ends[Math.min(ends.length, 1)] = sighting;
    }
  }
  return [...kept.values()].flat();
}

function readLine({ file, line, time, message, pod, namespace: own }: FullRecord): Sighting[] {
  const refusal = parseRefusal(message);
  if (!refusal) return [];
  const [, kind, namespace = null, name] = NAMED_WORKLOAD.exec(message.slice(0, 1000)) ?? [];
  const isOwnAccount = parseServiceAccount(refusal.name)?.namespace === own;
  const program = pod && own && isOwnAccount ? { kind: 'Pod', namespace: own, name: pod } : null;
  const sufferer = kind ? { kind, namespace, name: name! } : program;
  return [{ file, line, refusal, message, first: time, last: time, count: 1, namespace, sufferer }];
}
