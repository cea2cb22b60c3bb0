import { isSystemNamespace } from '../model/namespaces';
import type { ClusterObjects, ClusterObject } from './cluster';
import { workloadName } from './identity/generated-names';

export const CONTROL_PLANE_PARTS = ['kube-controller-manager', 'kube-scheduler'];

/** The part of the control plane that a pod runs, if any. */
export function controlPlanePart({ name, namespace }: ClusterObject): string | undefined {
  if (!isSystemNamespace(namespace ?? 'kube-system')) return undefined;
  return CONTROL_PLANE_PARTS.find((part) => name.includes(`${part}-`));
}

/** Its node owns it. A printout gives no owner, but the kubelet puts the node in its name. */
export async function isStaticPod(pod: ClusterObject): Promise<boolean> {
  const [owner] = await pod.owners();
  return owner ? owner.kind === 'Node' : !!pod.node && pod.name.endsWith(`-${pod.node}`);
}

/** Whether these pods are all that run their part, so that no other takes over. */
export async function haveNoStandIn(
  down: ClusterObject[],
  cluster: ClusterObjects,
): Promise<boolean> {
  const pod = down[0]!;
  return (await cluster.list('Pod', pod.namespace ?? undefined))
    .filter((other) => other.cluster === pod.cluster && workloadName(other) === workloadName(pod))
    .every((peer) => down.some(({ name }) => name === peer.name));
}
