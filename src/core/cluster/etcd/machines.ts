import { listAt, stringAt, valueAt } from '../../model/collections';
import { readConditions } from '../../model/health';
import type { Instant, Position } from '../../model/records';
import { agree } from '../../model/subjects';
import { parseInstant } from '../../model/time';
import type { ClusterObjects, Snapshot } from '../cluster';
import { lastStampIn } from '../history/order';

/** A control plane Machine as it was dumped. */
export interface MachineState extends Position {
  name: string;
  namespace: string | undefined;
  cluster: string;
  controlPlane: string | undefined;
  /** Its etcd member has this name. */
  node: string | undefined;
  addresses: string[];
  member: { healthy: boolean; since: Instant | null; message: string } | undefined;
  hasNoMember: boolean;
  /** Its Node or its etcd pod is not known to be well, whatever its member's condition says. */
  doubtful: boolean;
  created: Instant | null;
  /** Why it failed its health check, if it waits for remediation. */
  candidate: { reason: string; since: Instant | null } | undefined;
  refusedForQuorum: boolean;
  deleting: boolean;
}

const WELLNESS = [
  'Ready',
  'InfrastructureReady',
  'EtcdPodHealthy',
  'NodeHealthy',
  'NodeReady',
  'HealthCheckSucceeded',
];

export async function readMachines(cluster: ClusterObjects): Promise<MachineState[]> {
  const states: MachineState[] = [];
  for (const machine of await cluster.list('Machine')) {
    // A run can dump a Machine more than once, and a dump has no time of its own.
    const newest = (await machine.snapshots())
      .filter(({ partial }) => !partial)
      .sort((a, b) => (lastStampIn(a.body) ?? 0) - (lastStampIn(b.body) ?? 0))
      .at(-1);
    if (newest && (await machine.life()).deleted === null)
      states.push(...readState(machine.name, newest));
  }
  return states;
}

/** Those of these members whose Node or etcd pod in the cluster `home` was last seen not ready. */
export async function findUnready(
  cluster: ClusterObjects,
  home: string,
  members: readonly string[],
): Promise<string[]> {
  const unready: string[] = [];
  for (const name of members) {
    const pods = await cluster.bearers('Pod', `etcd-${name}`);
    for (const object of [...(await cluster.bearers('Node', name)), ...pods]) {
      const ready = readConditions((await object.snapshot())?.body).find(
        ({ type }) => type === 'Ready',
      );
      if (ready && ready.status !== 'True' && agree(object.cluster, home)) unready.push(name);
    }
  }
  return unready;
}

/** None for a worker's Machine. */
function readState(name: string, { file, line, body }: Snapshot): MachineState[] {
  const { metadata, spec, status } = body;
  const { labels, ownerReferences, namespace } = metadata;
  const controlPlane = ownerReferences?.find(({ kind }) => kind === 'KubeadmControlPlane')?.name;
  if (!controlPlane && !('cluster.x-k8s.io/control-plane' in (labels ?? {}))) return [];
  // In the move between API versions, a Machine has two sets.
  const conditions = [
    status,
    valueAt(status, 'v1beta2'),
    valueAt(status, 'deprecated', 'v1beta1'),
  ].flatMap((set) => readConditions({ status: set }));
  const [listing, pod, check, owner] = [
    'EtcdMemberHealthy',
    'EtcdPodHealthy',
    'HealthCheckSucceeded',
    'OwnerRemediated',
  ].map((type) => conditions.find((condition) => condition.type === type));
  // EtcdMemberHealthy says only that the member is listed and has no alarm.
  const member = pod?.status === 'False' && listing?.status !== 'False' ? pod : listing;
  const waiting = owner?.status === 'False' && check?.status === 'False';
  const state: MachineState = {
    ...{ file, line, name, namespace, controlPlane },
    cluster: stringAt(spec, 'clusterName') ?? labels?.['cluster.x-k8s.io/cluster-name'] ?? '',
    node: stringAt(status, 'nodeRef', 'name'),
    addresses: listAt(status, 'addresses').flatMap((each) => stringAt(each, 'address') ?? []),
    member: member && {
      healthy: member.status === 'True',
      since: member.since,
      message: member.message,
    },
    hasNoMember: /missing etcd member|n't have an etcd member/i.test(listing?.message ?? ''),
    doubtful: conditions.some(({ type, status }) => WELLNESS.includes(type) && status !== 'True'),
    created: parseInstant(metadata.creationTimestamp),
    candidate: waiting ? { reason: check.reason || 'unhealthy', since: owner.since } : undefined,
    refusedForQuorum: waiting && /quorum/i.test(owner.message),
    deleting: !!metadata.deletionTimestamp,
  };
  return [state];
}
