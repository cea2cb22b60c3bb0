import type { ClusterObject } from '../../cluster';
import { findPodSpec, findWorkload, lastWith } from '../../cluster/health';
import { cite } from '../../model/cite';
import { groupBy, listAt, sum, valueAt } from '../../model/collections';
import { isSystemNamespace } from '../../model/namespaces';
import { formatQuantity, parseQuantity } from '../../model/quantity';
import { describeSubject } from '../../model/subjects';
import type { Explanation, Pending } from './explanation';
import { findNeighbours } from './neighbours';
import { untoleratedTaints } from './taints';

const MAX_HOLDERS = 8;

interface Room {
  node: ClusterObject;
  allocatable: number;
  free: number;
  /** The largest first. */
  holders: { workload: ClusterObject; pod: ClusterObject; amount: number }[];
}

export async function explainResources(pending: Pending, resource: string): Promise<Explanation> {
  const name = resource === 'cpu' ? 'CPU' : resource;
  const format = (amount: number): string => formatQuantity(amount, resource);
  const why =
    resource === 'pods' ? 'the nodes hold as many pods as they may' : `too little ${name}`;
  const next = `Lower the pod's ${name} request, or free or add capacity. See who holds it: kubectl describe nodes.`;
  const asked =
    pending.spec === undefined && resource !== 'pods' ? 0 : requested(pending.spec, resource);
  if (asked === 0) return { why, next, facts: { resource } };
  const rooms = await measureRooms(pending, resource);
  const room = rooms.sort((a, b) => b.free - a.free)[0];
  const facts = { resource, requested: asked, free: null };
  if (!room) return { why, next, facts, more: `It asks for ${format(asked)}.` };
  if (rooms.every(({ allocatable }) => allocatable < asked)) {
    const most = Math.max(...rooms.map(({ allocatable }) => allocatable));
    const more = `It asks for ${format(asked)}, and the largest node has ${format(most)} in all.`;
    return { why, more, facts, next: `Lower the pod's ${name} request, or use larger nodes.` };
  }
  // The sums disagree with the scheduler, so the run does not hold every pod.
  if (room.free >= asked) return { why, next, facts, more: `It asks for ${format(asked)}.` };

  const own = await findWorkload(pending.pod);
  const [largest] = room.holders;
  const isInTheWay =
    largest &&
    largest.workload !== own &&
    !isSystemNamespace(largest.workload.namespace ?? '') &&
    room.free + largest.amount >= asked;
  const holds = largest
    ? ` ${describeSubject(largest.workload)} holds ${format(largest.amount)}.`
    : '';
  const seen =
    largest && (await largest.pod.snapshot(pending.since).then((s) => s ?? largest.pod.snapshot()));
  return {
    why,
    more: `It asks for ${format(asked)}; ${room.node.name} had ${format(Math.max(0, room.free))} free of ${format(room.allocatable)}${resource === 'cpu' && room.allocatable % 1 === 0 ? ' CPUs' : ''}.${holds}`,
    next: isInTheWay
      ? `Delete ${describeSubject(largest.workload)} when it is done with, or lower one of the two requests.`
      : next,
    facts: {
      ...facts,
      free: Math.max(0, room.free),
      holder: largest ? describeSubject(largest.pod) : null,
    },
    evidence: seen
      ? [cite(seen, `${describeSubject(largest.pod)} holds ${format(largest.amount)} of ${name}`)]
      : [],
    triggers: isInTheWay
      ? [
          {
            did: `left ${describeSubject(largest.workload)} holding ${format(largest.amount)} of ${name}`,
            object: largest.pod,
          },
        ]
      : [],
    sections: [
      {
        title: `Who holds ${name} on ${room.node.name}`,
        columns: ['Workload', 'Requests'],
        rows: room.holders
          .slice(0, MAX_HOLDERS)
          .map(({ workload, amount }) => ({ cells: [describeSubject(workload), format(amount)] })),
        note:
          room.holders.length > MAX_HOLDERS
            ? `And ${room.holders.length - MAX_HOLDERS} more.`
            : undefined,
      },
    ],
  };
}

/** What the scheduler charges a pod: its containers together, or its largest init container. */
function requested(spec: unknown, resource: string): number {
  if (resource === 'pods') return 1;
  const amounts = (key: string): number[] =>
    listAt(spec, key).map((container) => {
      const [request, limit] = ['requests', 'limits'].map((kind) =>
        valueAt(container, 'resources', kind, resource),
      );
      return parseQuantity(request ?? limit) ?? 0;
    });
  return Math.max(sum(amounts('containers')), ...amounts('initContainers'));
}

async function measureRooms(pending: Pending, resource: string): Promise<Room[]> {
  const { spec, since } = pending;
  const rooms: Room[] = [];
  for (const [node, neighbours] of await findNeighbours(pending)) {
    const body = (await lastWith(node, 'status', 'allocatable'))?.body;
    if (!body) continue;
    if (untoleratedTaints(((await node.snapshot(since)) ?? { body }).body, spec).length > 0)
      continue;
    const allocatable = parseQuantity(valueAt(body, 'status', 'allocatable', resource)) ?? 0;
    const shares: Room['holders'] = [];
    for (const other of neighbours) {
      const amount = requested(await findPodSpec(other), resource);
      if (amount > 0) shares.push({ workload: await findWorkload(other), pod: other, amount });
    }
    const holders = [...groupBy(shares, ({ workload }) => workload).values()]
      .map((replicas) => ({ ...replicas[0]!, amount: sum(replicas.map(({ amount }) => amount)) }))
      .sort((a, b) => b.amount - a.amount);
    rooms.push({
      node,
      allocatable,
      holders,
      free: allocatable - sum(holders.map(({ amount }) => amount)),
    });
  }
  return rooms;
}
