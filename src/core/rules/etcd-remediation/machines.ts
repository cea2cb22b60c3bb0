import { machineDocuments, type Condition, type Machine } from '../../formats/documents';
import { groupBy, valueAt } from '../../model/collections';
import type { RunDocument } from '../../model/files';
import type { Instant, Position } from '../../model/records';
import { parseInstant } from '../../model/time';
import type { Store } from '../../store/store';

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
  changed: Instant;
}

const WELLNESS = ['EtcdPodHealthy', 'NodeHealthy', 'NodeReady', 'HealthCheckSucceeded'];

export function readMachines(store: Store): MachineState[] {
  const states = store.documents(machineDocuments).filter(isControlPlane).map(readState);
  // A run can dump a Machine more than once.
  return [...groupBy(states, (state) => `${state.namespace}/${state.name}`).values()].map((dumps) =>
    dumps.reduce((a, b) => (b.changed > a.changed ? b : a)),
  );
}

function isControlPlane({ data: { metadata } }: RunDocument<Machine>): boolean {
  return (
    'cluster.x-k8s.io/control-plane' in metadata.labels ||
    metadata.ownerReferences.some((owner) => owner.kind === 'KubeadmControlPlane')
  );
}

function readState({ file, line, data }: RunDocument<Machine>): MachineState {
  const { metadata, spec, status } = data;
  const conditions = [
    status.conditions,
    valueAt(status, 'v1beta2', 'conditions'),
    valueAt(status, 'deprecated', 'v1beta1', 'conditions'),
  ].flatMap((list) => (Array.isArray(list) ? (list as Condition[]) : []));
  const [listing, pod, check, owner] = [
    'EtcdMemberHealthy',
    'EtcdPodHealthy',
    'HealthCheckSucceeded',
    'OwnerRemediated',
  ].map((type) => conditions.find((condition) => condition.type === type));
  const since = (condition: Condition): Instant | null =>
    parseInstant(condition.lastTransitionTime);
  // EtcdMemberHealthy says only that the member is listed and has no alarm.
  const member = pod?.status === 'False' && listing?.status !== 'False' ? pod : listing;
  const waiting = owner?.status === 'False' && check?.status === 'False';
  return {
    file,
    line,
    name: metadata.name,
    namespace: metadata.namespace,
    cluster: spec.clusterName ?? metadata.labels['cluster.x-k8s.io/cluster-name'] ?? '',
    controlPlane: metadata.ownerReferences.find(({ kind }) => kind === 'KubeadmControlPlane')?.name,
    node: status.nodeRef?.name,
    addresses: (status.addresses ?? []).flatMap(({ address }) => address ?? []),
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
    deleting: metadata.deletionTimestamp !== undefined,
    changed: Math.max(0, ...conditions.map((condition) => since(condition) ?? 0)),
  };
}
