/** Why the scheduler passed over some nodes. */
export interface Obstacle {
  cause: string;
  /** The resource, the taint's key or the claim, where the message gives one. */
  detail: string | null;
}

/**
 * The scheduler tries its filters in the reverse of this order and reports each node's first
 * refusal, so the first that is reported belongs to the nodes that came closest.
 */
const FILTERS: [string, RegExp][] = [
  ['gated', /scheduling gates|SchedulingGated/],
  ['missing-claim', /persistentvolumeclaim "([^"]+)" (?:not found|is being deleted)/],
  [
    'unbound-claim',
    /unbound (?:immediate )?PersistentVolumeClaims|PersistentVolumeClaim is not bound|"VolumeBinding"|find available persistent volumes|did not have enough free storage/,
  ],
  ['pod-affinity', /pod (?:anti-)?affinity|pods anti-affinity|MatchInterPodAffinity/],
  ['spread', /topology spread constraints/],
  [
    'volume-place',
    /volume node affinity|PersistentVolume's node affinity|no available volume zone/,
  ],
  ['volume-limit', /exceed max volume count|no available disk|ReadWriteOncePod/],
  ['devices', /cannot allocate all claims|resourceclaim/i],
  ['resources', /Insufficient ([\w./-]*\w)|Too many (pods)/],
  ['ports', /free ports|PodFitsHostPorts/],
  [
    'selector',
    /node affinity\/selector|match node selector|MatchNodeSelector|requested (?:node name|hostname)|satisfy plugin\(s\) \[NodeAffinity/,
  ],
  ['cordon', /were unschedulable/],
  ['taint', /\btaints?\b|were not ready|had (?:disk|memory|pid) pressure/],
  ['no-nodes', /no nodes available to schedule/],
];
const TAINT = /taint \{([^:}]+)/g;

/** Control-plane nodes turn ordinary pods away by design. */
export const CONTROL_PLANE_TAINT =
  /^node-role\.kubernetes\.io\/(?:control-plane|master|infra|etcd)$|^CriticalAddonsOnly$/;

export function withoutPreemption(message: string): string {
  return message
    .replace(/\.? (?:no new claims to deallocate, )?preemption: [^]*$/, '')
    .replace(/\.$/, '');
}

export function parseObstacle(message: string): Obstacle {
  const text = withoutPreemption(message);
  const taints = Array.from(text.matchAll(TAINT), ([, key]) => key!);
  const taint = taints.find((key) => !CONTROL_PLANE_TAINT.test(key));
  for (const [cause, pattern] of FILTERS) {
    const match = pattern.exec(text);
    if (!match) continue;
    // A lost node is cordoned by no one, and a pod that may only run there matches no other.
    const isLostNode = cause === 'selector' && taint?.startsWith('node.kubernetes.io/');
    if (cause === 'taint' || isLostNode)
      return { cause: 'taint', detail: taint ?? taints[0] ?? null };
    return { cause, detail: match[1] ?? match[2] ?? null };
  }
  return { cause: 'other', detail: null };
}
