import {
  allShutdowns,
  fromAuditLines,
  isAnnotatedLate,
  KUBE_APISERVER,
  type Request,
} from '../../cluster/api-servers';
import { Flag } from '../../model/records';
import type { RuleContext } from '../rule';

/** The monitor's older form lists no IDs: it counts every annotated request. */
export async function findListed(context: RuleContext, ids: string[]): Promise<Request[]> {
  const { store } = context;
  const audit = { source: 'audit', server: KUBE_APISERVER } as const;
  const annotated = fromAuditLines(await store.find({ ...audit, anyFlag: Flag.shutdownAnnotated }));
  if (ids.length === 0) return annotated.filter(isAnnotatedLate);
  const wanted = new Set(ids);
  const isWanted = ({ auditId = '' }: Request): boolean => wanted.delete(auditId);
  const found = annotated.filter(isWanted);
  for (const { start: from, end: to } of await allShutdowns(context)) {
    if (wanted.size === 0) break;
    const lines = await store.find({ ...audit, from, to, phrases: [...wanted] });
    found.push(...fromAuditLines(lines).filter(isWanted));
  }
  return found.sort((a, b) => a.received - b.received);
}
