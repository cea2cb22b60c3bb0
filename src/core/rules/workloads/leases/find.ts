import { groupBy } from '../../../model/collections';
import type { Instant } from '../../../model/records';
import type { RuleContext } from '../../unported';
import { type ApiFault, apiFaultOf } from '../api-faults';
import { apiHistory, type Outage, outageAt } from '../outages/find';
import {
  byTime,
  isTimed,
  isWithin,
  readRows,
  rowsWith,
  SECOND,
  splitAtGaps,
  TEXT_SOURCES,
  type Timed,
} from '../records';

export interface LeaseLoss {
  /** Of the finding that reports it. */
  key: string;
  time: Instant;
  lease: string | null;
  lost: Timed;
  /** The most telling failure to renew. */
  error: Timed | undefined;
  fault: ApiFault | null;
  outage: Outage | undefined;
}

export const LOSS_PHRASES = [
  'ailed to renew lease',
  'eaderelection lost',
  'eader election lost',
  'lost master',
];
export const LOCK_PHRASES = [
  'rror retrieving resource lock',
  'rror retrieving lease lock',
  'ailed to update lock',
  'ailed to update lease',
];
/** Near the start, because operators quote the logs of other programs. */
export const LOSS = /^[^\n{]{0,80}(?:failed to renew lease|leader ?election lost|\blost master\b)/i;
const LOCK_ERROR = /^[^\n{]{0,80}(?:error retrieving|failed to update) /i;
/** Old client-go reports a failed renewal even when it was asked to stop. */
export const ASKED_TO_STOP = /renew lease.{0,200}context canceled|received SIGTERM|SIGINT signal/i;
/** OpenShift's 107 s is the longest in common use; the default is 10 s. */
export const RENEW_DEADLINE = 110 * SECOND;

const LEASE_NAME = /(?:renew lease |resource lock |lock=")([\w.-]+\/[\w.:-]*\w)/;
const MAX_LOSSES = 300;
const ERRORS_READ = 8;
/** Renewals are retried more often than this, so a longer silence means that one worked. */
const RETRY_PERIOD = 40 * SECOND;
const ONE_LOSS = 3 * SECOND;
const ONE_INCIDENT = 60 * SECOND;

export async function leaseLosses(context: RuleContext): Promise<LeaseLoss[]> {
  const { store } = context;
  const history = await context.shared(apiHistory);
  const lines = await store.find({
    source: TEXT_SOURCES,
    phrases: LOSS_PHRASES,
    limit: MAX_LOSSES,
  });
  const byWriter = groupBy(
    lines.filter(isTimed).filter(({ message }) => LOSS.test(message)),
    ({ node, pod, container, unit, file }) => `${node} ${pod ?? unit ?? file} ${container}`,
  );
  const files = lines.map(({ file }) => file);
  const attempts = groupBy(await rowsWith(store, LOCK_PHRASES, files), ({ file }) => file);
  const losses: Omit<LeaseLoss, 'key'>[] = [];
  for (const said of [...byWriter.values()].flatMap((own) => splitAtGaps(own, ONE_LOSS))) {
    const lost = said.at(-1)!;
    const { time, file, unit, pod } = lost;
    const before = (attempts.get(file) ?? []).filter(
      (row) =>
        row.unit === unit &&
        row.pod === pod &&
        isWithin(row.time ?? NaN, time - RENEW_DEADLINE, time),
    );
    const read = await readRows(store, before.slice(-ERRORS_READ));
    const errors = leadingUpTo(
      time,
      read.filter(isTimed).filter(({ message }) => LOCK_ERROR.test(message)),
    );
    // Without a failed renewal, it gave the lease up while shutting down.
    if (read.length === 0 && lost.level !== 'fatal') continue;
    if (said.some(({ message }) => ASKED_TO_STOP.test(message))) continue;
    // The very last error is often the client's own rate limiter.
    const error = errors.findLast(({ message }) => apiFaultOf(message)) ?? errors.at(-1);
    const fault = error ? apiFaultOf(error.message) : null;
    const outage = outageAt(history, error?.time ?? time, fault?.cause ?? 'api-unreachable');
    const names = [...said, ...errors].map(({ message }) => LEASE_NAME.exec(message)?.[1]);
    const lease = names.find(Boolean) ?? null;
    losses.push({ time, lease, lost, error, fault, outage: fault ? outage : undefined });
  }
  return splitAtGaps(withoutCopies(losses.sort(byTime)), ONE_INCIDENT).flatMap((group, index) =>
    group.map((loss) => ({ ...loss, key: `lease-lost:${index}` })),
  );
}

/** The errors that follow one another without a break until a loss at `time`. */
export function leadingUpTo<Line extends { time: Instant | null }>(
  time: Instant | null,
  errors: Line[],
): Line[] {
  const breakAt = errors.findLastIndex(
    (error, index) => (errors[index + 1]?.time ?? time ?? NaN) - (error.time ?? NaN) > RETRY_PERIOD,
  );
  return errors.slice(breakAt + 1);
}

/** A lease has one holder, so two losses of it at once are one loss in two files. */
function withoutCopies<Loss extends { time: Instant; lease: string | null }>(all: Loss[]): Loss[] {
  return all.filter(
    ({ lease, time }, index) =>
      lease === null ||
      !all.slice(0, index).some((other) => other.lease === lease && time - other.time < ONE_LOSS),
  );
}
