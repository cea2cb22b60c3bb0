import { listAt, stringAt, uniqueBy, valueAt } from '../../model/collections';
import type { Instant } from '../../model/records';
import { parseInstant } from '../../model/time';
import type { ObjectBody, Snapshot } from '../cluster';
import { latest, type SeenBody } from '../observations';
import { podColumns } from '../pod-columns';

type Seen = Snapshot & Pick<SeenBody, 'isRow'>;

const STAMP_KEY =
  /"(?:creationTimestamp|last(?:Transition|Update|Heartbeat)Time|startedAt|finishedAt|renewTime)":"([^"]+)"/g;

/** A body cannot be older than the last time that it gives. */
export function lastStampIn({ metadata, spec, status }: ObjectBody): Instant | null {
  const text = JSON.stringify([metadata, valueAt(spec, 'renewTime') && spec, status]);
  return latest(Array.from(text.matchAll(STAMP_KEY), (match) => parseInstant(match[1])));
}

/**
 * Puts one object's bodies in order. A dump has no time, so it goes last, unless its
 * `resourceVersion` is older than that of a body with one.
 */
export function inOrder(audited: Snapshot[], seen: Seen[], kind: string): Snapshot[] {
  const timed: Seen[] = [...audited, ...seen.filter(({ time }) => time !== null)];
  const ordered = timed.sort((a, b) => a.time! - b.time!);
  const untimed = uniqueBy(
    seen.filter(({ time }) => time === null),
    (snapshot) => version(snapshot) || snapshot,
  ).sort((a, b) => richness(a, b) || version(a) - version(b));
  for (const snapshot of untimed) {
    const own = version(snapshot);
    const last = ordered.findLast((other) => !other.partial);
    const isOlder = own > 0 && last !== undefined && version(last) > own;
    const at = isOlder ? ordered.findIndex((other) => version(other) > own) : ordered.length;
    ordered.splice(at, 0, snapshot);
  }
  const fullest =
    ordered.findLast(({ partial }) => !partial) ?? ordered.findLast(({ isRow }) => !isRow);
  let previous: Snapshot | undefined;
  const printed = new Set(seen);
  return ordered.map((snapshot) => {
    if (!printed.has(snapshot)) return (previous = snapshot);
    const { file, line, time, estimated, partial, isRow } = snapshot;
    const known = previous ?? (kind === 'Pod' ? fullest : undefined);
    const isFilled = partial && known && known !== snapshot;
    const body = isFilled
      ? filled(snapshot.body, known.body, isRow && kind === 'Pod')
      : snapshot.body;
    return (previous = { file, line, time, estimated, partial, body });
  });
}

/** Rows and `describe` of different files come before dumps; within a file, lines keep their order. */
function richness(a: Seen, b: Seen): number {
  const rank = ({ isRow, partial }: Seen): number => (isRow ? 0 : partial ? 1 : 2);
  return a.file === b.file ? a.line - b.line : rank(a) - rank(b);
}

function version({ body }: Snapshot): number {
  return Number(valueAt(body, 'metadata', 'resourceVersion')) || 0;
}

/** A printed form leaves out much that does not change, which another body may have. */
function filled(body: ObjectBody, known: ObjectBody, isPodRow = false): ObjectBody {
  const { deletionTimestamp, resourceVersion, ...lasting } = known.metadata as Record<
    string,
    unknown
  >;
  const spec = { ...(body.spec as object) } as Record<string, unknown>;
  for (const [key, value] of Object.entries(known.spec ?? {})) {
    const isPassing = ['taints', 'unschedulable', 'nodeName'].includes(key) && key in spec;
    const isFuller = Array.isArray(value) && key !== 'taints';
    if (!isPassing && (isFuller || !(key in spec))) spec[key] = value;
  }
  const whole = { ...body, metadata: { ...lasting, ...body.metadata }, spec };
  if (!isPodRow) return whole;
  const [now, then] = [podColumns(body), podColumns(known)];
  if (JSON.stringify(now) === JSON.stringify(then)) return { ...whole, status: known.status };
  const [only, ...others] = listAt(known, 'spec', 'containers');
  const statuses = listAt(body, 'status', 'containerStatuses');
  if (!only || others.length > 0 || statuses.length !== 1) return whole;
  const containerStatuses = [{ ...(statuses[0] as object), name: stringAt(only, 'name') ?? '' }];
  return { ...whole, status: { ...(body.status as object), containerStatuses } };
}
