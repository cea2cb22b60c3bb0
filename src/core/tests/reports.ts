import {
  intervalDocuments,
  type ReportedSuite,
  type Stamp,
  suiteDocuments,
} from '../formats/documents';
import { sum } from '../model/collections';
import type { Instant } from '../model/records';
import type { Store } from '../store/store';
import { type Attempt, type Timing, timingOf } from './attempt';

const CI_OPERATOR_SUITES = new Set(['step graph', 'operator']);
const INTERVAL_OUTCOMES: Partial<Record<string, Attempt['outcome']>> = {
  Passed: 'passed',
  Failed: 'failed',
  Flaked: 'flaky',
  Skipped: 'skipped',
};

export function reportedAttempts(store: Store): Attempt[] {
  return store.documents(suiteDocuments).flatMap(({ file, data: suite }) => {
    const resolve = (stamp: Stamp | undefined): Instant | null =>
      stamp ? store.resolveTime(file, stamp.time, stamp.flags) : null;
    const estimates = estimateBackwards(suite, resolve(suite.start));
    const kind = CI_OPERATOR_SUITES.has(suite.name ?? '') ? 'step' : undefined;
    return suite.cases.map(({ start, end, ...test }, index): Attempt => {
      const estimate = start || end ? undefined : estimates[index];
      return {
        ...test,
        file,
        kind,
        suite: suite.name,
        outcome: test.outcome === 'passed' && test.failure ? 'flaky' : test.outcome,
        timing: estimate ?? timingOf(resolve(start), resolve(end), test.durationSec),
      };
    });
  });
}

/**
 * pytest lists cases in run order and dates only the suite, whose clock starts before collection.
 * Other runners stamp the suite when they write it, or run cases side by side.
 */
function estimateBackwards(suite: ReportedSuite, start: Instant | null): Timing[] {
  const { name, cases, durationSec } = suite;
  const isPytest = name === 'pytest' || cases.every((test) => test.name.startsWith('test_'));
  if (!isPytest || start === null || durationSec === undefined) return [];
  let remainingSec = sum(cases.map((test) => test.durationSec ?? 0));
  const ranInParallel = remainingSec > durationSec * 1.01 + 1;
  if (ranInParallel) return [];
  return cases.map(({ durationSec: ownSec = 0 }) => {
    const from = start + (durationSec - remainingSec) * 1000;
    remainingSec -= ownSec;
    return timingOf(from, null, ownSec, true);
  });
}

/** openshift-tests' JUnit has no times, but its intervals do. */
export function intervalAttempts(store: Store): Attempt[] {
  return store.documents(intervalDocuments).flatMap(({ file, line, data }): Attempt[] => {
    const { locator, annotations, message, reason, from, to } = data;
    const name = locator['e2e-test'];
    const outcome = INTERVAL_OUTCOMES[annotations.status ?? /"(\w+)"$/.exec(message)?.[1] ?? ''];
    // The moments at which a test started and finished are intervals of their own.
    if (!name || !outcome || to === null || reason === 'E2ETestFinished') return [];
    const durationSec = (to - from) / 1000;
    return [{ file, line, name, outcome, durationSec, timing: timingOf(from, to, durationSec) }];
  });
}
