import type { DocumentKind } from '../../../model/files';
import { Flag, type Instant, type Position } from '../../../model/records';
import { parseInstant } from '../../../model/time';
import type { Passage } from './passages';
import { stripAnsi } from '../../log/scan/ansi';

/** A time as a report wrote it, with the `Flag` bits that say what it lacks. */
export interface Stamp {
  time: Instant;
  flags: number;
}

export type Outcome = 'passed' | 'failed' | 'skipped';

/** One attempt at a test. */
export interface ReportedCase {
  line: number;
  name: string;
  classname?: string;
  outcome: Outcome;
  /** Also set on a pass that took more than one try. */
  failure?: Passage[];
  /** What the test printed. */
  output?: Passage[];
  failedAt?: Stamp;
  informing?: boolean;
  durationSec?: number;
  start?: Stamp;
  end?: Stamp;
  /** Where the report says that the test is defined. */
  definedAt?: Position;
}

/** Cases in the order reported, from JUnit or the JSON of `go test`, Ginkgo or pytest. */
export interface ReportedSuite {
  name: string | null;
  start?: Stamp;
  durationSec?: number;
  cases: ReportedCase[];
}

export const suiteDocuments: DocumentKind<ReportedSuite> = { name: 'test-suite' };

const MAX_FAILURE_LENGTH = 16_000;

/** Without colour, and without its middle if it is long. */
export function tidyFailure(text: string): string {
  const half = MAX_FAILURE_LENGTH / 2;
  const kept = text.length > 2 * half ? `${text.slice(0, half)}\n…\n${text.slice(-half)}` : text;
  return stripAnsi(kept).trim();
}

export function parseStamp(text: string | undefined): Stamp | undefined {
  const time = parseInstant(text);
  if (text === undefined || time === null || time <= 0) return undefined;
  return { time, flags: /(?:Z|[+-]\d\d:?\d\d)$/i.test(text) ? 0 : Flag.noZone };
}
