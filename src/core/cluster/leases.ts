import type { Subject } from '../model/subjects';
import { type ApiError, readApiError } from './api-clients';
import type { LogLine } from './containers';

/** A controller's own account of losing its leader lease. */
export interface LeaseLoss {
  lease: Subject | null;
  lost: LogLine;
  /** The most telling failure to renew. */
  error: LogLine | undefined;
  apiError: ApiError | null;
}

export const LEASE_LOST_PHRASES = [
  'ailed to renew lease',
  'eaderelection lost',
  'eader election lost',
  'lost master',
];
/** Near the start, because operators quote the logs of other programs. */
export const LEASE_LOST =
  /^[^\n{]{0,80}(?:failed to renew lease|leader ?election lost|\blost master\b)/i;
const RENEWAL_ERROR =
  /^[^\n{]{0,80}(?:error retrieving (?:resource|lease) lock|failed to update (?:lock|lease))/i;
/** Old client-go reports a failed renewal even when it was asked to stop. */
const ASKED_TO_STOP = /renew lease.{0,200}context canceled|received SIGTERM|SIGINT signal/i;
const LEASE_NAME = /(?:renew lease |resource lock |lock=")([\w.-]+)\/([\w.:-]*\w)/;
/** Renewals are retried more often than this, so a longer silence means that one worked. */
const RETRY_PERIOD_MS = 40_000;

/** The loss that ends these lines of one program, unless it gave the lease up or won it back. */
export function readLeaseLoss(lines: readonly LogLine[]): LeaseLoss | null {
  const at = lines.findLastIndex(({ message }) => LEASE_LOST.test(message));
  const lost = lines[at];
  if (!lost || lines.some(({ message }) => ASKED_TO_STOP.test(message))) return null;
  if (lines.slice(at).some(({ message }) => /acquired lease/.test(message))) return null;
  const all = lines.slice(0, at).filter(({ message }) => RENEWAL_ERROR.test(message));
  const workedAfter = all.findLastIndex(
    ({ time }, i) => (all[i + 1]?.time ?? lost.time ?? NaN) - (time ?? NaN) > RETRY_PERIOD_MS,
  );
  const errors = all.slice(workedAfter + 1);
  // Without a failed renewal, it gave the lease up while shutting down.
  if (all.length === 0 && lost.level !== 'fatal') return null;
  // The very last error is often the client's own rate limiter.
  const error = errors.findLast(({ message }) => readApiError(message)) ?? errors.at(-1);
  const [, namespace, name] =
    lines.map(({ message }) => LEASE_NAME.exec(message)).findLast(Boolean) ?? [];
  return {
    lease: namespace && name ? { kind: 'Lease', namespace, name } : null,
    lost,
    error,
    apiError: error ? readApiError(error.message) : null,
  };
}
