import {
  lateConnectionDocuments,
  lateRequestDocuments,
  type LateConnections,
} from '../../formats/documents';
import type { Position } from '../../model/records';
import type { Store } from '../../store/store';

export type { LateConnections };

const WORST_FIRST = ['fail', 'flake', 'pass'];

/** The worst that origin's LateConnections monitor saw, in any phase of the job. */
export function monitoredLateConnections(store: Store): LateConnections | undefined {
  return store
    .documents(lateConnectionDocuments)
    .map(({ data }) => data)
    .sort((a, b) => WORST_FIRST.indexOf(a.result) - WORST_FIRST.indexOf(b.result))[0];
}

/** The requests that origin's audit monitor found late, if it found any. */
export function monitoredLateRequests(store: Store): { ids: string[]; at: Position } | undefined {
  const lists = store.documents(lateRequestDocuments);
  const ids = [...new Set(lists.flatMap(({ data }) => data.auditIds))];
  return lists[0] && { ids, at: lists[0] };
}
