import { listAt, stringAt, valueAt } from '../../model/collections';
import type { Instant, Position } from '../../model/records';
import { parseInstant } from '../../model/time';
import type { Snapshot } from '../cluster';
import { readBackOffs } from './node-lines';

/** How one run of a container ended, by its pod's status. */
export interface Termination {
  /** The restart count during that run. */
  run: number;
  started: Instant | null;
  finished: Instant | null;
  code: number | null;
  /** `OOMKilled`, `Error`, `Completed`, `StartError`... */
  reason: string | null;
  message: string | null;
}

/** A container as one snapshot of its pod shows it. */
export interface ContainerStatus extends Position {
  time: Instant | null;
  /** Null in a row of `kubectl get pods`, which speaks for all of a pod's containers. */
  name: string | null;
  isInit: boolean;
  restarts: number;
  /** `down` is to be started again; `done` is not; `waiting` lacks an image, a volume or the like. */
  state: 'backing-off' | 'down' | 'running' | 'waiting' | 'done';
  /** As kubectl would print it. */
  reason: string;
  ready: boolean;
  runningSince: Instant | null;
  backOffSec: number | null;
  /** Oldest first. */
  terminations: Termination[];
}

const FAILED_TO_START = /^(?:RunContainerError|StartError|PostStartHookError)$/;

export function readStatuses(snapshot: Snapshot): ContainerStatus[] {
  return [true, false].flatMap((isInit) => {
    const key = isInit ? 'initContainerStatuses' : 'containerStatuses';
    return listAt(snapshot.body.status, key).map((status) => readStatus(status, isInit, snapshot));
  });
}

/** It is down after a restart. A row of `kubectl get pods` adds up the restarts of all containers. */
export function hasFailedAgain({ state, restarts, name }: ContainerStatus): boolean {
  return state === 'down' && restarts > (name === null ? 1 : 0);
}

function readStatus(status: unknown, isInit: boolean, snapshot: Snapshot): ContainerStatus {
  const { file, line, time, body } = snapshot;
  const restarts = Number(valueAt(status, 'restartCount')) || 0;
  const waiting = stringAt(status, 'state', 'waiting', 'reason');
  const isRunning = !!valueAt(status, 'state', 'running');
  const [ended] = readTermination(valueAt(status, 'state'), restarts);
  // While a container waits, its last state is the run that the count stands at.
  const lastRun = Math.max(0, restarts - Number(isRunning || !!ended));
  const earlier = readTermination(valueAt(status, 'lastState'), lastRun);

  const policy = stringAt(body.spec, 'restartPolicy');
  const phase = stringAt(body.status, 'phase');
  const isOver = phase === 'Succeeded' || phase === 'Failed';
  const succeeded = ended?.code === 0 || ended?.reason === 'Completed';
  const runsOnce = isInit || policy === 'OnFailure' || (!policy && !phase);
  let state: ContainerStatus['state'] = 'waiting';
  if (isOver || body.metadata.deletionTimestamp) state = 'done';
  else if (isRunning) state = 'running';
  else if (ended) state = policy === 'Never' || (runsOnce && succeeded) ? 'done' : 'down';
  else if (waiting === 'CrashLoopBackOff') state = 'backing-off';
  else if (FAILED_TO_START.test(waiting ?? '')) state = 'down';

  const message = stringAt(status, 'state', 'waiting', 'message') ?? '';
  return {
    ...{ file, line, time, isInit, restarts, state },
    name: stringAt(status, 'name') ?? null,
    reason: waiting ?? ended?.reason ?? (isRunning ? 'Running' : 'Unknown'),
    ready: valueAt(status, 'ready') !== false,
    runningSince: readTime(valueAt(status, 'state', 'running', 'startedAt')),
    backOffSec: readBackOffs(message)[0]?.backOffSec ?? null,
    terminations: ended && !body.metadata.deletionTimestamp ? [...earlier, ended] : earlier,
  };
}

function readTermination(state: unknown, run: number): Termination[] {
  const ended = valueAt(state, 'terminated');
  if (!ended) return [];
  const code = valueAt(ended, 'exitCode');
  return [
    {
      run,
      started: readTime(valueAt(ended, 'startedAt')),
      finished: readTime(valueAt(ended, 'finishedAt')),
      code: typeof code === 'number' ? code : null,
      reason: stringAt(ended, 'reason') ?? null,
      message: stringAt(ended, 'message') ?? null,
    },
  ];
}

/** A container that never ran is dated 1970. */
function readTime(stamp: unknown): Instant | null {
  const time = parseInstant(stamp);
  return time !== null && time > 0 ? time : null;
}
