import type { Cluster, Snapshot } from '../../cluster';
import { listAt, stringAt } from '../../model/collections';
import { type Condition, conditionsIn } from '../../model/health';
import type { Instant, Position } from '../../model/records';
import { parseInstant } from '../../model/time';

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

export async function readMachines(cluster: Cluster): Promise<MachineState[]> {
  const states: MachineState[] = [];
  for (const machine of await cluster.list('Machine')) {
    const { deleted } = await machine.life();
    // A run can dump a Machine more than once, and a dump has no time of its own.
    const snapshots = (await machine.snapshots()).filter(({ partial }) => !partial);
    const newest = snapshots.sort((a, b) => lastChange(a) - lastChange(b)).at(-1);
    if (newest && deleted === null && isControlPlane(newest))
      states.push(readState(machine.name, newest));
  }
  return states;
}

/** Those of these members whose Node or etcd pod was last seen not ready. */
export async function findUnready(cluster: Cluster, members: readonly string[]): Promise<string[]> {
  const unready: string[] = [];
  for (const member of members) {
    const objects = [...(await cluster.named(member)), ...(await cluster.named(`etcd-${member}`))];
    for (const object of objects.filter(({ kind }) => kind === 'Node' || kind === 'Pod')) {
      const last = (await object.snapshots()).at(-1);
      const ready = last && conditionsIn(last.body).find(({ type }) => type === 'Ready');
      if (ready && ready.status !== 'True') unready.push(member);
    }
  }
  return unready;
}

function isControlPlane({ body: { metadata } }: Snapshot): boolean {
  return (
    'cluster.x-k8s.io/control-plane' in (metadata.labels ?? {}) || !!controlPlaneName(metadata)
  );
}

function controlPlaneName({ ownerReferences }: Snapshot['body']['metadata']): string | undefined {
  return ownerReferences?.find(({ kind }) => kind === 'KubeadmControlPlane')?.name;
}

/** In the move between API versions, a Machine has two sets. */
function allConditions({ body }: Snapshot): Condition[] {
  const others = [['v1beta2'], ['deprecated', 'v1beta1']].flatMap((path) =>
    listAt(body.status, ...path, 'conditions'),
  );
  return [...conditionsIn(body), ...conditionsIn({ status: { conditions: others } })];
}

const since = (condition: Condition): Instant | null => parseInstant(condition.lastTransitionTime);

function lastChange(snapshot: Snapshot): Instant {
  return Math.max(0, ...allConditions(snapshot).map((condition) => since(condition) ?? 0));
}

function readState(name: string, snapshot: Snapshot): MachineState {
  const {
    file,
    line,
    body: { metadata, spec, status },
  } = snapshot;
  const conditions = allConditions(snapshot);
  const [listing, pod, check, owner] = [
    'EtcdMemberHealthy',
    'EtcdPodHealthy',
    'HealthCheckSucceeded',
    'OwnerRemediated',
  ].map((type) => conditions.find((condition) => condition.type === type));
  // EtcdMemberHealthy says only that the member is listed and has no alarm.
  const member = pod?.status === 'False' && listing?.status !== 'False' ? pod : listing;
  const waiting = owner?.status === 'False' && check?.status === 'False';
  return {
    file,
    line,
    name,
    namespace: metadata.namespace,
    cluster:
      stringAt(spec, 'clusterName') ?? metadata.labels?.['cluster.x-k8s.io/cluster-name'] ?? '',
    controlPlane: controlPlaneName(metadata),
    node: stringAt(status, 'nodeRef', 'name'),
    addresses: listAt(status, 'addresses').flatMap((each) => stringAt(each, 'address') ?? []),
    member: member && {
      healthy: member.status === 'True',
      since: since(member),
      message: member.message ?? '',
    },
    hasNoMember: /missing etcd member|n't have an etcd member/i.test(listing?.message ?? ''),
    doubtful: conditions.some(
      ({ type, status }) => WELLNESS.includes(type ?? '') && status !== 'True',
    ),
    created: parseInstant(metadata.creationTimestamp),
    candidate: waiting ? { reason: check.reason ?? 'unhealthy', since: since(owner) } : undefined,
    refusedForQuorum: waiting && /quorum/i.test(owner.message ?? ''),
    deleting: !!metadata.deletionTimestamp,
  };
}
