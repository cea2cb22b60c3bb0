import {
  LEASE_LOST,
  LEASE_LOST_PHRASES,
  type LeaseLoss,
  readLeaseLoss,
} from '../../cluster/leases';
import { groupBy, splitAtGaps } from '../../model/collections';
import type { FullRecord, Instant, Row } from '../../model/records';
import type { RuleContext } from '../rule';

export type Loss = LeaseLoss & { time: Instant; holder: FullRecord };

export const RENEWAL_PHRASES = [
  'rror retrieving resource lock',
  'rror retrieving lease lock',
  'ailed to update lock',
  'ailed to update lease',
];
/** OpenShift's 107 s is the longest in common use; the default is 10 s. */
export const RENEW_DEADLINE_MS = 110_000;
const RENEWALS_READ = 8;
const ONE_LOSS_MS = 3000;
const source = ['log', 'journal'] as const;

function writerKey({ node, pod, container, unit, program, file }: Row): string {
  return [node, pod ?? unit ?? `${file} ${program}`, container].join(' ');
}

/** Oldest first. */
export async function findLosses({ store }: RuleContext): Promise<Loss[]> {
  const lines = (await store.find({ source, phrases: LEASE_LOST_PHRASES })).filter(
    ({ time, message }) => time !== null && LEASE_LOST.test(message),
  );
  if (lines.length === 0) return [];
  const ids = await store.select({ source, phrases: RENEWAL_PHRASES });
  const renewals = groupBy(
    ids.map((id) => store.row(id)),
    writerKey,
  );
  const losses: Loss[] = [];
  for (const [writer, own] of groupBy(lines, writerKey)) {
    for (const said of splitAtGaps(own, ({ time }) => time!, ONE_LOSS_MS)) {
      const holder = said.at(-1)!;
      const time = holder.time!;
      const before = (renewals.get(writer) ?? []).filter(
        (row) => row.time !== null && row.time >= time - RENEW_DEADLINE_MS && row.time <= time,
      );
      const errors = await store.read(before.slice(-RENEWALS_READ).map(({ id }) => id));
      const loss = readLeaseLoss([...errors, ...said]);
      if (loss) losses.push({ ...loss, time, holder });
    }
  }
  // A lease has one holder, so two losses of it at once are one loss in two files.
  const byLease = groupBy(losses.sort(byTime), (loss) =>
    loss.lease ? `${loss.lease.namespace}/${loss.lease.name}` : loss,
  );
  return [...byLease.values()]
    .flatMap((own) => splitAtGaps(own, ({ time }) => time, ONE_LOSS_MS).map(([first]) => first!))
    .sort(byTime);
}

function byTime(a: Loss, b: Loss): number {
  return a.time - b.time;
}
