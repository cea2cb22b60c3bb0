import type { Job } from '../model/files';
import type { Evidence, Finding, FindingDraft } from '../model/findings';
import type { FullRecord, Row } from '../model/records';
import { maskSecrets } from '../model/secrets';
import type { TestResult } from '../model/tests';
import { shorten } from '../model/text';
import type { Store } from '../store/store';

/** One analysis. */
export interface Rule {
  name: string;
  /** One sentence on what it finds. */
  description: string;
  /**
   * Text that the rule looks for in logs and journals, indexed while they are read. Each is matched
   * against the bytes as written, so use 7 or more characters with no quote, backslash, <, > or &.
   */
  phrases?: readonly string[];
  run(context: RuleContext): Promise<FindingDraft[]>;
}

export interface RuleContext {
  store: Store;
  job: Job;
  tests: readonly TestResult[];
  /** From the rules earlier in the list. */
  findings: readonly Finding[];
  /** Runs `analysis` once for the run, however many rules ask. */
  shared<Result>(analysis: (context: RuleContext) => Promise<Result>): Promise<Result>;
}

const EXCERPT_LENGTH = 300;

export function cite(record: Row | FullRecord, label: string): Evidence {
  const { file, line, time } = record;
  if (!('message' in record)) return { file, line, time, label };
  // Masked first: what shows a value to be secret may lie beyond the cut.
  const excerpt = shorten(maskSecrets(record.message), EXCERPT_LENGTH);
  return { file, line, time, label, excerpt };
}
