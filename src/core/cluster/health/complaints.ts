import { stringAt, valueAt } from '../../model/collections';
import { readConditions } from '../../model/health';
import type { Instant, Position } from '../../model/records';
import { parseInstant } from '../../model/time';
import type { ClusterObject, Snapshot } from '../cluster';
import { hasFailedAgain, readStatuses } from '../containers';
import { containerStatuses } from './fields';

/** Something that an Event or an object's status says is wrong with it. */
export interface Complaint extends Position {
  object: ClusterObject;
  container: string | null;
  reason: string;
  message: string;
  count: number;
  first: Instant | null;
  last: Instant | null;
}

/** Controllers report these as Normal, although nothing moves while they last. */
const QUIET_REASONS = new Set([
  'BackOff',
  'ExternalProvisioning',
  'FailedBinding',
  'Preempted',
  'TaintManagerEviction',
]);
const BAD_WHEN_TRUE = /^(?:ReplicaFailure|Failed|FailureTarget|DisruptionTarget)$/;

const known = new WeakMap<ClusterObject, Promise<Complaint[]>>();

/** Oldest first. */
export function listComplaints(object: ClusterObject): Promise<Complaint[]> {
  if (!known.has(object)) known.set(object, gather(object));
  return known.get(object)!;
}

async function gather(object: ClusterObject): Promise<Complaint[]> {
  const events = (await object.events()).filter((e) => e.warning || QUIET_REASONS.has(e.reason));
  const snapshots = await object.snapshots();
  // Deletion wipes a status, and a table's row has no messages: the last of each sort tells most.
  const alive = snapshots.filter(({ body }) => !body.metadata.deletionTimestamp);
  const telling = new Set([
    alive.findLast(({ body }) => body.status),
    snapshots.findLast(({ body }) => body.status),
    alive.findLast(({ body }) => JSON.stringify(body.status ?? '').includes('"message"')),
  ]);
  // A condition keeps its first date while its message changes, so it began no sooner than the last Event.
  const refusal = events.findLast(({ reason }) => reason === 'FailedScheduling');
  const stated = [...telling]
    .flatMap((snapshot) => (snapshot ? inStatus(object, snapshot) : []))
    .map((complaint) =>
      complaint.reason === 'Unschedulable' && refusal?.first != null
        ? { ...complaint, first: refusal.first, last: Math.max(complaint.last ?? 0, refusal.first) }
        : complaint,
    )
    .filter(
      ({ reason, message }) =>
        reason !== 'Unschedulable' ||
        !refusal ||
        message === refusal.message ||
        !events.some((event) => event.message === message),
    );
  return [...events, ...stated].sort((a, b) => (a.last ?? Infinity) - (b.last ?? Infinity) || 0);
}

function inStatus(object: ClusterObject, { body, file, line, time }: Snapshot): Complaint[] {
  const complain = (source: unknown, since: Instant | null, container?: string): Complaint[] => {
    const reason = stringAt(source, 'reason');
    if (!reason) return [];
    const message = stringAt(source, 'message') ?? '';
    const [first, last] = [since ?? time, time ?? since];
    return [
      { object, container: container ?? null, reason, message, count: 1, first, last, file, line },
    ];
  };
  return [
    ...complain(body.status, null),
    ...readConditions(body)
      .filter(({ type, status }) =>
        status === 'True' ? BAD_WHEN_TRUE.test(type) : type === 'PodScheduled',
      )
      .flatMap((condition) => complain(condition, condition.since)),
    ...containerStatuses(body).flatMap((status) => {
      const name = stringAt(status, 'name');
      const ended = valueAt(status, 'state', 'terminated');
      return [
        ...complain(valueAt(status, 'state', 'waiting'), null, name),
        ...complain(ended, parseInstant(valueAt(ended, 'finishedAt')), name),
      ];
    }),
  ];
}

/** The kubelet holds back one of its containers, which has failed more than once. */
export async function isBackingOff(pod: ClusterObject): Promise<boolean> {
  const snapshot = await pod.snapshot();
  if (snapshot && readStatuses(snapshot).some(hasFailedAgain)) return true;
  return (await listComplaints(pod)).some(
    ({ reason, message }) => reason === 'CrashLoopBackOff' || /restarting failed/.test(message),
  );
}
