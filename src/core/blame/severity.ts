import type { Severity } from '../model/findings';
import type { Suspect } from './suspect';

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
  if (fault.routine || onPurpose) return 'info';
  return lasted && !fault.minor && !run.passed && !run.hasFailedTests ? 'error' : 'warning';
}
