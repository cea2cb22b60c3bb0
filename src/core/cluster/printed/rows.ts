import type { ConditionBody } from '../../model/health';
import { toIso } from '../../model/time';
import type { ObjectBody } from '../cluster';
import { given, type Moment, parsePairs, timeAgo } from './printout';

type Cells = Record<string, string | undefined>;
type Body = Partial<ObjectBody>;

/** Each kind's table, by titles that it alone has together. */
const HEADERS: [RegExp, string][] = [
  [/\|READY\|STATUS\|RESTARTS\|/, 'Pod'],
  [/\|STATUS\|ROLES\|/, 'Node'],
  [/\|DESIRED\|CURRENT\|READY\|UP-TO-DATE\|AVAILABLE\|NODE.SELECTOR\|/, 'DaemonSet'],
  [/\|NAME\|(?:READY|DESIRED\|CURRENT)\|UP-TO-DATE\|AVAILABLE\|AGE\|/, 'Deployment'],
  [/\|NAME\|DESIRED\|CURRENT\|READY\|AGE\|/, 'ReplicaSet'],
  [/\|COMPLETIONS\|DURATION\|/, 'Job'],
  [/\|SCHEDULE\|.*SUSPEND\|ACTIVE\|/, 'CronJob'],
  [/\|CLUSTER-IP\|EXTERNAL-IP\|/, 'Service'],
  [/\|NAME\|ENDPOINTS\|AGE\|/, 'Endpoints'],
  [/\|ADDRESSTYPE\|/, 'EndpointSlice'],
  [/\|STATUS\|VOLUME\|CAPACITY\|/, 'PersistentVolumeClaim'],
  [/\|RECLAIM POLICY\|STATUS\|CLAIM\|/, 'PersistentVolume'],
  [/\|NAME\|PROVISIONER\|/, 'StorageClass'],
  [/\|NAME\|TYPE\|DATA\|AGE\|/, 'Secret'],
  [/\|NAME\|DATA\|AGE\|/, 'ConfigMap'],
  [/\|NAME\|SECRETS\|AGE\|/, 'ServiceAccount'],
  [/\|ALLOWED DISRUPTIONS\|/, 'PodDisruptionBudget'],
  [/\|NAME\|SERVICE\|AVAILABLE\|AGE\|/, 'APIService'],
  [/\|VERSION\|AVAILABLE\|PROGRESSING\|DEGRADED\|/, 'ClusterOperator'],
  [/\|VERSION\|AVAILABLE\|PROGRESSING\|SINCE\|/, 'ClusterVersion'],
  [/\|CONFIG\|UPDATED\|UPDATING\|DEGRADED\|/, 'MachineConfigPool'],
  [/\|NODENAME\|PROVIDERID\|PHASE\||\|PHASE\|TYPE\|REGION\|ZONE\|/, 'Machine'],
];
const ENDED_BY_NODE =
  /^(?:Evicted|OutOf\w+|UnexpectedAdmissionError|NodeAffinity|DeadlineExceeded|Shutdown|NodeShutdown|Terminated|Preempting)$/;
const EXITED =
  /^(?:Error|OOMKilled|ContainerCannotRun|StartError|ContainerStatusUnknown|ExitCode:\d+|Signal:\d+)$/;
const TRUTH = /^(True|False|Unknown)(?: \((\w+)\))?$/;

export function kindByHeader(titles: string[]): string | undefined {
  const header = `|${titles.join('|')}|`;
  return HEADERS.find(([pattern]) => pattern.test(header))?.[1];
}

/** Custom kinds print these two headers as well. */
export function kindByRow({ NAME, READY, STATUS, AGE, ...others }: Cells): string | undefined {
  const isShort = Object.keys(others).every((title) =>
    /^(?:NAMESPACE|LABELS|CONTAINERS|IMAGES)$/.test(title),
  );
  if (!isShort || !NAME || !AGE) return undefined;
  if (!STATUS && /^\d+\/\d+$/.test(READY ?? '')) return 'StatefulSet';
  return !READY && !others.NAMESPACE && /^(?:Active|Terminating)$/.test(STATUS ?? '')
    ? 'Namespace'
    : undefined;
}

/** A row as the part of the API's body that it was printed from. */
export function rowBody(kind: string, cells: Cells, moment: Moment): Body {
  const body = (BODIES[kind] ?? anyKind)(cells, moment);
  const labels = parsePairs(given(cells.LABELS));
  return labels ? { ...body, metadata: { ...body.metadata, labels } } : body;
}

const BODIES: Record<string, (cells: Cells, moment: Moment) => Body> = {
  Pod: pod,
  Node: node,
  Deployment: workload,
  ReplicaSet: workload,
  ReplicationController: workload,
  StatefulSet: workload,
  DaemonSet: (cells) => ({
    status: {
      desiredNumberScheduled: Number(cells.DESIRED),
      currentNumberScheduled: Number(cells.CURRENT),
      numberReady: Number(cells.READY),
      updatedNumberScheduled: Number(cells['UP-TO-DATE']),
      numberAvailable: Number(cells.AVAILABLE),
    },
  }),
  Job: ({ COMPLETIONS = '', STATUS = '' }) => {
    const [succeeded, completions] = COMPLETIONS.split('/').map((each) => parseInt(each));
    const conditions = /^(?:Failed|Complete)$/.test(STATUS)
      ? [{ type: STATUS, status: 'True' }]
      : [];
    return { spec: { completions }, status: { succeeded, conditions } };
  },
  Service: (cells) => ({
    spec: {
      type: cells.TYPE,
      clusterIP: given(cells['CLUSTER-IP']),
      selector: parsePairs(given(cells.SELECTOR)),
      ports: Array.from(cells['PORT(S)']?.matchAll(/(\d+)(?::\d+)?\/(\w+)/g) ?? [], (match) => ({
        port: Number(match[1]),
        protocol: match[2],
      })),
    },
  }),
  Endpoints: ({ ENDPOINTS }) => ({ subsets: subsets(ENDPOINTS) }),
  PersistentVolumeClaim: ({ STATUS, VOLUME, STORAGECLASS }) => ({
    spec: { volumeName: given(VOLUME), storageClassName: given(STORAGECLASS) },
    status: { phase: STATUS },
  }),
  PersistentVolume: ({ STATUS, STORAGECLASS }) => ({
    spec: { storageClassName: given(STORAGECLASS) },
    status: { phase: STATUS },
  }),
  StorageClass: (cells) => ({
    provisioner: cells.PROVISIONER,
    volumeBindingMode: cells.VOLUMEBINDINGMODE,
  }),
  PodDisruptionBudget: (cells) => ({
    status: { disruptionsAllowed: Number(cells['ALLOWED DISRUPTIONS']) },
  }),
  APIService: (cells, moment) => {
    const [namespace, name] = cells.SERVICE?.split('/') ?? [];
    return { ...anyKind(cells, moment), spec: { service: name ? { namespace, name } : undefined } };
  },
};

export function subsets(endpoints: string | undefined): unknown[] {
  const addresses = given(endpoints)?.split(' ')[0]!.split(',');
  return addresses
    ? [{ addresses: addresses.map((each) => ({ ip: each.replace(/:\d+$/, '') })) }]
    : [];
}

/** When it began is not printed, so this is the latest that it can have been. */
export function beingDeleted({ time }: Moment): Body['metadata'] {
  return { deletionTimestamp: toIso(time) ?? 'unknown' };
}

function pod(cells: Cells, moment: Moment): Body {
  const { READY = '', STATUS = '', RESTARTS = '' } = cells;
  const [readyCount, total] = READY.split('/');
  const ready = readyCount === total && total !== '0';
  const [, restarts = '0', ago] = /^(\d+)(?: \((\w+) ago\))?/.exec(RESTARTS) ?? [];
  const restartCount = Number(restarts);
  const isInit = STATUS.startsWith('Init:');
  const reason = STATUS.replace(/^Init:/, '');
  const finishedAt = toIso(timeAgo(moment, ago));
  const state = containerState(reason);
  const container = state && {
    ...{ name: '', ready: ready && !isInit, restartCount, state },
    ...(finishedAt && { lastState: { terminated: { finishedAt } } }),
  };
  const phase = isInit ? 'Pending' : podPhase(reason, restartCount, !!state?.waiting);
  const isDone = phase === 'Succeeded' ? { reason: 'PodCompleted' } : {};
  const conditions: ConditionBody[] = [
    { type: 'Ready', status: ready ? 'True' : 'False', ...isDone },
  ];
  if (STATUS === 'Pending' && cells.NODE === '<none>')
    conditions.push({ type: 'PodScheduled', status: 'False' });
  return {
    metadata: STATUS === 'Terminating' ? beingDeleted(moment) : {},
    spec: given(cells.NODE) ? { nodeName: cells.NODE } : {},
    status: {
      phase,
      ...(ENDED_BY_NODE.test(STATUS) && { reason: STATUS }),
      ...(given(cells.IP) && { podIP: cells.IP }),
      conditions,
      ...(container && { [isInit ? 'initContainerStatuses' : 'containerStatuses']: [container] }),
      printed: { ready: READY, status: STATUS, restarts: restartCount },
    },
  };
}

function containerState(reason: string): Record<string, object> | undefined {
  if (/^(?:Pending|Unknown|SchedulingGated|Failed)$/.test(reason) || ENDED_BY_NODE.test(reason))
    return undefined;
  if (/^(?:Running|Terminating|NotReady|\d+\/\d+)$/.test(reason)) return { running: {} };
  if (/^(?:Completed|Succeeded)$/.test(reason))
    return { terminated: { reason: 'Completed', exitCode: 0 } };
  return EXITED.test(reason) ? { terminated: { reason } } : { waiting: { reason } };
}

function podPhase(reason: string, restarts: number, isWaiting: boolean): string {
  if (reason === 'Unknown' || reason === 'Failed') return reason;
  if (ENDED_BY_NODE.test(reason)) return 'Failed';
  // A Job's pod may finish at its second or third try. One that goes on restarting is not done.
  if (restarts > (reason === 'Completed' ? 2 : 0) || reason === 'CrashLoopBackOff')
    return 'Running';
  if (/^(?:Completed|Succeeded)$/.test(reason)) return 'Succeeded';
  if (EXITED.test(reason)) return 'Failed';
  return isWaiting || /^(?:Pending|SchedulingGated)$/.test(reason) ? 'Pending' : 'Running';
}

export function roleLabels(roles: string | undefined): Record<string, string> {
  const names = given(roles)?.split(',') ?? [];
  return Object.fromEntries(names.map((role) => [`node-role.kubernetes.io/${role}`, '']));
}

function node(cells: Cells): Body {
  const states = cells.STATUS?.split(',') ?? [];
  const status = states.includes('Ready')
    ? 'True'
    : states.includes('NotReady')
      ? 'False'
      : 'Unknown';
  const address = given(cells['INTERNAL-IP']);
  return {
    metadata: { labels: roleLabels(cells.ROLES) },
    spec: { unschedulable: states.includes('SchedulingDisabled') },
    status: {
      conditions: [{ type: 'Ready', status }],
      ...(address && { addresses: [{ type: 'InternalIP', address }] }),
      nodeInfo: { kubeletVersion: cells.VERSION },
    },
  };
}

function workload(cells: Cells): Body {
  const [ready, wanted = cells.DESIRED] = (cells.READY ?? cells.AVAILABLE ?? '').split('/');
  const count = (text: string | undefined): number | undefined => (text ? Number(text) : undefined);
  return {
    spec: { replicas: count(wanted) },
    status: {
      replicas: count(cells.CURRENT),
      readyReplicas: count(ready),
      updatedReplicas: count(cells['UP-TO-DATE']),
      availableReplicas: count(cells.AVAILABLE),
    },
  };
}

/** A column of `True` and `False` is a condition. */
function anyKind(cells: Cells, moment: Moment): Body {
  const phase = [cells.PHASE, cells.STATE, cells.STATUS].find(
    (each) => /^[A-Za-z]+$/.test(each ?? '') && !TRUTH.test(each!),
  );
  const message = cells.MESSAGE ?? (cells.STATUS?.includes(' ') ? cells.STATUS : undefined);
  const conditions = Object.entries(cells).flatMap(([title, value]): ConditionBody[] => {
    const [, status, reason = given(cells.REASON)] = TRUTH.exec(value ?? '') ?? [];
    const type = title
      .toLowerCase()
      .replace(/(?:^|[ _-])(\w)/g, (_, first: string) => first.toUpperCase());
    const since = toIso(timeAgo(moment, cells.SINCE));
    return status
      ? [{ type, status, reason, message: given(message), lastTransitionTime: since ?? undefined }]
      : [];
  });
  const nodeName = given(cells.NODENAME ?? cells.NODE);
  return {
    status: {
      phase,
      conditions,
      nodeRef: nodeName && cells.PHASE ? { name: nodeName } : undefined,
    },
  };
}
