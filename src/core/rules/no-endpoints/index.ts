import { isDeepStrictEqual } from 'node:util';
import type { Cluster, ClusterObject, Snapshot } from '../../cluster';
import {
  findChange,
  findDeletion,
  findPodSpec,
  findScaleToZero,
  lastWith,
  selects,
  spanning,
} from '../../cluster/health';
import { WORKLOAD_KINDS } from '../../cluster/identity/kinds';
import { cite } from '../../model/cite';
import { listAt, stringAt, valueAt } from '../../model/collections';
import type { Fault } from '../../model/faults';
import { isSystemNamespace } from '../../model/namespaces';
import { describeSubject, type Subject } from '../../model/subjects';
import { escapeRegExp } from '../../model/text';
import type { Store } from '../../store/store';
import type { Rule, RuleContext } from '../rule';
import { triggeredBy } from '../shared/trouble-fault';

/** A ReplicaSet or a CronJob would stand in for the Deployment or the Job that is meant. */
const WORKLOADS = WORKLOAD_KINDS.filter((kind) => kind !== 'ReplicaSet' && kind !== 'CronJob');
const UNREACHABLE =
  /refused|no route|timed? ?out|unreachable|no endpoints|(?:can't|cannot|could not|couldn't|failed to) connect|\b50[23]\b/i;

type Why = Pick<Fault, 'explains' | 'dependsOn' | 'triggers'> & {
  why: string;
  state?: string;
  next?: string;
  /** Absent if it was so from the start, and null if the run does not say since when. */
  since?: number | null;
};

export const noEndpointsRule: Rule = {
  name: 'no-endpoints',
  onlyAsCause: true,
  async run(context) {
    const { cluster, toExamine } = context;
    const faults: Fault[] = [];
    for (const service of await cluster.list('Service')) {
      if (isSystemNamespace(service.namespace ?? '') && !toExamine.objects.includes(service))
        continue;
      const snapshot = await lastWith(service, 'spec', 'selector');
      const found = snapshot && (await diagnose(service, snapshot, context));
      if (found) faults.push(await describe(service, snapshot, found));
    }
    return faults;
  },
};

async function diagnose(
  service: ClusterObject,
  { body }: Snapshot,
  { cluster, store }: RuleContext,
): Promise<Why | null> {
  const selector = valueAt(body, 'spec', 'selector') as object;
  const wanted = Object.entries(selector ?? {})
    .map(([key, value]) => `${key}=${value}`)
    .join(',');
  if (!wanted) return null;
  const gone = (await service.life()).deleted ?? Infinity;
  const workload = await findSelected(service, selector, cluster);
  const deletion = workload && (await findDeletion(workload));
  if (deletion && deletion.time < gone - 10_000) {
    const did = `deleted ${describeSubject(workload)}`;
    const triggers = [triggeredBy(deletion, did, workload)];
    return {
      why: `its workload ${workload.name} was deleted`,
      since: deletion.time,
      triggers,
    };
  }
  const hasNone = (each: unknown): boolean => valueAt(each, 'spec', 'replicas') === 0;
  if (workload && hasNone((await lastWith(workload, 'spec', 'replicas'))?.body)) {
    const change = await findChange(workload, hasNone, Infinity, store);
    const did = `scaled ${describeSubject(workload)} to zero`;
    const triggers = change ? [triggeredBy(change, did, workload)] : [];
    return {
      why: `its workload ${workload.name} is scaled to zero`,
      since: change?.time ?? (await findScaleToZero(workload)),
      triggers,
    };
  }
  const pods = (await service.needs()).map(({ target }) => target);
  if (workload || pods.length > 0) {
    const unwell = new Set(
      (await cluster.suspects('Pod'))
        .filter((pod) => pod.namespace === service.namespace)
        .map(({ name }) => name),
    );
    if (!pods.every(({ name }) => unwell.has(name))) return findWrongPort(body, pods, cluster);
    return {
      why: 'none of its pods is ready',
      explains: 'vaguely',
      dependsOn: workload ? [workload, ...pods] : pods,
    };
  }
  // Only labels that are on record can be said not to match.
  const labels: string[] = [];
  for (const pod of await cluster.list('Pod', service.namespace ?? undefined)) {
    const known = (await lastWith(pod, 'metadata', 'labels'))?.body.metadata.labels;
    if (!known)
      return (await isSeenEmpty(service, cluster))
        ? { why: `its selector ${wanted} matches no ready pod` }
        : null;
    labels.push(
      ...Object.keys(selector).flatMap((key) => (known[key] ? `${key}=${known[key]}` : [])),
    );
  }
  if (labels.length === 0 && !(await isSeenEmpty(service, cluster))) return null;
  const near =
    labels.length > 0
      ? ` (the namespace's pods have ${[...new Set(labels)].slice(0, 3).join(', ')})`
      : '';
  return {
    why: `its selector ${wanted} matches no pod${near}`,
    ...(await findSelectorChange(service, selector, store)),
  };
}

/** A pod may listen on a port that it does not declare, so only a refusal bears this out. */
async function findWrongPort(
  service: unknown,
  pods: Subject[],
  cluster: Cluster,
): Promise<Why | null> {
  const pod = pods[0] && (await cluster.find(pods[0]));
  const ports = listAt(pod && (await findPodSpec(pod)), 'containers').flatMap((each) =>
    listAt(each, 'ports'),
  );
  const declared = ports.flatMap((port) =>
    [valueAt(port, 'containerPort'), valueAt(port, 'name') ?? []].flat(),
  );
  const targets = listAt(service, 'spec', 'ports').map(
    (port) => valueAt(port, 'targetPort') ?? valueAt(port, 'port'),
  );
  if (
    ports.length === 0 ||
    targets.length === 0 ||
    targets.some((target) => declared.includes(target))
  )
    return null;
  return {
    state: 'leads to the wrong port',
    why: `its targetPort is ${targets.join(', ')}, and its pods declare ${declared.join(', ')}`,
    next: 'Set targetPort to the port that the container listens on.',
    explains: 'by-symptom',
  };
}

async function findSelectorChange(
  service: ClusterObject,
  selector: object,
  store: Store,
): Promise<Omit<Why, 'why'>> {
  const hasIt = (body: unknown): boolean =>
    isDeepStrictEqual(valueAt(body, 'spec', 'selector'), selector);
  const change = await findChange(service, hasIt, Infinity, store);
  if (!change || change.verb === 'create') return {};
  const did = `changed the selector of ${describeSubject(service)}`;
  return { since: change.time, triggers: [triggeredBy(change, did, service)] };
}

async function findSelected(
  service: ClusterObject,
  selector: object,
  cluster: Cluster,
): Promise<ClusterObject | undefined> {
  let found: ClusterObject | undefined;
  for (const kind of WORKLOADS) {
    for (const workload of await cluster.list(kind, service.namespace ?? undefined)) {
      const template = await lastWith(workload, 'spec', 'template', 'metadata', 'labels');
      const labels = valueAt(template?.body, 'spec', 'template', 'metadata', 'labels');
      if (!(labels ? selects(selector, labels) : Object.values(selector).includes(workload.name)))
        continue;
      if (!found || (await workload.life()).deleted === null) found = workload;
    }
  }
  return found;
}

async function isSeenEmpty({ name, namespace }: ClusterObject, cluster: Cluster): Promise<boolean> {
  const lists = [
    ...(await cluster.list('Endpoints', namespace ?? undefined)).filter(
      (each) => each.name === name,
    ),
    ...(await cluster.list('EndpointSlice', namespace ?? undefined)).filter(
      (each) => each.name.replace(/-\w+$/, '') === name,
    ),
  ];
  const bodies = (await Promise.all(lists.map((list) => list.snapshots())))
    .flat()
    .map(({ body }) => body);
  return (
    bodies.length > 0 &&
    bodies.every((body) => listAt(body, 'subsets').length + listAt(body, 'endpoints').length === 0)
  );
}

async function describe(
  service: ClusterObject,
  snapshot: Snapshot,
  { why, since, state = 'has no ready endpoints', next, ...links }: Why,
): Promise<Fault> {
  const { created, deleted } = await service.life();
  const address = stringAt(snapshot.body, 'spec', 'clusterIP')?.replace('None', '');
  return {
    ...links,
    title: `${describeSubject(service)} ${state}`,
    summary: `${describeSubject(service)} ${state}: ${why}.`,
    identity: [service.name],
    facts: { namespace: service.namespace, service: service.name },
    evidence: [cite(snapshot, "The Service's selector")],
    nextSteps: [
      next ?? `Compare the selector with kubectl get pods -n ${service.namespace} --show-labels.`,
    ],
    subjects: [service],
    range:
      since === null
        ? null
        : spanning([
            since ?? created,
            snapshot.time && Math.max(snapshot.time, since ?? 0),
            deleted,
          ]),
    ending: deleted === null ? 'lasted' : 'removed',
    sharpStart: since !== undefined,
    commonplace: true,
    symptoms:
      address && links.explains !== 'vaguely'
        ? [
            {
              patterns: [new RegExp(`(?<![\\d.])${escapeRegExp(address)}(?!\\d)`), UNREACHABLE],
              shows: "that the Service's address does not answer",
              seenBy: 'anyone',
            },
          ]
        : [],
  };
}
