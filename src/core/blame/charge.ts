import type { Cause } from '../model/tests';
import { shorten } from '../model/text';
import type { RunTest } from '../tests/run-test';
import type { Culprit } from './culprits';
import type { Link } from './link';

/** A failed test, one fault behind it, and the test behind that. */
export interface Charge {
  test: RunTest;
  link: Link;
  culprit: Culprit | null;
}

export function toCause({ link, culprit }: Charge): Cause {
  const blame = culprit ? ` The test ${quoteTest(culprit.test)} ${culprit.did}.` : '';
  return {
    finding: link.suspect.id,
    confidence: link.confidence,
    grounds: link.grounds + blame,
    culpritTest: culprit?.test.name ?? null,
  };
}

export function quoteTest({ name }: RunTest): string {
  return `"${shorten(name.replace(/^\[It\] /, ''), 120)}"`;
}
