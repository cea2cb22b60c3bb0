import { groupBy } from '../../model/collections';
import { pointAt } from '../../model/cite';
import type { Position } from '../../model/records';
import { type Monitor, monitorNamed } from '../../model/monitors';
import type { Store } from '../../store/store';
import { readMonitorEntries } from '../monitor-reports';

export interface MonitorReport {
  result: 'pass' | 'flake' | 'fail';
  message: string;
  at: Position;
}

/** The worst that the run's reports state of a monitor. origin reports a flake as a failure and a pass. */
export function monitorReport(store: Store, monitor: Monitor): MonitorReport | null {
  const stated = readMonitorEntries(store, /./).filter(
    ({ name }) => monitorNamed(name) === monitor,
  );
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
