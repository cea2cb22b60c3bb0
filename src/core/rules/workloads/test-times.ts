import type { Instant } from '../../model/records';
import type { TestResult } from '../../model/tests';

export type TimedTest = TestResult & { start: Instant; end: Instant };

export function hasTimes(test: TestResult): test is TimedTest {
  return test.start !== null && test.end !== null && test.status !== 'skipped';
}

export function isParentOf(parent: TestResult, child: TestResult): boolean {
  return child.name.startsWith(`${parent.name}/`);
}

/** Leaves out steps, and Go tests that were only running a subtest. */
export function testsRunningAt(tests: readonly TestResult[], time: Instant): TimedTest[] {
  const running = tests
    .filter(hasTimes)
    .filter(({ kind, start, end }) => kind === 'test' && start <= time && time < end);
  const parents = new Set(running.map(({ name }) => name.slice(0, name.lastIndexOf('/') + 1)));
  return running.filter(({ name }) => !parents.has(`${name}/`));
}
