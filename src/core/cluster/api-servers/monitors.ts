import { lateConnectionDocuments, lateRequestDocuments } from '../../formats/documents';
import type { LateConnections } from '../../model/monitors';
import { Flag, type Position } from '../../model/records';
import type { Filter, Store } from '../../store/store';
import { KUBE_APISERVER } from './identity';
import { fromAuditLines, isAnnotatedLate, type Request } from './requests';
import { allShutdowns, type RunWithServers } from './servers';

const WORST_FIRST = ['fail', 'flake', 'pass'];

/** The worst that origin's LateConnections monitor saw, in any phase of the job. */
export function monitoredLateConnections(store: Store): LateConnections | undefined {
  const all = store.documents(lateConnectionDocuments).map(({ data }) => data);
  return all.sort((a, b) => WORST_FIRST.indexOf(a.result) - WORST_FIRST.indexOf(b.result))[0];
}

/** The requests that origin's audit monitor found late, and the IDs of those that the run lacks. */
export async function monitoredLateRequests(
  run: RunWithServers,
): Promise<{ at: Position; ids: string[]; requests: Request[]; missing: string[] } | null> {
  const lists = run.store.documents(lateRequestDocuments);
  if (!lists[0]) return null;
  const ids = [...new Set(lists.flatMap(({ data }) => data.auditIds))];
  const missing = new Set(ids);
  const find = async (filter: Filter): Promise<Request[]> =>
    fromAuditLines(await run.store.find({ source: 'audit', server: KUBE_APISERVER, ...filter }));
  const isListed = ({ auditId = '' }: Request): boolean => missing.delete(auditId);
  const annotated = await find({ anyFlag: Flag.shutdownAnnotated });
  // The monitor's older form lists no IDs: it counts every annotated request.
  const requests = annotated.filter(ids.length > 0 ? isListed : isAnnotatedLate);
  for (const { start: from, end: to } of await allShutdowns(run)) {
    if (missing.size === 0) break;
    requests.push(...(await find({ from, to, phrases: [...missing] })).filter(isListed));
  }
  requests.sort((a, b) => a.received - b.received);
  return { at: lists[0], ids, requests, missing: [...missing] };
}
