import type { ClusterObject } from '../../cluster';
import { stringAt } from '../../model/collections';
import { STAMP_MS } from '../../model/time';
import type { Pending } from './explanation';

/** This needs every pod's body, which a very large cluster makes too slow. */
const MAX_PODS = 5000;

/** Each node, and the pods that held a place on it when the pending one was turned away. */
export async function findNeighbours({
  pod,
  since,
  cluster,
}: Pending): Promise<Map<ClusterObject, ClusterObject[]>> {
  const neighbours = new Map<ClusterObject, ClusterObject[]>();
  if ((await cluster.list('Pod')).length > MAX_PODS) return neighbours;
  for (const node of await cluster.list('Node')) {
    const holders: ClusterObject[] = [];
    for (const other of await cluster.podsOn(node)) {
      if (other !== pod && (await heldItsPlace(other, since))) holders.push(other);
    }
    neighbours.set(node, holders);
  }
  return neighbours;
}

async function heldItsPlace(pod: ClusterObject, time: number | null): Promise<boolean> {
  const { created, deleted } = await pod.life();
  const snapshot = (await pod.snapshot(time)) ?? (await pod.snapshot());
  const phase = stringAt(snapshot?.body, 'status', 'phase');
  if (phase === 'Succeeded' || phase === 'Failed') return false;
  if (time === null) return deleted === null;
  return (created ?? 0) <= time + STAMP_MS && (deleted ?? Infinity) > time + STAMP_MS;
}
