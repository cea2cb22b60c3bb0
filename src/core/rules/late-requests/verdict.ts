import {
  auditedHosts,
  fleetAuditFilter,
  isMonitored,
  KUBE_APISERVER,
  type LateTraffic,
  POD_PREFIX,
  type ServerEvent,
  type Shutdown,
} from '../../cluster/api-servers';
import type { LateConnections, MonitorResult } from '../../model/monitors';
import type { FullRecord, TimeRange } from '../../model/records';
import type { Store } from '../../store/store';
import type { ClientLogs } from './clients';

/** One shutdown: what happened, beside what the monitor makes of it. */
export interface JudgedShutdown extends LateTraffic, ClientLogs {
  verdict: MonitorVerdict;
  /** A report states the monitor's result, so `verdict` is no prediction. */
  isReported: boolean;
  /** Those of other servers, in the minute before. */
  otherShutdowns: Shutdown[];
}

type AuditReason =
  'no-node' | 'no-audit-log' | 'server-error' | 'no-rejection' | 'rejected-gracefully';

/** What origin's LateConnections monitor makes of one shutdown, flaws included. */
export interface MonitorVerdict {
  /** Null where it failed on an Event that the run does not hold. */
  result: MonitorResult | null;
  reason: 'no-event' | 'any-event' | 'reported' | AuditReason;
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
