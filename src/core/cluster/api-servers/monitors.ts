import { groupBy } from '../../model/collections';
import { pointAt } from '../../model/cite';
import type { Position } from '../../model/records';
import { escapeRegExp } from '../../model/text';
import type { Store } from '../../store/store';
import { readMonitorEntries } from '../monitor-reports';

/** The titles of origin's monitors of API servers. Two of them are prefixes of others. */
export const MONITOR_TITLES = {
  ungraceful: 'kubelet terminates kube-apiserver gracefully',
  ungracefulInLog: 'kubelet terminates kube-apiserver gracefully extended',
  timeout: 'kube-apiserver terminates within graceful termination period',
  late: 'API LBs follow /readyz of kube-apiserver and stop sending requests',
  early: "API LBs follow /readyz of kube-apiserver and don't send request early",
  audited:
    'API LBs follow /readyz of kube-apiserver and stop sending requests before server shutdowns for external clients',
};
export type Monitor = keyof typeof MONITOR_TITLES;

export interface MonitorReport {
  result: 'pass' | 'flake' | 'fail';
  message: string;
  at: Position;
}

export function monitorPattern(monitor: Monitor): RegExp {
  return new RegExp(`(?:^|\\] ?)${escapeRegExp(MONITOR_TITLES[monitor])}(?: ?\\[|$)`);
}

/** The worst that the run's reports state of a monitor. origin reports a flake as a failure and a pass. */
export function monitorReport(store: Store, monitor: Monitor): MonitorReport | null {
  const stated = readMonitorEntries(store, monitorPattern(monitor));
  if (stated.length === 0) return null;
  const message = stated
    .map((each) => each.message)
    .join('\n')
    .trim();
  const at = pointAt(stated.find((each) => each.message) ?? stated[0]!);
  const reports = [...groupBy(stated, ({ file }) => file).values()];
  const hasFailed = reports.some((attempts) => attempts.every(({ failed }) => failed));
  return { result: hasFailed ? 'fail' : message ? 'flake' : 'pass', message, at };
}
