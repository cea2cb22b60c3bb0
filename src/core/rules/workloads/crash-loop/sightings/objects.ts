import {
  type ContainerState,
  type ContainerStatus,
  firstSeen,
  type KubeEvent,
  lastSeen,
  type Pod,
} from '../../../../formats/documents';
import type { Instant, Position } from '../../../../model/records';
import { plural, shorten } from '../../../../model/text';
import { parseInstant } from '../../../../model/time';
import {
  backOffsIn,
  type Sighting,
  stateOfWaiting,
  type Status,
  type Termination,
} from './sighting';

export const BACK_OFF_EVENT = /Back-off restarting failed (?:docker )?container(?: (\S+) in pod )?/;
export const PROBE_KILL = /Container (\S+) failed (?:liveness|startup) probe/;

export function podStatuses(pod: Pod, file: string): Status[] {
  const { containerStatuses, initContainerStatuses } = pod.status;
  return [...initContainerStatuses, ...containerStatuses].map((status) => {
    const { name, line, restartCount, state = {}, lastState = {} } = status;
    const spec = [...pod.spec.containers, ...pod.spec.initContainers].find((c) => c.name === name);
    const now = state.waiting?.reason ?? state.terminated?.reason ?? 'Running';
    const excerpt = state.waiting?.message && shorten(state.waiting.message, 300);
    return {
      kind: 'status',
      namespace: pod.metadata.namespace ?? null,
      pod: pod.metadata.name,
      container: name,
      node: pod.spec.nodeName,
      time: null,
      evidence: { file, line, label: statusLabel(now, restartCount), excerpt },
      restarts: restartCount,
      state: stateOf(pod, status),
      ready: status.ready !== false,
      terminations: [lastState, state].flatMap(terminationOf),
      waitingReason: state.waiting?.reason,
      runningSince: instantOf(state.running?.startedAt),
      delaySec: backOffsIn(state.waiting?.message ?? '')[0]?.delaySec,
      address: pod.status.podIP,
      memoryLimit: spec?.resources.limits.memory,
    };
  });
}

export function statusLabel(state: string, restarts: number): string {
  return `Status: ${state}, after ${plural(restarts, 'restart')}`;
}

function stateOf({ spec, status, metadata }: Pod, container: ContainerStatus): Status['state'] {
  const { waiting, running, terminated } = container.state ?? {};
  const isOver = status.phase === 'Succeeded' || status.phase === 'Failed';
  if (isOver || metadata.deletionTimestamp || spec.restartPolicy === 'Never') return 'done';
  if (running) return 'running';
  if (!terminated) return stateOfWaiting(waiting?.reason);
  const runsOnce =
    spec.restartPolicy === 'OnFailure' || status.initContainerStatuses.includes(container);
  return runsOnce && terminated.exitCode === 0 ? 'done' : 'down';
}

function terminationOf({ terminated }: ContainerState): Termination[] {
  if (!terminated) return [];
  const { startedAt, finishedAt, exitCode = null, reason = null, message } = terminated;
  const [started, finished] = [instantOf(startedAt), instantOf(finishedAt)];
  return [{ started, finished, code: exitCode, reason, message }];
}

/** A container that never ran is dated 1970. */
function instantOf(stamp: unknown): Instant | null {
  const time = parseInstant(stamp);
  return time !== null && time > 0 ? time : null;
}

export function eventSightings(event: KubeEvent, { file, line }: Position): Sighting[] {
  const { involvedObject: subject, message } = event;
  const backOff = BACK_OFF_EVENT.exec(message);
  const match = backOff ?? PROBE_KILL.exec(message);
  if (!match || !subject.name || (subject.kind ?? 'Pod') !== 'Pod') return [];
  const time = lastSeen(event);
  const since = firstSeen(event);
  const label = backOff
    ? 'An Event reports the back-off'
    : 'The kubelet kills it for a failed probe';
  const seen = {
    namespace: subject.namespace ?? event.metadata.namespace ?? null,
    pod: subject.name,
    container: /\{(.+)\}$/.exec(subject.fieldPath ?? '')?.[1] ?? match[1] ?? null,
    node: event.source.host,
    evidence: { file, line, time, label, excerpt: shorten(message, 300) },
  };
  if (backOff) return [{ ...seen, kind: 'event', time, since }];
  return [since, time].map((at) => ({ ...seen, kind: 'probe-kill', time: at }));
}
