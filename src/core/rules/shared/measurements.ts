import type { MeasurementFailure } from '../../cluster/measurements';
import type { FaultHint } from '../../model/faults';

/** Marks a measurement in its config, whose path the entry for a whole load test gives. */
export function markMeasurement(
  identifier: string,
  failures: readonly MeasurementFailure[],
  message: string,
): FaultHint {
  const config = failures.find((failure) => failure.config)?.config ?? null;
  return { kind: 'measurement', identifier, action: 'gather', config, message };
}
