import { stripAnsi, tidyFailure } from '../formats/documents';
import type { TestStatus } from '../model/tests';
import type { Store } from '../store/store';
import type { Attempt } from './attempt';
import { findCitedSources } from './cited-sources';
import { consoleAttempts } from './console';
import { foldRetries, mergeEchoes } from './merge';
import { withoutParents } from './parents';
import { intervalAttempts, reportedAttempts } from './reports';
import type { ParsedFailure, RunTest } from './run-test';

export { testPhrases } from './console';

const STATUS_ORDER: TestStatus[] = ['failed', 'flaky', 'passed', 'skipped'];

/** Every test and failed CI step that the run tells of, once each, failures first. */
export async function collectTests(store: Store): Promise<RunTest[]> {
  const junitFiles = new Set(store.files.filter((f) => f.format === 'junit').map((f) => f.path));
  const reported = withoutParents(foldRetries(reportedAttempts(store)));
  const echoes = [
    ...reported.filter(({ file }) => !junitFiles.has(file)),
    ...withoutParents(foldRetries(await consoleAttempts(store))),
    ...foldRetries(intervalAttempts(store)),
  ];
  const tests = mergeEchoes(
    reported.filter(({ file }) => junitFiles.has(file)),
    echoes,
  );
  // The Go test that runs a Ginkgo suite may lie in another file than its specs.
  return withoutParents(tests)
    .sort((a, b) => rank(a) - rank(b))
    .map(toResult);
}

/** A failed step is usually the consequence of a failed test, and an informing one fails nothing. */
function rank({ outcome, informing, kind }: Attempt): number {
  const within = outcome !== 'failed' ? 0 : informing ? 2 : kind === 'step' ? 1 : 0;
  return STATUS_ORDER.indexOf(outcome) * 3 + within;
}

const CLOCK_SLACK_MS = 2000;

/** A failure may quote the time of another log, or one in another zone. */
function parsedFailure({ explanation, timing: { start, end } }: Attempt): ParsedFailure | null {
  if (!explanation) return null;
  const { time } = explanation.parsed;
  const isWithin =
    time !== null &&
    time >= (start ?? time) - CLOCK_SLACK_MS &&
    time <= (end ?? time) + CLOCK_SLACK_MS;
  return { ...explanation.parsed, time: isWithin ? time : end };
}

function toResult(test: Attempt, index: number): RunTest {
  const { start, end, estimated, driftMs } = test.timing;
  const measuredSec = start !== null && end !== null ? Math.round(end - start) / 1000 : null;
  return {
    id: `test-${index + 1}`,
    name: test.name,
    kind: test.kind ?? 'test',
    classname: test.classname ?? null,
    suite: test.suite ?? null,
    status: test.outcome,
    informing: test.informing ?? false,
    failure: tidyFailure(test.failure ?? '') || null,
    reason: test.explanation?.reason ?? null,
    causes: [],
    output: stripAnsi(test.output ?? ''),
    parsed: parsedFailure(test),
    durationSec: test.durationSec ?? measuredSec,
    start,
    end,
    timesEstimated: estimated,
    driftMs,
    file: test.file,
    line: test.line,
    citedSources: findCitedSources(test),
    findings: [],
    source: null,
  };
}
