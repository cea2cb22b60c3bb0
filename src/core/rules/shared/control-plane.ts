import type { ClusterObject, ClusterObjects } from '../../cluster';
import type { Fault, Symptom } from '../../model/faults';
import { isSystemNamespace } from '../../model/namespaces';
import type { TimeRange } from '../../model/records';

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

/** What clients see while a part is down. It is known to have done nothing during `idle`. */
export async function outageEffects(
  part: string,
  idle: TimeRange | null,
  cluster: ClusterObjects,
): Promise<Pick<Fault, 'symptoms' | 'affects'>> {
  const { serves, symptoms } = PARTS[part]!;
  const affects: ClusterObject[] = [];
  for (const kind of idle ? serves : []) {
    for (const object of await cluster.list(kind)) {
      if (isSystemNamespace(object.namespace ?? '')) continue;
      const { created } = await object.life();
      if (created !== null && created >= idle!.from && created <= idle!.to) affects.push(object);
    }
  }
  return { symptoms, affects };
}
