import type { Instant } from '../../model/records';
import { latest, type Placement } from '../observations';
import type { History } from './history';

/** When the audit log or a kubelet shows that an object was gone. */
export function findRemoval(
  { writes, snapshots }: History,
  placements: Placement[],
): Instant | null {
  const asked = writes.some(
    ({ verb, subresource }) => verb.startsWith('delete') || subresource === 'eviction',
  );
  const last = writes.at(-1);
  const proven = writes.findLast(({ removes }) => removes);
  if (proven) return proven.time;
  // With no bodies, only a later sight of it tells a deletion that hangs from one that is done.
  const seen = snapshots.at(-1);
  const isSeenLater =
    seen !== undefined &&
    (seen.time === null ? !!seen.body.metadata.deletionTimestamp : seen.time > (last?.time ?? 0));
  if (asked && last!.removes === null && !isSeenLater) {
    const isEnd = last!.verb.startsWith('delete') || last!.subresource !== 'status';
    if (isEnd) return last!.time;
  }
  const left = latest(placements.filter(({ isGone }) => isGone).map(({ time }) => time));
  const came = latest(placements.filter(({ isGone }) => !isGone).map(({ time }) => time));
  return left !== null && left >= (came ?? 0) ? left : null;
}
