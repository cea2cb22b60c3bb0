import { listAt, stringAt, uniqueBy, valueAt } from '../../model/collections';
import { readConditions } from '../../model/health';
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
  // A report repeats what the console log shows, without its time.
  const printedText = new Set(
    seen.flatMap(({ time, body }) => (time === null ? [] : JSON.stringify(body))),
  );
  const isNew = ({ time, body }: Seen): boolean =>
    time === null && (printedText.size === 0 || !printedText.has(JSON.stringify(body)));
  const untimed = uniqueBy(seen.filter(isNew), (snapshot) => version(snapshot) || snapshot).sort(
    (a, b) => richness(a, b) || version(a) - version(b),
  );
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
    const known =
      previous ?? (kind === 'Pod' && fullest !== snapshot ? unscheduled(fullest) : undefined);
    const body = partial && known ? filled(snapshot.body, known, isRow) : snapshot.body;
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

/** What a later body shows of a pod that held from its start. */
function unscheduled(later: Snapshot | undefined): Snapshot | undefined {
  if (!later) return undefined;
  const { nodeName, ...spec } = Object(later.body.spec) as Record<string, unknown>;
  return { ...later, body: { ...later.body, spec, status: undefined } };
}

/** A printed form leaves out much that seldom changes, which an earlier body may have. */
function filled(body: ObjectBody, { body: known, partial }: Snapshot, isRow = false): ObjectBody {
  const { deletionTimestamp, resourceVersion, ...lasting } = known.metadata as Record<
    string,
    unknown
  >;
  const spec = { ...(known.spec as object), ...(body.spec as object) } as Record<string, unknown>;
  for (const key of !partial || isRow
    ? ['containers', 'initContainers', 'volumes', 'template']
    : []) {
    if (valueAt(known, 'spec', key)) spec[key] = valueAt(known, 'spec', key);
  }
  const labels = { ...known.metadata.labels, ...body.metadata.labels };
  const metadata = { ...lasting, ...body.metadata, ...(Object.keys(labels)[0] && { labels }) };
  const whole = { ...known, ...body, metadata, ...(Object.keys(spec)[0] && { spec }) };
  if (!isRow || !body.status) return whole;
  if (known.status && agrees(body, known)) return { ...whole, status: known.status };
  const { capacity, allocatable, addresses, nodeInfo } = Object(known.status) as Record<
    string,
    unknown
  >;
  const status: Record<string, unknown> = {
    ...(nodeInfo ? { capacity, allocatable, addresses } : {}),
    ...body.status,
  };
  const [only, ...others] = listAt(spec, 'containers');
  const [container] = listAt(status, 'containerStatuses');
  if (only && container && others.length === 0) {
    status.containerStatuses = [{ ...container, name: stringAt(only, 'name') ?? '' }];
  }
  return { ...whole, status };
}

/** Whether a row is what would have been printed of a fuller body. */
function agrees(row: ObjectBody, known: ObjectBody): boolean {
  if (row.kind === 'Pod')
    return JSON.stringify(podColumns(row)) === JSON.stringify(podColumns(known));
  const isTrue = (body: ObjectBody, type?: string): boolean =>
    readConditions(body).some((each) => each.type === type && each.status === 'True');
  return (
    readConditions(row).every(({ type }) => isTrue(row, type) === isTrue(known, type)) &&
    Object.entries(row.status as object).every(
      ([key, value]) => typeof value === 'object' || value === (valueAt(known, 'status', key) ?? 0),
    )
  );
}
