import {
  type Monitor,
  MONITOR_TITLES,
  monitorPattern,
  monitorReport,
} from '../cluster/api-servers';
import type { Fault } from '../model/faults';
import type { Store } from '../store/store';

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
      return { patterns: [], shows, seenBy: 'anyone', monitor: monitorPattern(each) };
    }),
    hints: monitors.map((each) => {
      if (monitorReport(store, each))
        return { kind: 'test', testId: '', role: 'failing', message: mark };
      const name = `[sig-api-machinery][Feature:APIServer][Late] ${MONITOR_TITLES[each]}`;
      return { kind: 'test-name', name, message: mark };
    }),
  };
}
