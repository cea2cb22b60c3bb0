import {
  auditedHosts,
  fleetAuditFilter,
  isMonitored,
  KUBE_APISERVER,
  type LateConnections,
  POD_PREFIX,
  type ServerEvent,
} from '../../cluster/api-servers';
import type { MonitorResult } from '../../model/monitors';
import type { FullRecord, TimeRange } from '../../model/records';
import type { Store } from '../../store/store';

export const REASONS = {
  'no-event': 'it sees no LateConnections event',
  'any-event': 'its older form fails on any LateConnections event',
  reported: 'as its report says',
  'rejected-gracefully': '429s and no 5xx',
  'server-error': 'a 5xx in the window',
  'no-rejection': 'no 429, so it assumes resets',
  'no-audit-log': 'no audit log for the node',
  'no-node': 'the event names no node',
};

/** What origin's LateConnections monitor makes of one shutdown, flaws included. */
export interface MonitorVerdict {
  /** Null where it failed on an Event that the run does not hold. */
  result: MonitorResult | null;
  reason: keyof typeof REASONS;
  node?: string;
  window?: TimeRange;
  /** Lines, not requests: the monitor counts every stage, client and path. */
  tooMany: FullRecord[];
  serverErrors: FullRecord[];
}

const BEFORE_MS = 60_000;
const AFTER_MS = 10_000;
const NO_LINES = { tooMany: [], serverErrors: [] };

/** One verdict for each shutdown's Event. The report outranks what is worked out from the audit log. */
export async function judgeEvents(
  store: Store,
  events: readonly (ServerEvent | null)[],
  report: LateConnections | undefined,
): Promise<MonitorVerdict[]> {
  const verdicts = await Promise.all(events.map((event) => applyAuditRule(store, event)));
  if (!report) return verdicts;
  const onEvents = (change: (verdict: MonitorVerdict) => MonitorVerdict): MonitorVerdict[] =>
    verdicts.map((verdict) => (verdict.reason === 'no-event' ? verdict : change(verdict)));
  const reported: MonitorVerdict = { ...NO_LINES, result: report.result, reason: 'reported' };
  if (report.result === 'pass') return onEvents(() => reported);
  if (verdicts.every(({ reason }) => reason === 'no-event')) {
    return verdicts.map((verdict) => ({ ...verdict, result: null }));
  }
  if (report.countsAnyEvent) return onEvents(() => ({ ...reported, reason: 'any-event' }));
  if (report.result === 'fail' && verdicts.some(({ result }) => result === 'fail')) return verdicts;
  return onEvents((verdict) => (verdict.result === report.result ? verdict : reported));
}

async function applyAuditRule(store: Store, event: ServerEvent | null): Promise<MonitorVerdict> {
  if (!event || !isMonitored(event)) return { ...NO_LINES, result: 'pass', reason: 'no-event' };
  const { pod, node: host, lastTimestamp } = event.written;
  const node = pod?.startsWith(POD_PREFIX) ? pod.slice(POD_PREFIX.length) : host;
  if (!node) return { ...NO_LINES, result: 'fail', reason: 'no-node' };

  const time = lastTimestamp ?? event.time;
  const window = { from: time - BEFORE_MS, to: time + AFTER_MS };
  const fleet = { cluster: event.server.cluster, program: KUBE_APISERVER };
  const hosts = auditedHosts(store, fleet);
  // It asks for the node by name, so a host name that is only its first label finds nothing.
  const own = hosts.filter(
    (name) => name === node || node.startsWith(`${name}.`) || (hosts.length === 1 && !name),
  );
  if (own.length === 0)
    return { ...NO_LINES, node, window, result: 'fail', reason: 'no-audit-log' };

  const audit = { ...fleetAuditFilter(store, fleet), node: own, ...window };
  const tooMany = await store.find({ ...audit, code: (code) => code === 429 });
  const serverErrors = await store.find({ ...audit, code: (code) => code >= 500 });
  const seen = { node, window, tooMany, serverErrors };
  if (serverErrors.length > 0) return { ...seen, result: 'fail', reason: 'server-error' };
  if (tooMany.length === 0) return { ...seen, result: 'fail', reason: 'no-rejection' };
  return { ...seen, result: 'flake', reason: 'rejected-gracefully' };
}
