import type { Evidence } from '../../../model/findings';
import type { Instant } from '../../../model/records';
import type { ApiFault } from '../api-faults';
import type { LeaseLoss } from '../leases/find';
import type { Outage } from '../outages/find';
import { SECOND } from '../records';
import type { BackOffEvent, Status, Termination } from './sightings/sighting';

export type Cause =
  ApiFault['cause'] | 'lease-lost' | 'oom' | 'probe' | 'killed' | 'cannot-start' | 'exited';

/** What the run shows of why a container exited. */
export interface Reason {
  cause: Cause;
  evidence: Evidence[];
  fault?: ApiFault;
  lostLease?: boolean;
  /** The certificate is not shown to be the API server's. */
  otherServer?: boolean;
  /** Its last error, where that is all that is known. */
  lastError?: string;
  /** Another program tells of it. */
  indirect?: boolean;
}

export interface Exit {
  time: Instant | null;
  /** The time is that of a line near the exit. */
  estimated: boolean;
  /** The back-off that followed. 0 for an immediate restart. */
  delaySec: number | null;
  delayComputed: boolean;
  evidence: Evidence;
  termination?: Termination;
  reason?: Reason;
  outage?: Outage;
  leaseLoss?: LeaseLoss;
}

/** One container's history. */
export interface Loop {
  namespace: string | null;
  pod: string;
  container: string | null;
  node: string | null;
  /** Those on record, oldest first. */
  exits: Exit[];
  restarts: number | null;
  /** The latest. */
  status: Status | undefined;
  event: BackOffEvent | undefined;
  /** When the run last shows it backing off. */
  lastSeen: Instant | null;
  /** When it came up for good, if the run shows that. */
  recoveredAt: Instant | null;
  outcome: 'looping' | 'recovered' | 'unknown';
}

export const FIRST_DELAY_SEC = 10;
export const MAX_DELAY_SEC = 300;
/** A container that runs this long has its back-off forgotten. */
export const RESET_SEC = 600;
/** The kubelet looks at a waiting pod only every 10 s or so. */
export const RESTART_LAG = 15 * SECOND;

export function earliestRestart({ time, delaySec }: Exit): Instant | null {
  return time === null || delaySec === null ? null : time + delaySec * SECOND;
}

export function isApiCause(reason: Reason | undefined): boolean {
  return (
    reason?.cause === 'api-unreachable' || (reason?.cause === 'certificate' && !reason.otherServer)
  );
}
