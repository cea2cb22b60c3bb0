import { listAt, numberAt, stringAt, stringsAt, valueAt } from '../model/collections';
import { type ConditionBody, isBadCondition, isUnwell, readConditions } from '../model/health';
import { podColumns } from './pod-columns';

type Columns = Record<string, string | undefined>;

const ROLE_LABEL = 'node-role.kubernetes.io/';

const BY_KIND: Record<string, (body: unknown) => Columns> = {
  Pod(body) {
    const { ready, status, restarts } = podColumns(body);
    const seen = valueAt(body, 'status')
      ? { READY: ready, STATUS: status, RESTARTS: String(restarts) }
      : {};
    return { ...seen, NODE: stringAt(body, 'spec', 'nodeName') };
  },
  Node: (body) => ({
    STATUS: nodeStatus(body),
    ROLES: nodeRoles(body).join(),
    VERSION: nodeVersion(body),
  }),
  Deployment: replicas,
  ReplicaSet: replicas,
  ReplicationController: replicas,
  StatefulSet: replicas,
  DaemonSet: (body) => ({
    READY: share(body, 'numberReady', numberAt(body, 'status', 'desiredNumberScheduled')),
  }),
  Job: (body) => ({
    STATUS: readConditions(body).findLast(({ status }) => status === 'True')?.type,
    COMPLETIONS: share(body, 'succeeded', numberAt(body, 'spec', 'completions') ?? 1),
  }),
  Service: (body) => ({
    TYPE: stringAt(body, 'spec', 'type'),
    'CLUSTER-IP': stringAt(body, 'spec', 'clusterIP'),
  }),
  PersistentVolumeClaim: (body) => ({
    STATUS: stringAt(body, 'status', 'phase'),
    VOLUME: stringAt(body, 'spec', 'volumeName'),
    STORAGECLASS: stringAt(body, 'spec', 'storageClassName'),
  }),
  Secret: (body) => ({ TYPE: stringAt(body, 'type'), DATA: keyCount(body) }),
  CertificateSigningRequest: (body) => ({
    STATUS: signingStatus(body),
    REQUESTOR: stringAt(body, 'spec', 'username'),
  }),
  ConfigMap: (body) => ({ DATA: keyCount(body) }),
};

/** What `kubectl get` would print of a body, less its name and age. */
export function columnsFor(kind: string, body: unknown): Record<string, string> {
  const columns = Object.hasOwn(BY_KIND, kind) ? BY_KIND[kind]!(body) : anyKind(body);
  return Object.fromEntries(Object.entries(columns).map(([title, value]) => [title, value ?? '']));
}

function anyKind(body: unknown): Columns {
  const shown = readConditions(body).filter(({ type }) =>
    /^(?:Ready|Available|Progressing|Degraded)$/.test(type),
  );
  return {
    STATUS: stringAt(body, 'status', 'phase'),
    ...Object.fromEntries(shown.map(({ type, status }) => [type.toUpperCase(), status])),
  };
}

function replicas(body: unknown): Columns {
  return { READY: share(body, 'readyReplicas', numberAt(body, 'spec', 'replicas')) };
}

function share(body: unknown, key: string, total: number | undefined): string | undefined {
  return total === undefined ? undefined : `${numberAt(body, 'status', key) ?? 0}/${total}`;
}

function keyCount(body: unknown): string {
  return String(Object.keys(stringsAt(body, 'data')).length);
}

function signingStatus(body: unknown): string {
  const types = readConditions(body).map(({ type }) => type);
  return ['Failed', 'Denied', 'Approved'].find((type) => types.includes(type)) ?? 'Pending';
}

/** Whether to tell a person that it is unwell. A taint alone is how many nodes are meant to be. */
export function looksUnwell(
  kind: string,
  { body, partial }: { body: unknown; partial: boolean },
): boolean {
  if (kind === 'Node')
    return readConditions(body).some(isBadCondition) || !!valueAt(body, 'spec', 'unschedulable');
  if (kind === 'CertificateSigningRequest') return !partial && signingStatus(body) !== 'Approved';
  return isUnwell(body);
}

export function nodeStatus(body: unknown): string {
  const ready = readConditions(body).find(({ type }) => type === 'Ready');
  const status = ready ? (ready.status === 'True' ? 'Ready' : 'NotReady') : 'Unknown';
  return valueAt(body, 'spec', 'unschedulable') === true ? `${status},SchedulingDisabled` : status;
}

export function nodeRoles(body: unknown): string[] {
  const labels = Object.keys(stringsAt(body, 'metadata', 'labels'));
  return labels
    .flatMap((label) => (label.startsWith(ROLE_LABEL) ? label.slice(ROLE_LABEL.length) : []))
    .sort();
}

export function nodeVersion(body: unknown): string | undefined {
  return stringAt(body, 'status', 'nodeInfo', 'kubeletVersion');
}

/** `Ready=False (KubeletNotReady)`. */
export function describeCondition({ type, status, reason }: ConditionBody): string {
  return `${type}=${status}${reason ? ` (${reason})` : ''}`;
}

/** What is wrong with an unwell object, in a few words. */
export function describeProblem(kind: string, body: unknown): string {
  const { READY, STATUS, RESTARTS = '0' } = columnsFor(kind, body);
  const bad = readConditions(body).filter(isBadCondition);
  if (kind === 'Pod') {
    const unscheduled = bad.find(({ type }) => type === 'PodScheduled');
    const restarts = RESTARTS === '0' ? [] : `${RESTARTS} restart${RESTARTS === '1' ? '' : 's'}`;
    // A lost node's pods keep the last word of their kubelet, and only a condition tells.
    const readiness = /^(\d+)\/\1$/.test(READY ?? '')
      ? bad.slice(0, 1).map(describeCondition)
      : `${READY} ready`;
    return [
      STATUS,
      STATUS === 'Running' ? readiness : [],
      unscheduled ? 'not scheduled' : [],
      restarts,
    ]
      .flat()
      .join(', ');
  }
  const finalizers = listAt(body, 'metadata', 'finalizers').join(', ');
  const deleting = `being deleted${finalizers && `, held by ${finalizers}`}`;
  const words = [
    stringAt(body, 'metadata', 'deletionTimestamp') ? deleting : STATUS,
    READY?.includes('/') && `${READY} ready`,
    ...bad.slice(0, 2).map(describeCondition),
  ];
  return words.filter(Boolean).join(', ') || 'not ready';
}

/** `Running`, `1/3 ready`, `Degraded`. Null for a kind that tells of no state. */
export function describeState(kind: string, body: unknown): string | null {
  const { READY, STATUS } = columnsFor(kind, body);
  const isDeleting = stringAt(body, 'metadata', 'deletionTimestamp') !== undefined;
  if (kind === 'Pod') {
    const [ready, total] = READY?.split('/') ?? [];
    return STATUS === 'Running' && ready !== total ? `Running, ${READY} ready` : (STATUS ?? null);
  }
  if (isDeleting) return 'Terminating';
  const taints = listAt(body, 'spec', 'taints')
    .flatMap((taint) => stringAt(taint, 'key') ?? [])
    .filter((key) => !/^node(?:-role)?\.kubernetes\.io\//.test(key));
  if (STATUS) return taints.length > 0 ? `${STATUS}, tainted ${taints.join(', ')}` : STATUS;
  if (READY?.includes('/')) return `${READY} ready`;
  const conditions = readConditions(body);
  const bad = conditions.find(isBadCondition);
  if (bad) return `${bad.type}=${bad.status}`;
  return conditions.find(({ type }) => type === 'Ready' || type === 'Available')?.type ?? null;
}
