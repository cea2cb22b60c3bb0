import type { FullRecord, TimeRange } from '../../model/records';
import type { Filter, Store } from '../../store/store';
import { auditSources } from './audit-logs';
import type { Notice } from './notices';
import { KUBE_APISERVER, KUBE_NAMESPACE, POD_PREFIX } from './servers';

export type TestReason =
  'no-event' | 'rejected-gracefully' | 'server-error' | 'no-rejection' | 'no-audit-log' | 'no-node';

/** What origin's outcome-based LateConnections test makes of one event, flaws included. */
export interface Verdict {
  verdict: 'pass' | 'flake' | 'fail';
  reason: TestReason;
  node: string | null;
  window: TimeRange | null;
  /** Lines, not requests: the test counts every stage, client and path. */
  tooMany: FullRecord[];
  serverErrors: FullRecord[];
}

const BEFORE_MS = 60_000;
const AFTER_MS = 10_000;

/** The event tests list one namespace. */
export function isSeenByTests({ namespace }: Notice): boolean {
  return (namespace ?? KUBE_NAMESPACE) === KUBE_NAMESPACE;
}

export async function judgeAsTest(store: Store, event: Notice | null): Promise<Verdict> {
  const nothing = { node: null, window: null, tooMany: [], serverErrors: [] };
  if (!event || !isSeenByTests(event)) return { ...nothing, verdict: 'pass', reason: 'no-event' };
  const { subject, host } = event;
  const node = subject?.startsWith(POD_PREFIX) ? subject.slice(POD_PREFIX.length) : host;
  if (!node) return { ...nothing, verdict: 'fail', reason: 'no-node' };

  const time = event.lastTimestamp ?? event.time;
  const window = { from: time - BEFORE_MS, to: time + AFTER_MS };
  const audit = auditOfNode(store, node);
  if (!audit) return { ...nothing, node, window, verdict: 'fail', reason: 'no-audit-log' };

  const lines = await store.find({ ...audit, ...window, code: (c) => c === 429 || c >= 500 });
  const tooMany = lines.filter((line) => line.code === 429);
  const serverErrors = lines.filter((line) => line.code !== 429);
  const seen = { node, window, tooMany, serverErrors };
  if (serverErrors.length > 0) return { ...seen, verdict: 'fail', reason: 'server-error' };
  if (tooMany.length === 0) return { ...seen, verdict: 'fail', reason: 'no-rejection' };
  return { ...seen, verdict: 'flake', reason: 'rejected-gracefully' };
}

/** The test asks for the node by name, so a host name that is only its first label finds nothing. */
function auditOfNode(store: Store, node: string): Filter | null {
  const base = { source: 'audit', server: KUBE_APISERVER } as const;
  const names = [...new Set(auditSources(store, KUBE_APISERVER).map((source) => source.node))];
  const own = names.filter((name) => name === node || node.startsWith(`${name}.`));
  if (own.length > 0) return { ...base, node: own };
  return names.length > 0 && names.every((name) => !name) ? base : null;
}
