import { groupBy } from '../../model/collections';
import type { Fault } from '../../model/faults';
import { pointAt } from '../../model/cite';
import type { Position } from '../../model/records';
import { escapeRegExp } from '../../model/text';
import type { Store } from '../../store/store';
import { statedVerdicts } from '../verdicts';

/** The titles of origin's monitors of API servers. Two of them are prefixes of others. */
const TITLES = {
  ungraceful: 'kubelet terminates kube-apiserver gracefully',
  ungracefulInLog: 'kubelet terminates kube-apiserver gracefully extended',
  timeout: 'kube-apiserver terminates within graceful termination period',
  late: 'API LBs follow /readyz of kube-apiserver and stop sending requests',
  early: "API LBs follow /readyz of kube-apiserver and don't send request early",
  audited:
    'API LBs follow /readyz of kube-apiserver and stop sending requests before server shutdowns for external clients',
};
export type Monitor = keyof typeof TITLES;

export interface MonitorReport {
  result: 'pass' | 'flake' | 'fail';
  message: string;
  at: Position;
}

function namePattern(monitor: Monitor): RegExp {
  return new RegExp(`(?:^|\\] ?)${escapeRegExp(TITLES[monitor])}(?: ?\\[|$)`);
}

/** The worst that the run's reports state of a monitor. origin reports a flake as a failure and a pass. */
export function monitorReport(store: Store, monitor: Monitor): MonitorReport | null {
  const stated = statedVerdicts(store, namePattern(monitor));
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

/**
 * The fields of a fault that is over, and that fails only the `monitors` that look for it. `mark`
 * goes above their source, whether or not the run reports them.
 */
export function caughtBy(
  store: Store,
  monitors: readonly Monitor[],
  { shows, mark }: { shows: string; mark: string },
): Pick<Fault, 'ending' | 'onlyBySymptom' | 'symptoms' | 'hints'> {
  return {
    ending: 'recovered',
    onlyBySymptom: true,
    symptoms: monitors.map((each) => {
      return { patterns: [], shows, seenBy: 'anyone', monitor: namePattern(each) };
    }),
    hints: monitors.map((each) => {
      if (monitorReport(store, each))
        return { kind: 'test', testId: '', role: 'failing', message: mark };
      const name = `[sig-api-machinery][Feature:APIServer][Late] ${TITLES[each]}`;
      return { kind: 'test-name', name, message: mark };
    }),
  };
}
