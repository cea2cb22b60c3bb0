import type { Instant } from '../model/records';
import type { FailureKind, TestResult } from '../model/tests';

/** A test as blame needs it: what is reported of it, and what its own words tell. */
export interface RunTest extends TestResult {
  /** All that the test itself printed, also when it passed. Never another test's lines. */
  output: string;
  /** How much earlier than its estimated times it may have run, where that is known. */
  driftMs?: number;
  /** For failed and flaky tests. */
  parsed: ParsedFailure | null;
}

export interface ParsedFailure {
  kind: FailureKind;
  /** The reason with the lines that belong to it, less progress lines, stacks and source paths. */
  statement: string;
  /** Only where a reader knows them better than the statement's words tell. */
  objects?: NamedObject[];
  /** What it waited for, in its own words, and for how long. */
  waitedFor: string | null;
  waitSec: number | null;
  /** When it failed, which is before the test's end if clean-up followed. */
  time: Instant | null;
}

export interface NamedObject {
  /** As in `kind:`, where the text tells. */
  kind: string | null;
  namespace: string | null;
  name: string;
}
