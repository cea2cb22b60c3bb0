import type { Finding } from '../model/findings';
import type { Cause, TestResult } from '../model/tests';

/** A signature says what a failure looks like, so a cause that the run proves stays ahead of it. */
export function withKnownCauses(
  tests: readonly TestResult[],
  known: readonly Finding[],
): TestResult[] {
  return tests.map((test) => {
    const causes = known
      .filter(({ explains }) => explains.includes(test.id))
      .map(({ id, confidence }): Cause => ({
        finding: id,
        confidence: 'high',
        grounds: confidence.reason,
        culpritTest: null,
      }));
    const proven = test.causes.filter(({ confidence }) => confidence === 'high');
    return { ...test, causes: [...new Set([...proven, ...causes, ...test.causes])] };
  });
}

export function linkTests(
  tests: readonly TestResult[],
  findings: readonly Finding[],
): TestResult[] {
  const ids = new Map<string, string[]>();
  for (const { id, explains, involves } of findings) {
    for (const test of new Set([...explains, ...involves]))
      ids.set(test, [...(ids.get(test) ?? []), id]);
  }
  return tests.map((test) => ({ ...test, findings: ids.get(test.id) ?? [] }));
}
