import type { Fault, Symptom } from '../model/faults';
import { isSystemNamespace } from '../model/namespaces';
import type { TimeRange } from '../model/records';
import type { ClusterObjects, ClusterObject } from './cluster';
import { workloadName } from './identity/generated-names';

/** `serves` are the kinds whose new objects go nowhere without it. */
const PARTS: Record<string, { symptoms: Symptom[]; serves: string[] }> = {
  'kube-controller-manager': {
    symptoms: [
      {
        patterns: [
          /serviceaccounts? \\?"default\\?" not found|default service ?account|service ?account \S{0,70}\bdefault\b|configmaps? \\?"kube-root-ca\.crt\\?" not found/i,
        ],
        shows: 'a namespace without what the controller manager puts in each',
        seenBy: 'anyone',
      },
      {
        seenBy: 'wait',
        meanwhile: 'no pods, service accounts or endpoints are made, and nothing is cleaned up',
      },
    ],
    serves: ['Deployment', 'StatefulSet', 'DaemonSet', 'Job'],
  },
  'kube-scheduler': {
    symptoms: [
      {
        seenBy: 'wait',
        meanwhile: 'no pod is given a node',
        waitsFor: /pod|deploy|replica|statefulset|daemonset|\bjobs?\b|pending|running|rollout/i,
      },
    ],
    serves: ['Pod'],
  },
};
export const CONTROL_PLANE_PARTS = Object.keys(PARTS);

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

/** What clients see while a part is down. It is known to have done nothing during `idle`. */
export async function outageEffects(
  part: string,
  home: string,
  idle: TimeRange | null,
  cluster: ClusterObjects,
): Promise<Pick<Fault, 'symptoms' | 'affects'>> {
  const { serves, symptoms } = PARTS[part]!;
  const affects: ClusterObject[] = [];
  for (const kind of idle ? serves : []) {
    for (const object of await cluster.list(kind)) {
      if (object.cluster !== home || isSystemNamespace(object.namespace ?? '')) continue;
      const { created } = await object.life();
      if (created !== null && created >= idle!.from && created <= idle!.to) affects.push(object);
    }
  }
  return { symptoms, affects };
}
