import { stringAt, valueAt } from '../../model/collections';
import { compact, listAt, numberAt, pick, stringsAt } from './data';
import type { ClusterObject, Container, ContainerStatus, ObjectMeta, Probe } from './object-types';
import type { Item } from './syntax';

/** What is kept of each kind's spec. The rest can hold bootstrap files, tokens and env values. */
const SPEC_KEYS: Record<ClusterObject['kind'], string[]> = {
  Pod: ['nodeName', 'restartPolicy'],
  Machine: ['clusterName', 'version', 'providerID'],
  KubeadmControlPlane: ['replicas', 'version'],
  Node: ['providerID', 'unschedulable'],
  Infrastructure: [],
  ClusterVersion: ['channel'],
};
export const OBJECT_KINDS = Object.keys(SPEC_KEYS);

const MAX_ANNOTATION_LENGTH = 256;
const PROBE_TIMING = ['initialDelaySeconds', 'periodSeconds', 'timeoutSeconds', 'failureThreshold'];

/** Null for a kind that no rule reads. */
export function toObject(data: unknown, item: Item): ClusterObject | null {
  const kind = stringAt(data, 'kind') ?? kindByShape(data);
  const name = stringAt(data, 'metadata', 'name');
  if (!name || !kind || !Object.hasOwn(SPEC_KEYS, kind)) return null;
  const spec = pick(valueAt(data, 'spec'), SPEC_KEYS[kind as ClusterObject['kind']]);
  const status: Record<string, unknown> = {
    ...objectAt(data, 'status'),
    conditions: listAt(data, 'status', 'conditions').filter(Boolean),
  };
  if (kind === 'Pod') {
    for (const key of ['containers', 'initContainers']) {
      spec[key] = listAt(data, 'spec', key).map(toContainer);
    }
    for (const key of ['containerStatuses', 'initContainerStatuses']) {
      status[key] = listAt(status, key).map((each) => toContainerStatus(each, key, item));
    }
  }
  const metadata = toMetadata(valueAt(data, 'metadata'), name);
  return {
    apiVersion: stringAt(data, 'apiVersion'),
    kind,
    metadata,
    spec,
    status,
  } as ClusterObject;
}

function objectAt(data: unknown, ...keys: string[]): object | undefined {
  const value = valueAt(data, ...keys);
  return typeof value === 'object' && value !== null ? value : undefined;
}

/** The API server leaves `kind` out of a list's items. */
function kindByShape(data: unknown): string | undefined {
  if (valueAt(data, 'spec', 'containers')) return 'Pod';
  if (
    valueAt(data, 'status', 'nodeInfo', 'kubeletVersion') &&
    !valueAt(data, 'spec', 'bootstrap')
  ) {
    return 'Node';
  }
  return valueAt(data, 'spec', 'bootstrap') ? 'Machine' : undefined;
}

function toMetadata(data: unknown, name: string): ObjectMeta {
  const annotations = Object.entries(stringsAt(data, 'annotations')).filter(
    ([key, value]) => value.length <= MAX_ANNOTATION_LENGTH && !key.includes('last-applied'),
  );
  return {
    name,
    ...compact(data, ['namespace', 'uid', 'creationTimestamp', 'deletionTimestamp']),
    labels: stringsAt(data, 'labels'),
    annotations: Object.fromEntries(annotations),
    ownerReferences: listAt(data, 'ownerReferences').map((owner) =>
      compact(owner, ['kind', 'name', 'uid']),
    ),
  };
}

function toContainer(data: unknown): Container {
  return {
    name: stringAt(data, 'name') ?? '',
    ...compact(data, ['image', 'restartPolicy']),
    command: listAt(data, 'command').map(String),
    args: listAt(data, 'args').map(String),
    ports: listAt(data, 'ports').flatMap((port) => numberAt(port, 'containerPort') ?? []),
    resources: { limits: stringsAt(data, 'resources', 'limits') },
    livenessProbe: toProbe(valueAt(data, 'livenessProbe')),
    readinessProbe: toProbe(valueAt(data, 'readinessProbe')),
    startupProbe: toProbe(valueAt(data, 'startupProbe')),
  };
}

function toProbe(data: unknown): Probe | undefined {
  if (!data) return undefined;
  const http = valueAt(data, 'httpGet');
  return {
    ...pick(data, ['tcpSocket', ...PROBE_TIMING]),
    httpGet: http ? pick(http, ['path', 'port', 'scheme']) : undefined,
  };
}

function toContainerStatus(data: unknown, listKey: string, item: Item): ContainerStatus {
  const name = stringAt(data, 'name') ?? '';
  const restartCount = numberAt(data, 'restartCount') ?? 0;
  return { ...objectAt(data), name, restartCount, line: lineOfName(item, listKey, name) };
}

function lineOfName({ text, line, syntax }: Item, listKey: string, name: string): number {
  // managedFields spells the key too, after `f:`.
  const listStart = text.indexOf(syntax === 'json' ? `"${listKey}"` : ` ${listKey}:`);
  if (listStart < 0) return line;
  const names = /\bname"?: ?["']?([\w.-]+)/g;
  names.lastIndex = listStart;
  let match = names.exec(text);
  while (match && match[1] !== name) match = names.exec(text);
  const position = match?.index ?? listStart;
  let lines = 0;
  for (let at = text.indexOf('\n'); at >= 0 && at < position; at = text.indexOf('\n', at + 1)) {
    lines++;
  }
  return line + lines;
}
