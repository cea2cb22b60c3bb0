import type { Store } from '../store/store';
import type { Cluster } from './cluster';

export type * from './cluster';

export function openCluster(store: Store): Cluster {
  void store;
  const none = async (): Promise<never[]> => [];
  return {
    ...{ kinds: none, list: none, named: none, suspects: none, events: none, requests: none },
    find: async () => null,
  };
}
