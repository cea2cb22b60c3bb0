import type { Cluster } from '../../cluster';
import { SYNC_LOOP_PHRASES } from '../../cluster/component-lines';
import type { FullRecord, Instant, Position, TimeRange } from '../../model/records';
import type { Store } from '../../store/store';

type Sign = Position & { time: Instant | null };

/** A time in which a part of the control plane did no work. */
export interface Gap extends TimeRange {
  how: 'manifest' | 'lease';
  /** The best guess at the moment that it stopped. */
  stoppedAt: Instant;
  last: Sign;
  next: Sign | undefined;
}

/** A leader renews every two seconds, and another takes over within twenty. */
const RENEWAL_MS = 2000;
const SHORTEST_MS = 25_000;
/** A restarted leader waits this long for its old lease to run out. */
const LEASE_MS = 15_000;

/** The kubelets' lines on static pods that came or went. */
export async function readManifestLines(store: Store): Promise<FullRecord[]> {
  const lines = await store.find({ source: ['log', 'journal'], phrases: SYNC_LOOP_PHRASES });
  return lines.filter(({ message, time }) => time !== null && message.includes('"file"'));
}

export function findManifestGaps(part: string, manifestLines: FullRecord[], store: Store): Gap[] {
  const lines = manifestLines.filter(({ message }) => message.includes(`${part}-`));
  const gaps: Gap[] = [];
  for (const last of lines.filter(({ message }) => message.includes('REMOVE'))) {
    const from = last.time!;
    // A changed manifest is removed and added at once, in either order.
    const next = lines.find(
      ({ message, time }) => !message.includes('REMOVE') && time! >= from - RENEWAL_MS,
    );
    const to = next?.time ?? store.range!.to;
    if (to - from < SHORTEST_MS || gaps.some((gap) => gap.to >= from)) continue;
    gaps.push({
      how: 'manifest',
      from,
      to: next ? to + LEASE_MS : to,
      stoppedAt: from,
      last,
      next,
    });
  }
  return gaps;
}

export async function findLeaseGaps(part: string, cluster: Cluster, store: Store): Promise<Gap[]> {
  const gaps: Gap[] = [];
  for (const lease of await cluster.bearers('Lease', part)) {
    const renewals = await lease.writes();
    for (const [index, last] of renewals.entries()) {
      const next = renewals[index + 1];
      const [from, to] = [
        last.time,
        next?.time ?? store.segments({ file: last.file }).at(-1)?.range?.to ?? 0,
      ];
      if (to - from < SHORTEST_MS) continue;
      // A silent API server or a lost piece of the log holds no other renewals either.
      const others = await cluster.requests({
        resource: 'leases',
        from: from + LEASE_MS / 3,
        to: to - LEASE_MS,
      });
      if (
        !others.some(({ file }) => file === last.file) ||
        others.length < (to - from) / SHORTEST_MS
      )
        continue;
      gaps.push({ how: 'lease', from, to, stoppedAt: from + RENEWAL_MS / 2, last, next });
    }
  }
  return gaps;
}
