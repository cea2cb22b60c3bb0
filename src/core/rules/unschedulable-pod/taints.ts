import type { ApiRequest, ClusterObject, ObjectBody } from '../../cluster';
import { findChange } from '../../cluster/health';
import { cite } from '../../model/cite';
import { listAt, stringAt, valueAt } from '../../model/collections';
import { parseInstant } from '../../model/time';
import { triggeredBy } from '../shared/trouble-fault';
import type { Explanation, Pending } from './explanation';
import { CONTROL_PLANE_TAINT } from './reasons';

/** The cluster sets these itself, after a node's conditions. */
const AUTOMATIC = /^node\.(?:cloudprovider\.)?kubernetes\.io\//;
const CORDON = 'node.kubernetes.io/unschedulable';
/** A change that lands just after the pod was made still keeps it out. */
const SLACK_MS = 2000;

export function untoleratedTaints(node: ObjectBody | undefined, podSpec: unknown): string[] {
  const tolerations = listAt(podSpec, 'tolerations');
  const tolerates = (taint: unknown) => (toleration: unknown) =>
    ['key', 'effect', ...(stringAt(toleration, 'operator') === 'Exists' ? [] : ['value'])].every(
      (field) =>
        (field !== 'value' && !stringAt(toleration, field)) ||
        stringAt(toleration, field) === stringAt(taint, field),
    );
  return listAt(node, 'spec', 'taints')
    .filter(
      (taint) =>
        stringAt(taint, 'effect') !== 'PreferNoSchedule' && !tolerations.some(tolerates(taint)),
    )
    .map((taint) => stringAt(taint, 'key') ?? '');
}

/** Since 1.34 the scheduler no longer names the taint, and then the nodes must. */
export async function explainTaint(pending: Pending, named: string | null): Promise<Explanation> {
  const { pod, spec, since, cluster, store } = pending;
  const nodes = await cluster.list('Node');
  const found: { node: ClusterObject; key: string }[] = [];
  for (const node of nodes) {
    const body = (
      (since !== null && (await node.snapshot(since + SLACK_MS))) ||
      (await node.snapshot())
    )?.body;
    const keys = untoleratedTaints(body, spec).filter((key) => !CONTROL_PLANE_TAINT.test(key));
    found.push(...keys.filter((key) => !named || key === named).map((key) => ({ node, key })));
  }
  const key = named ?? (found.find((each) => !AUTOMATIC.test(each.key)) ?? found[0])?.key ?? null;
  const facts = { taint: key };
  if (key !== null && AUTOMATIC.test(key)) {
    const why = `the nodes are tainted ${key.replace(AUTOMATIC, '')}`;
    const unwell =
      found.length > 0 ? found.map(({ node }) => node) : await cluster.suspects('Node');
    return { why, facts, dependsOn: unwell, next: 'Mend the nodes: kubectl describe nodes.' };
  }

  const bearers = found.filter((each) => each.key === key).map(({ node }) => node);
  const explanation: Explanation = {
    why: key
      ? `it does not tolerate the taint ${key}`
      : 'every node has a taint that it does not tolerate',
    more: bearers.length > 0 ? `${bearers[0]!.name} has that taint.` : undefined,
    next: `Remove the taint when it is done with, or give the pod a toleration for it.`,
    facts,
    dependsOn: key ? [] : await cluster.suspects('Node'),
    hints:
      key && !CONTROL_PLANE_TAINT.test(key)
        ? [{ kind: 'literal', text: key, message: `This taint kept ${pod.name} off the nodes` }]
        : [],
  };
  if (key !== null && CONTROL_PLANE_TAINT.test(key)) return explanation;
  const hasTaint = (body: ObjectBody): boolean => untoleratedTaints(body, spec).includes(key ?? '');
  const changes: { node: ClusterObject; change: ApiRequest }[] = [];
  for (const node of bearers.length > 0 ? bearers : nodes) {
    const change = await findChange(
      node,
      hasTaint,
      (since ?? Infinity) + SLACK_MS,
      store,
      'kubectl-taint',
    );
    if (change) changes.push({ node, change });
  }
  // The last node to be tainted is the one that shut the pod out.
  const last = changes.sort((a, b) => a.change.time - b.change.time).at(-1);
  if (last) {
    const { node, change } = last;
    const did = `tainted ${node.name}${key ? ` with ${key}` : ''}`;
    return {
      ...explanation,
      more: `${change.user} ${did}.`,
      triggers: [{ ...triggeredBy(change, did, node), word: 'taint' }],
    };
  }
  return { ...explanation, triggers: key ? [{ did: `set the taint ${key}`, word: key }] : [] };
}

export async function explainCordon({ since, cluster, store }: Pending): Promise<Explanation> {
  const explanation = {
    why: 'the nodes are cordoned',
    next: 'Uncordon the node when the work on it is done: kubectl uncordon.',
  };
  const isCordoned = (body: ObjectBody): boolean => valueAt(body, 'spec', 'unschedulable') === true;
  const time = (since ?? Infinity) + SLACK_MS;
  for (const node of await cluster.list('Node')) {
    const events = (await node.events()).filter(({ reason }) => reason === 'NodeNotSchedulable');
    const seen = (await node.snapshots()).findLast(({ body }) => isCordoned(body));
    if (!seen && events.length === 0) continue;
    const change = await findChange(node, isCordoned, time, store);
    const taint = listAt(seen?.body, 'spec', 'taints').find(
      (each) => stringAt(each, 'key') === CORDON,
    );
    const when = parseInstant(valueAt(taint, 'timeAdded'));
    const did = `cordoned ${node.name}`;
    return {
      ...explanation,
      why: `${node.name} is cordoned`,
      more: change ? `${change.user} ${did}.` : undefined,
      evidence: [cite(seen ?? events.at(-1)!, `${node.name} is cordoned`)],
      triggers: [
        change
          ? { ...triggeredBy(change, did, node), word: 'cordon' }
          : when === null
            ? { did, word: 'cordoned' }
            : { did, object: node, time: when },
      ],
    };
  }
  return explanation;
}
