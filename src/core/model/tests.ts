import type { SourcePlace } from './places';
import type { Instant, Position } from './records';

export type TestStatus = 'passed' | 'failed' | 'flaky' | 'skipped';

export type FailureKind =
  'assertion' | 'timeout' | 'api-error' | 'panic' | 'race' | 'build' | 'infrastructure' | 'other';

/** The line of a test's own output that a maintainer would quote: at most 400 characters. */
export interface Reason extends Position {
  text: string;
}

/** A finding that may lie behind a test's failure. At `low` only the time fits: it is no cause. */
export interface Cause {
  finding: string;
  confidence: 'high' | 'medium' | 'low';
  /** Why the finding is joined to the test, in a sentence that can be checked. */
  grounds: string;
  /** The name of another test that brought the fault about. */
  culpritTest: string | null;
}

/** One test, or one CI step. Its position is where the run reports it. */
export interface TestResult extends Position {
  /** Unique in the run. Phases of a job repeat names. */
  id: string;
  name: string;
  kind: 'test' | 'step';
  classname: string | null;
  suite: string | null;
  status: TestStatus;
  /** A failure that does not fail the job. */
  informing: boolean;
  /** The failure's message and body, for failed and flaky tests. */
  failure: string | null;
  reason: Reason | null;
  /** Best first. */
  causes: Cause[];
  durationSec: number | null;
  start: Instant | null;
  end: Instant | null;
  /** The times were worked out from durations, not read. */
  timesEstimated: boolean;
  /** Source lines that the report names, as the CI machine spelled them, most telling first. */
  citedSources: Position[];
  /** Ids of the findings that concern it. */
  findings: string[];
  /** Where the workspace defines it. Filled for failed and flaky tests, and others on request. */
  source: SourcePlace | null;
}
