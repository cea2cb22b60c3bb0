import type { ObjectBody } from '../cluster';
import type { Entry } from './outline';
import { given, type Moment, parsePairs } from './printout';
import { beingDeleted } from './rows';

const PROBE = /^(\S+) (.*?) ?delay=(\d+)s timeout=(\d+)s period=(\d+)s #success=\d+ #failure=(\d+)/;
const FROM_KEY =
  /^<set to the key '([^']+)' (?:in (secret)|of config map) '([^']+)'>(?:\s+Optional: (\w+))?/;
const TOLERATION = /^([^=:\s]*)(?:=([^:\s]*))?(?::(\w+))?(?: op=(\w+))?/;

export function describedPod(top: Entry, moment: Moment): Partial<ObjectBody> {
  const [nodeName, hostIP] = top.get('Node')?.split('/') ?? [];
  const phase = top.get('Status') ?? '';
  const isEnding = phase.startsWith('Terminating');
  const statuses = (key: string): unknown[] | undefined =>
    top.child(key)?.children.flatMap(containerStatus);
  return {
    metadata: isEnding ? beingDeleted(moment) : {},
    spec: { ...podSpec(top), nodeName: nodeName || undefined },
    status: {
      phase: isEnding ? undefined : phase,
      reason: top.get('Reason'),
      message: top.lines('Message').join('\n') || undefined,
      podIP: top.get('IP'),
      hostIP: hostIP || undefined,
      startTime: top.time('Start Time'),
      qosClass: top.get('QoS Class'),
      conditions: top.table('Conditions').map(({ cells }) => ({
        type: cells.Type,
        status: cells.Status,
        reason: phase === 'Succeeded' && cells.Status === 'False' ? 'PodCompleted' : undefined,
      })),
      initContainerStatuses: statuses('Init Containers'),
      containerStatuses: statuses('Containers'),
    },
  };
}

/** Of a pod, or of a workload's `Pod Template`. */
export function podSpec(top: Entry): object {
  const priority = top.get('Priority');
  return {
    serviceAccountName: top.get('Service Account'),
    priority: priority === undefined ? undefined : Number(priority),
    priorityClassName: top.get('Priority Class Name'),
    initContainers: top.child('Init Containers')?.children.map(container),
    containers: top.child('Containers')?.children.map(container),
    volumes: top.child('Volumes')?.children.map(volume),
    nodeSelector: top.get('Node-Selectors') && parsePairs(top.lines('Node-Selectors')),
    tolerations:
      top.child('Tolerations') &&
      top.lines('Tolerations').map((text) => {
        const [, key, value, effect, operator] = TOLERATION.exec(text.replace(/^op=/, ' op='))!;
        return { key: key || undefined, value, effect, operator };
      }),
  };
}

function container(entry: Entry): object {
  const listed = (key: string): string[] | undefined => entry.child(key) && entry.lines(key);
  const hostPorts = (entry.get('Host Port') ?? entry.get('Host Ports'))?.split(', ');
  return {
    name: entry.key,
    image: entry.get('Image'),
    command: listed('Command'),
    args: listed('Args'),
    ports: (entry.get('Port') ?? entry.get('Ports'))?.split(', ').map((port, index) => ({
      containerPort: parseInt(port),
      hostPort: parseInt(hostPorts?.[index] ?? '') || undefined,
    })),
    resources: { limits: entry.values('Limits'), requests: entry.values('Requests') },
    livenessProbe: probe(entry.get('Liveness')),
    readinessProbe: probe(entry.get('Readiness')),
    startupProbe: probe(entry.get('Startup')),
    // Only references are kept, since a plain value may be a credential.
    env: entry.child('Environment')?.children.flatMap(({ key: name, value }) => {
      const [, key, isSecret, source, optional] = FROM_KEY.exec(value) ?? [];
      const reference = { name: source, key, optional: optional === 'true' };
      return key
        ? { name, valueFrom: { [isSecret ? 'secretKeyRef' : 'configMapKeyRef']: reference } }
        : [];
    }),
    envFrom: entry.child('Environment Variables from')?.children.map(({ text }) => {
      const [name, kind] = text.trim().split(/\s+/);
      return { [kind === 'Secret' ? 'secretRef' : 'configMapRef']: { name } };
    }),
  };
}

function probe(text = ''): object | undefined {
  const [, how, target = '', ...numbers] = PROBE.exec(text.slice(0, 2000)) ?? [];
  if (!how) return undefined;
  const [initialDelaySeconds, timeoutSeconds, periodSeconds, failureThreshold] =
    numbers.map(Number);
  const [, scheme, name = '', path] = /^(?:(\w+):\/\/)?[^:]*:([\w-]+)(\S*)/.exec(target) ?? [];
  const port = Number(name) || name;
  return {
    ...(how === 'http-get' && { httpGet: { path, port, scheme: scheme?.toUpperCase() } }),
    ...(how === 'tcp-socket' && { tcpSocket: { port } }),
    ...{ initialDelaySeconds, timeoutSeconds, periodSeconds, failureThreshold },
  };
}

function volume(entry: Entry): object {
  const type = entry.get('Type')?.split(' ')[0];
  const optional = entry.get('Optional') === 'true';
  const sources: Record<string, object> = {
    Secret: { secret: { secretName: entry.get('SecretName'), optional } },
    ConfigMap: { configMap: { name: entry.get('Name'), optional } },
    PersistentVolumeClaim: { persistentVolumeClaim: { claimName: entry.get('ClaimName') } },
    EmptyDir: { emptyDir: { sizeLimit: entry.get('SizeLimit') } },
  };
  return { name: entry.key, ...sources[type ?? ''] };
}

function containerStatus(entry: Entry): object[] {
  if (!entry.has('State')) return [];
  const status = {
    name: entry.key,
    image: entry.get('Image'),
    containerID: entry.get('Container ID'),
    ready: entry.get('Ready') !== 'False',
    restartCount: Number(entry.get('Restart Count')) || 0,
    state: state(entry.child('State')),
    lastState: state(entry.child('Last State')),
  };
  return [status];
}

function state(entry: Entry | undefined): object | undefined {
  const name = given(entry?.value)?.toLowerCase();
  if (!entry || !name) return undefined;
  const exitCode = entry.get('Exit Code');
  const details = {
    reason: entry.get('Reason'),
    message: entry.lines('Message').join('\n') || undefined,
    exitCode: exitCode === undefined ? undefined : Number(exitCode),
    startedAt: entry.time('Started'),
    finishedAt: entry.time('Finished'),
  };
  return { [name]: details };
}
