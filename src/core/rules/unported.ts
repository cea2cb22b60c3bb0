import type { Job } from '../model/files';
import type { Finding, FindingDraft } from '../model/findings';
import type { TestResult } from '../model/tests';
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

export { cite } from '../model/cite';
