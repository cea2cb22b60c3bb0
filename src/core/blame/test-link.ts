import type { Cause } from '../model/tests';
import { shorten } from '../model/text';
import type { FailedTest } from '../tests/failure/failed-test';
import type { RunTest } from '../tests/run-test';
import type { Culprit } from './culprits';
import type { Link } from './link';

/** A link with both its ends: the test that failed, and the test that brought the fault about. */
export interface TestLink extends Link, Pick<FailedTest, 'test' | 'waited'> {
  culprit: Culprit | null;
}

export function toCause({ traced, confidence, grounds, culprit }: TestLink): Cause {
  return {
    finding: traced.id,
    confidence,
    grounds: culprit ? `${grounds} The test ${quoteTest(culprit.test)} ${culprit.did}.` : grounds,
    culpritTest: culprit?.test.name ?? null,
  };
}

export function quoteTest({ name }: RunTest): string {
  return `"${shorten(name.replace(/^\[It\] /, ''), 120)}"`;
}
