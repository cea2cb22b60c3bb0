import type { SlowCall } from '../../cluster/api-calls';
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

/** `DELETE events (namespace)`, `GET /readyz`. */
export function rowName({ resource, subresource, verb, scope }: SlowCall['labels']): string {
  const target = [resource, subresource].filter(Boolean).join('/');
  return `${verb} ${target}${scope === '' || scope === 'resource' ? '' : ` (${scope})`}`;
}
