import { groupBy } from '../../../model/collections';
import type { Instant } from '../../../model/records';
import type { RuleContext } from '../../rule';
import { type ApiFault, apiFaultOf } from '../api-faults';
import { apiHistory, type Outage, outageAt } from '../outages/find';
import { byTime, isTimed, SECOND, splitAtGaps, TEXT_SOURCES, type Timed } from '../records';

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
export const LOSS = /failed to renew lease|leader ?election lost|\blost master\b/i;
/** Old client-go reports a failed renewal even when it was asked to stop. */
export const ASKED_TO_STOP = /renew lease.{0,200}context canceled|received SIGTERM|SIGINT signal/i;
/** OpenShift's 107 s is the longest in common use; the default is 10 s. */
export const RENEW_DEADLINE = 110 * SECOND;

const LEASE_NAME = /(?:renew lease |resource lock |lock=")([\w.-]+\/[\w.:-]*\w)/;
const MAX_LOSSES = 300;
const ERRORS_READ = 8;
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
  const losses: Omit<LeaseLoss, 'key'>[] = [];
  for (const said of [...byWriter.values()].flatMap((own) => splitAtGaps(own, ONE_LOSS))) {
    const lost = said.at(-1)!;
    const { time, file, unit = '', pod = '' } = lost;
    const window = { file, unit, pod, from: time - RENEW_DEADLINE, to: time };
    const ids = await store.select({ ...window, phrases: LOCK_PHRASES });
    const errors = (await store.read(ids.slice(-ERRORS_READ))).filter(isTimed);
    // Without a failed renewal, it gave the lease up while shutting down.
    if (errors.length === 0 && lost.level !== 'fatal') continue;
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

/** A lease has one holder, so two losses of it at once are one loss in two files. */
function withoutCopies<Loss extends { time: Instant; lease: string | null }>(all: Loss[]): Loss[] {
  return all.filter(
    ({ lease, time }, index) =>
      lease === null ||
      !all.slice(0, index).some((other) => other.lease === lease && time - other.time < ONE_LOSS),
  );
}
