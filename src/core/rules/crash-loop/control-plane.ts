import type { Cluster } from '../../cluster';
import { workloadName } from '../../cluster/workload-name';
import { isSystemNamespace } from '../../model/namespaces';
import type { Fault } from '../../model/faults';
import type { Loop } from './loops';

type Effects = Pick<Fault, 'symptoms' | 'stalls'>;

const EFFECTS: Record<string, Effects> = {
  'kube-controller-manager': {
    symptoms: [
      {
        patterns: [
          /serviceaccounts? \\?"default\\?" not found|default service ?account|service ?account \S{0,70}\bdefault\b|configmaps? \\?"kube-root-ca\.crt\\?" not found/i,
        ],
        shows: 'a namespace without what the controller manager puts in each',
        seenBy: 'anyone',
      },
    ],
    stalls: { what: 'no pods, service accounts or endpoints are made, and nothing is cleaned up' },
  },
  'kube-scheduler': {
    stalls: {
      what: 'no pod is given a node',
      waitsFor: /pod|deploy|replica|statefulset|daemonset|\bjobs?\b|pending|running|rollout/i,
    },
  },
};

/** What every client sees while a part of the control plane is down with no other to take over. */
export async function controlPlaneEffects(loops: Loop[], cluster: Cluster): Promise<Effects> {
  const { pod, name } = loops[0]!;
  const part = Object.keys(EFFECTS).find(
    (each) => pod.name.includes(`${each}-`) && (name ?? each) === each,
  );
  if (!part || !isSystemNamespace(pod.namespace ?? 'kube-system')) return {};
  const peers = (await cluster.list('Pod', pod.namespace ?? undefined)).filter(
    (other) => other.cluster === pod.cluster && workloadName(other) === workloadName(pod),
  );
  const isDown = (peer: string): boolean => loops.some((loop) => loop.pod.name === peer);
  return peers.every((peer) => isDown(peer.name)) ? EFFECTS[part]! : {};
}
