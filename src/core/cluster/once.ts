import type { Store } from '../store/store';
import type { ClusterObjects } from './cluster';

/** What an analysis of a run may ask. A rule's context is one. */
export interface OpenRun {
  store: Store;
  cluster: ClusterObjects;
}

/** Makes an analysis run once for a run, however many rules ask. */
export function oncePerRun<Run extends { store: Store }, Result>(
  analyse: (run: Run) => Result,
): (run: Run) => Result {
  const results = new WeakMap<Store, Result>();
  return (run) => {
    if (!results.has(run.store)) results.set(run.store, analyse(run));
    return results.get(run.store)!;
  };
}
