import type { FindingDraft, Severity } from '../../model/findings';
import type { SourceHint } from '../../model/places';
import type { Instant } from '../../model/records';
import type { TestResult } from '../../model/tests';

/** The titles of origin's tests of API server shutdowns. Two of them are prefixes of others. */
export const TITLES = {
  ungraceful: 'kubelet terminates kube-apiserver gracefully',
  ungracefulInLog: 'kubelet terminates kube-apiserver gracefully extended',
  timeout: 'kube-apiserver terminates within graceful termination period',
  late: 'API LBs follow /readyz of kube-apiserver and stop sending requests',
  early: "API LBs follow /readyz of kube-apiserver and don't send request early",
  audited:
    'API LBs follow /readyz of kube-apiserver and stop sending requests before server shutdowns for external clients',
} as const;

const TAG = /\[[^[\]]*\]/g;

export function testsTitled(tests: readonly TestResult[], title: string): TestResult[] {
  return tests.filter(({ name }) => name.includes(title) && name.replace(TAG, '').trim() === title);
}

export function isRed({ status }: TestResult): boolean {
  return status === 'failed' || status === 'flaky';
}

/** The failed and flaky runs of a test that can have seen something that happened at `time`. */
export function redTestsAfter(
  tests: readonly TestResult[],
  title: string,
  time: Instant,
): TestResult[] {
  return testsTitled(tests, title).filter(
    (test) => isRed(test) && (test.end === null || test.timesEstimated || test.end >= time - 1000),
  );
}

export function severityFor(explained: readonly TestResult[], otherwise: Severity): Severity {
  if (explained.some((test) => test.status === 'failed' && !test.informing)) return 'error';
  return explained.length > 0 ? 'warning' : otherwise;
}

/** Marks the tests that a finding explains or, if the run has no report of it, the test by name. */
export function linkTo(
  tests: readonly TestResult[],
  title: string,
  explained: readonly TestResult[],
  messageFor: (test: TestResult | null) => string,
): Required<Pick<FindingDraft, 'explains' | 'hints'>> {
  const hints = explained.map((test): SourceHint => ({
    kind: 'test',
    testId: test.id,
    role: 'failing',
    message: messageFor(test),
  }));
  if (testsTitled(tests, title).length === 0) {
    const name = `[sig-api-machinery][Feature:APIServer][Late] ${title}`;
    hints.push({ kind: 'test-name', name, message: messageFor(null) });
  }
  return { explains: explained.map((test) => test.id), hints };
}
