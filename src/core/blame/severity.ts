import type { Severity } from '../model/findings';
import type { Instant } from '../model/records';
import { isFailure } from '../model/tests';
import type { FailedTest } from '../tests/failure/failed-test';
import type { TestLink } from './test-link';
import { chainFrom, type TracedFault } from './traced-fault';
import { treatment } from './weights';

/** Pods take this long to settle on a healthy cluster. */
const SETTLING_MS = 60_000;

export function judgeSeverities(
  links: readonly TestLink[],
  run: { passed: boolean; failures: readonly FailedTest[]; end: Instant | null },
): (traced: TracedFault) => Severity {
  const causes = links.filter(({ confidence }) => confidence !== 'low');
  const fatal = run.passed ? [] : causes.filter(({ test }) => isFailure(test));
  const failsJob = new Set(fatal.map(({ traced }) => traced));
  const leadsToFailedJob = new Set([...failsJob].flatMap(chainFrom));
  const leadsToAnyFailure = new Set(
    [...new Set(causes.map(({ traced }) => traced))].flatMap(chainFrom),
  );
  // Failed tests say what mattered, and so does a step's cause. Else whatever is still broken does.
  const mayStandForJob =
    !run.passed &&
    fatal.length === 0 &&
    !run.failures.some(({ test }) => test.kind === 'test' && test.status === 'failed');

  return (traced) => {
    const { fault, makers } = traced;
    const lasted = fault.ending === 'lasted';
    if (failsJob.has(traced) || (lasted && leadsToFailedJob.has(traced))) return 'error';
    if (leadsToAnyFailure.has(traced)) return 'warning';
    const onPurpose =
      makers.length > 0 &&
      makers.every(({ test, by }) => test.status === 'passed' && by !== 'folder');
    const isSettling =
      fault.weight === 'settling' && (fault.range?.from ?? NaN) > (run.end ?? NaN) - SETTLING_MS;
    if (onPurpose || isSettling) return 'info';
    const { alone } = treatment(fault);
    return alone === 'error' && !(lasted && mayStandForJob) ? 'warning' : alone;
  };
}
