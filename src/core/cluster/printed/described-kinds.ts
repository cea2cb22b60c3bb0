import type { ConditionBody } from '../../model/health';
import type { ObjectBody } from '../cluster';
import { describedPod, podSpec } from './described-pod';
import { type Entry, parseTime } from './outline';
import { given, type Moment, parsePairs } from './printout';
import { beingDeleted, roleLabels, subsets } from './rows';

type Body = Partial<ObjectBody>;

/** `describe` does not print a built-in kind, so its keys have to tell. */
const KINDS: [kind: string, keys: string[], read: (top: Entry, moment: Moment) => Body][] = [
  ['Node', ['Roles'], node],
  ['Node', ['Taints'], node],
  ['Pod', ['Containers'], describedPod],
  ['Pod', ['Node', 'Status'], describedPod],
  ['Deployment', ['StrategyType'], workload],
  ['DaemonSet', ['Desired Number of Nodes Scheduled'], daemonSet],
  ['CronJob', ['Schedule'], workload],
  ['Job', ['Pods Statuses'], job],
  ['StatefulSet', ['Update Strategy', 'Replicas'], workload],
  ['ReplicaSet', ['Pods Status', 'Replicas'], workload],
  ['PersistentVolume', ['Claim', 'Reclaim Policy'], storage],
  ['PersistentVolumeClaim', ['StorageClass', 'Status'], storage],
  ['Service', ['Selector', 'Type'], service],
  ['PodDisruptionBudget', ['Selector', 'Status'], budget],
];

export function describedObject(top: Entry, moment: Moment): { kind: string; body: Body } | null {
  const kind = top.get('Kind');
  if (kind) return { kind, body: anyKind(top) };
  const known = KINDS.find(([, keys]) => top.has(...keys));
  if (known) return { kind: known[0], body: known[2](top, moment) };
  const phase = top.get('Status') ?? '';
  if (top.has('Namespace') || !/^(?:Active|Terminating)$/.test(phase)) return null;
  const metadata = phase === 'Terminating' ? beingDeleted(moment) : {};
  return { kind: 'Namespace', body: { metadata, status: { phase, conditions: conditions(top) } } };
}

function conditions(top: Entry): ConditionBody[] {
  return top.table('Conditions').map(({ cells }) => ({
    type: cells.Type,
    status: cells.Status,
    reason: given(cells.Reason),
    message: given(cells.Message),
    lastTransitionTime: parseTime(cells.LastTransitionTime),
  }));
}

function node(top: Entry): Body {
  const taints = top.lines('Taints').map((text) => {
    const [, key, value, effect] = /^([^=:]*)(?:=([^:]*))?:?(.*)$/.exec(text)!;
    return { key, value, effect };
  });
  const system = top.child('System Info');
  return {
    metadata: { labels: { ...roleLabels(top.get('Roles')), ...top.pairs('Labels') } },
    spec: {
      taints,
      unschedulable: top.get('Unschedulable') === 'true',
      providerID: top.get('ProviderID'),
    },
    status: {
      conditions: conditions(top),
      addresses: top
        .child('Addresses')
        ?.children.map(({ key, value }) => ({ type: key, address: value })),
      capacity: top.values('Capacity'),
      allocatable: top.values('Allocatable'),
      nodeInfo: {
        kubeletVersion: system?.get('Kubelet Version'),
        osImage: system?.get('OS Image'),
        architecture: system?.get('Architecture'),
        bootID: system?.get('Boot ID'),
        containerRuntimeVersion: system?.get('Container Runtime Version'),
      },
    },
  };
}

/** `3 desired | 2 updated`, `1 Running / 0 Waiting`. */
function counted(top: Entry, key: string, word: string): number | undefined {
  const count = new RegExp(`(\\d+) ${word}`).exec(top.get(key) ?? '')?.[1];
  return count === undefined ? undefined : Number(count);
}

function template(top: Entry): object {
  const pod = top.child('Pod Template');
  return {
    selector: { matchLabels: parsePairs(top.get('Selector')) },
    template: pod && { metadata: { labels: pod.pairs('Labels') }, spec: podSpec(pod) },
  };
}

function workload(top: Entry): Body {
  const replicas = (word: string): number | undefined => counted(top, 'Replicas', word);
  return {
    spec: { replicas: replicas('desired'), ...template(top) },
    status: {
      replicas: replicas('total') ?? replicas('current'),
      updatedReplicas: replicas('updated'),
      // A running pod need not be ready, but `describe` tells no more.
      readyReplicas: replicas('available') ?? counted(top, 'Pods Status', 'Running'),
      availableReplicas: replicas('available'),
      unavailableReplicas: replicas('unavailable'),
      conditions: conditions(top),
    },
  };
}

function daemonSet(top: Entry): Body {
  const available = Number(top.get('Number of Nodes Scheduled with Available Pods'));
  const desiredNumberScheduled = Number(top.get('Desired Number of Nodes Scheduled'));
  return {
    spec: template(top),
    status: { desiredNumberScheduled, numberReady: available, numberAvailable: available },
  };
}

function job(top: Entry): Body {
  const pods = (word: string): number | undefined => counted(top, 'Pods Statuses', word);
  const limit = top.get('Backoff Limit');
  return {
    spec: { backoffLimit: limit === undefined ? undefined : Number(limit), ...template(top) },
    status: {
      active: pods('(?:Active|Running)'),
      succeeded: pods('Succeeded'),
      failed: pods('Failed'),
    },
  };
}

function storage(top: Entry, moment: Moment): Body {
  const phase = top.get('Status') ?? '';
  const isEnding = phase.startsWith('Terminating');
  const finalizers = top.get('Finalizers')?.match(/[^\s[\]]+/g) ?? undefined;
  return {
    metadata: { finalizers, ...(isEnding && beingDeleted(moment)) },
    spec: { storageClassName: top.get('StorageClass'), volumeName: top.get('Volume') },
    status: { phase: isEnding ? undefined : phase, conditions: conditions(top) },
  };
}

function service(top: Entry): Body {
  const ports = top.children.filter(({ key }) => key === 'Port');
  return {
    spec: {
      type: top.get('Type'),
      clusterIP: top.get('IP'),
      selector: parsePairs(top.get('Selector')),
      ports: ports.map(({ value }) => ({ port: Number(/(\d+)\/\w+$/.exec(value)?.[1]) })),
    },
  };
}

/** A Service's description also shows its Endpoints. */
export function describedEndpoints(top: Entry): Body | null {
  return top.has('Selector', 'Endpoints') ? { subsets: subsets(top.get('Endpoints')) } : null;
}

function budget(top: Entry): Body {
  const status = top.values('Status') ?? {};
  return {
    spec: { selector: { matchLabels: parsePairs(top.get('Selector')) } },
    status: {
      disruptionsAllowed: Number(status['Allowed disruptions']),
      currentHealthy: Number(status.Current),
      desiredHealthy: Number(status.Desired),
    },
  };
}

/** Other kinds are printed field by field, with `lastTransitionTime` as `Last Transition Time`. */
function anyKind(top: Entry): Body {
  const [metadata, spec, status] = ['Metadata', 'Spec', 'Status'].map((key) => top.child(key));
  return {
    apiVersion: top.get('API Version'),
    metadata: (metadata && fields(metadata.children, 0)) ?? {},
    spec: spec && fields(spec.children, 0),
    status: status && fields(status.children, 0),
  };
}

const LISTS_OF_FIELDS = ['Conditions', 'Owner References'];
const MAX_DEPTH = 20;

function fields(entries: Entry[], depth: number): Record<string, unknown> {
  const named = entries.filter(({ key }) => key && key !== 'Managed Fields' && depth < MAX_DEPTH);
  return Object.fromEntries(
    named.map((entry) => [camelCase(entry.key), fieldValue(entry, depth + 1)]),
  );
}

function fieldValue({ key, value, children }: Entry, depth: number): unknown {
  if (value !== '' || children.length === 0)
    return /^\d{1,15}$/.test(value) ? Number(value) : value;
  if (children.every((child) => !child.key)) return children.map(({ text }) => text.trim());
  if (!LISTS_OF_FIELDS.includes(key)) return fields(children, depth);
  // Nothing marks where an element ends, but each one's keys are in order.
  const elements: Entry[][] = [];
  for (const child of children.filter((each) => each.key)) {
    const last = elements.at(-1);
    if (last && child.key.toLowerCase() > last.at(-1)!.key.toLowerCase()) last.push(child);
    else elements.push([child]);
  }
  return elements.map((element) => fields(element, depth));
}

function camelCase(key: string): string {
  const [first = '', ...rest] = key.split(' ');
  return first.toLowerCase() + rest.join('');
}
