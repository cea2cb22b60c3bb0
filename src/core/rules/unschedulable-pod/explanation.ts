import type { Cluster, ClusterObject } from '../../cluster';
import type { Fault } from '../../model/faults';
import type { Instant } from '../../model/records';
import type { Store } from '../../store/store';

/** A pod that found no node, and when. */
export interface Pending {
  pod: ClusterObject;
  spec: unknown;
  since: Instant | null;
  cluster: Cluster;
  store: Store;
}

export interface Explanation extends Partial<
  Pick<Fault, 'facts' | 'evidence' | 'triggers' | 'dependsOn' | 'sections' | 'hints'>
> {
  /** Completes "… cannot be scheduled: ". */
  why: string;
  /** Sentences to follow the scheduler's own. */
  more?: string;
  next: string;
}
