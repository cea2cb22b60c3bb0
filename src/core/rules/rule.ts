import type { Cluster, ClusterObject } from '../cluster';
import type { Fault } from '../model/faults';
import type { Job } from '../model/files';
import type { Store } from '../store/store';

/**
 * One analysis, of one cluster at a time. It is given no test: `blame/` joins its faults to them.
 * docs/architecture.md lists the little that reaches it from the tests' side.
 */
export interface Rule {
  name: string;
  /** What it finds matters only as the cause of a failure, so it is not run where nothing failed. */
  onlyAsCause?: boolean;
  /** It runs once and sees every cluster, so it must tell them apart itself. */
  spansClusters?: boolean;
  /**
   * Text that the rule itself looks for in logs and journals, indexed as they are read. Each is matched
   * against the bytes as written, so use 7 or more characters with no quote, backslash, <, > or &.
   */
  phrases?: readonly string[];
  run(context: RuleContext): Promise<Fault[]>;
}

export interface RuleContext {
  store: Store;
  cluster: Cluster;
  job: Job;
  /** Something is amiss, so `commonplace` faults are worth the search. */
  seeksCauses: boolean;
  /** What a client missed or waited for. It can be at fault without ever seeming unwell. */
  toExamine: { objects: readonly ClusterObject[]; units: readonly string[] };
}
