import type { Fault, Symptom } from '../../model/faults';
import type { Monitor } from '../../model/monitors';

/** The fields of a fault that is over, and that only the `monitors` that look for it can see. */
export function caughtBy(
  monitors: readonly Monitor[],
  seen: Omit<Extract<Symptom, { seenBy: 'monitor' }>, 'seenBy' | 'monitor'>,
): Pick<Fault, 'ending' | 'explains' | 'symptoms'> {
  return {
    ending: 'recovered',
    explains: 'by-symptom',
    symptoms: monitors.map((monitor) => ({ seenBy: 'monitor', monitor, ...seen })),
  };
}
