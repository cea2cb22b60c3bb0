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

/** Whose problem a failure is. */
export interface Classification {
  /** `product` is the test or what it tests. `infrastructure` is what the job runs on. */
  class: 'product' | 'cluster-setup' | 'infrastructure';
  /** Running the job again is the right next step. */
  retry: boolean;
  advice: string | null;
}

/** How a run ended. */
export interface Verdict {
  outcome: 'failed' | 'passed' | 'unknown';
  /** What shows it, in a sentence. For `unknown`: what was read, and what is missing. */
  grounds: string;
  /** Downloads that end too soon and should be fetched again. */
  cutFiles: string[];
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
  /**
   * The id of the failure that this only passes on: as a step does that ran a failed test, or a
   * test that was skipped because its suite's set-up failed.
   */
  followsFrom?: string;
  /** For failed and flaky tests: the normalised reason, which those that failed alike share. */
  group?: string;
  /** For failed and flaky tests. */
  classification?: Classification;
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

/** It failed the job, and in its own right. */
export function isFailure({ status, informing, followsFrom }: TestResult): boolean {
  return status === 'failed' && !informing && followsFrom === undefined;
}
