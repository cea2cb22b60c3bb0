import type { Severity } from '../model/findings';
import type { Instant } from '../model/records';
import type { Suspect } from './suspect';
import { treatment } from './weights';

/** Pods take this long to settle on a healthy cluster. */
const SETTLING_MS = 60_000;

export interface Standing {
  /** The nearest cause of a test that failed the job. */
  failsJob: boolean;
  /** A cause, near or far, of any failed or flaky test. */
  isBlamed: boolean;
  leadsToFailure: boolean;
}

export interface RunStanding {
  passed: boolean;
  /** Failed tests say what mattered. Without any, whatever is still broken does. */
  hasFailedTests: boolean;
  end: Instant | null;
}

export function judgeSeverity(
  { fault, makers }: Suspect,
  { failsJob, isBlamed, leadsToFailure }: Standing,
  run: RunStanding,
): Severity {
  const lasted = fault.ending === 'lasted';
  if (!run.passed && (failsJob || (leadsToFailure && lasted))) return 'error';
  if (isBlamed) return 'warning';
  const onPurpose =
    makers.length > 0 &&
    makers.every(({ test, by }) => test.status === 'passed' && by !== 'folder');
  const isSettling =
    fault.weight === 'settling' && (fault.range?.from ?? NaN) > (run.end ?? NaN) - SETTLING_MS;
  if (onPurpose || isSettling) return 'info';
  const { alone } = treatment(fault);
  return alone === 'error' && (!lasted || run.passed || run.hasFailedTests) ? 'warning' : alone;
}
