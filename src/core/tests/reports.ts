import { createHash } from 'node:crypto';
import {
  intervalDocuments,
  type Passage,
  passageLines,
  passageText,
  type ReportedSuite,
  type Stamp,
  suiteDocuments,
} from '../formats/documents';
import { uniqueBy } from '../model/collections';
import type { Instant } from '../model/records';
import type { Store } from '../store/store';
import { failedAccount } from './account';
import { type Attempt, type Timing, deriveTiming } from './attempt';
import type { TextLine } from './failure';
import { estimateFromOrder, estimateFromOutput, stampOfLine } from './reported-times';

const CI_OPERATOR_SUITES = new Set(['step graph', 'operator']);
const INTERVAL_OUTCOMES: Partial<Record<string, Attempt['outcome']>> = {
  Passed: 'passed',
  Failed: 'failed',
  Flaked: 'flaky',
  Skipped: 'skipped',
};

const STAMP_SLACK_MS = 3000;
const KUTTL_STEP = /^(?:setup|step \d+\S*)$/;

export function reportedAttempts(store: Store): Attempt[] {
  const suites = uniqueBy(store.documents(suiteDocuments), ({ data }) => fingerprint(data));
  return suites.flatMap(({ file, data }) => {
    const suite = withStepsNamed(data);
    const resolve = (stamp: Stamp | undefined): Instant | null =>
      stamp ? store.resolveTime(file, stamp.time, stamp.flags) : null;
    const estimates = estimateFromOrder(suite, resolve(suite.start));
    const kind = CI_OPERATOR_SUITES.has(suite.name ?? '') ? 'step' : undefined;
    return suite.cases.map(({ start, end, failedAt, failure, output, ...test }, index): Attempt => {
      const dated = (passages: Passage[] | undefined): TextLine[] =>
        passageLines(passages).map((line) => ({
          ...line,
          time: resolve(failedAt ?? stampOfLine(line.text)),
        }));
      const account =
        failure || test.outcome === 'failed'
          ? failedAccount(file, dated(failure), passageLines(output))
          : { output: passageText(output) };
      const estimate =
        start || end
          ? undefined
          : chooseEstimate(
              estimates[index],
              estimateFromOutput(account.output ?? '', test.durationSec, resolve),
              suite,
            );
      return {
        ...test,
        ...account,
        file,
        kind,
        suite: suite.name,
        outcome: test.outcome === 'passed' && failure ? 'flaky' : test.outcome,
        timing: estimate ?? deriveTiming(resolve(start), resolve(end), test.durationSec),
      };
    });
  });
}

/** A line that the test dated outside its turn shows that tests ran side by side. Hours off, it shows another zone. */
function chooseEstimate(
  byOrder: Timing | undefined,
  byOutput: Timing | undefined,
  { durationSec = 0 }: ReportedSuite,
): Timing | undefined {
  const earlyMs = (byOrder?.start ?? NaN) - (byOrder?.driftMs ?? 0) - (byOutput?.start ?? NaN);
  return earlyMs > STAMP_SLACK_MS && earlyMs < durationSec * 1000
    ? byOutput
    : (byOrder ?? byOutput);
}

/** The same in a report that was saved twice, reformatted, or merged into a larger one. */
function fingerprint({ name, start, cases }: ReportedSuite): string {
  const verdicts = cases.map((test) => [
    ...[test.classname, test.name, test.outcome, test.durationSec, test.start?.time],
    passageText(test.failure).replace(/\s+/g, ''),
  ]);
  return createHash('sha1')
    .update(JSON.stringify([name, start?.time, verdicts]))
    .digest('hex');
}

/** kuttl reports a test as a suite of its steps, whose names mean nothing alone. */
function withStepsNamed(suite: ReportedSuite): ReportedSuite {
  const { name, cases } = suite;
  const areSteps =
    cases.some((step) => step.name.startsWith('step ')) &&
    cases.every((step) => KUTTL_STEP.test(step.name));
  if (!name || !areSteps) return suite;
  return {
    ...suite,
    cases: cases.map((step) => ({ ...step, name: `${name}/${step.name}`, classname: undefined })),
  };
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
    return [
      { file, line, name, outcome, durationSec, timing: deriveTiming(from, to, durationSec) },
    ];
  });
}
