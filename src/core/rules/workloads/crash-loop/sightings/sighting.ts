import type { Evidence } from '../../../../model/findings';
import type { Instant } from '../../../../model/records';
import { parseGoDuration } from '../../../../model/time';

interface Seen {
  namespace: string | null;
  pod: string;
  container: string | null;
  node?: string;
  time: Instant | null;
  evidence: Evidence;
}

/** The kubelet's log says that it is holding a restart back. */
export interface BackOffLine extends Seen {
  kind: 'back-off';
  delaySec: number;
  uid: string;
}

/** A `BackOff` Event. It tells neither the delay nor the number of restarts. */
export interface BackOffEvent extends Seen {
  kind: 'event';
  since: Instant | null;
}

export interface ProbeKill extends Seen {
  kind: 'probe-kill';
}

export interface Termination {
  started: Instant | null;
  finished: Instant | null;
  code: number | null;
  reason: string | null;
  message?: string;
}

/** A container's state, from a Pod or from what kubectl printed of one. */
export interface Status extends Seen {
  kind: 'status';
  restarts: number;
  /** `done` will not be started again. */
  state: 'backing-off' | 'down' | 'running' | 'done';
  ready: boolean;
  /** Oldest first. */
  terminations: Termination[];
  waitingReason?: string;
  runningSince?: Instant | null;
  delaySec?: number;
  podAgeSec?: number;
  address?: string;
  memoryLimit?: string;
}

export type Sighting = BackOffLine | BackOffEvent | ProbeKill | Status;

const BACK_OFF =
  /[Bb]ack-off (\w{2,12}) restarting failed container=([\w.-]{1,253}) pod=([a-z0-9.-]{1,253})_([a-z0-9-]{1,63})\(([\w-]*)\)/g;

/** One message may name several containers. */
export function backOffsIn(
  message: string,
): Pick<BackOffLine, 'delaySec' | 'container' | 'pod' | 'namespace' | 'uid'>[] {
  return Array.from(message.matchAll(BACK_OFF)).flatMap(
    ([, delay, container, pod, namespace, uid]) => {
      const delaySec = parseGoDuration(delay!);
      return delaySec === null
        ? []
        : [{ delaySec, container: container!, pod: pod!, namespace: namespace!, uid: uid! }];
    },
  );
}

export function stateOfWaiting(reason: string | undefined): Status['state'] {
  if (reason === 'CrashLoopBackOff') return 'backing-off';
  // A container that waits for its image or its volumes is not crashing.
  return /^(?:RunContainerError|StartError|PostStartHookError)$/.test(reason ?? '')
    ? 'down'
    : 'done';
}
