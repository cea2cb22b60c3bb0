import { listAt, stringAt, valueAt } from '../../model/collections';
import { readCondition } from '../../model/health';
import type { Instant } from '../../model/records';
import { parseInstant, STAMP_MS } from '../../model/time';
import type { ClusterObject, ObjectBody } from '../cluster';
import { containerStatuses } from './fields';

/** That an object got past a trouble, and when if the run says. */
export interface Cure {
  time: Instant | null;
}

/** Looks for a sign that `object` was well at or after the last complaint. */
export type CureTest = (object: ClusterObject, after: Instant | null) => Promise<Cure | null>;

const PAST_SET_UP = /^(?:Err|Image|InvalidImage|Create|Run|Crash)/;

export function curedBy(
  reasons: readonly string[],
  inBody: (body: ObjectBody) => Cure | null,
): CureTest {
  return async (object, after) => {
    const isLater = (time: Instant | null): boolean =>
      time === null || after === null || time >= after - STAMP_MS;
    const event = (await object.events()).find(
      (e) => reasons.includes(e.reason) && isLater(e.last),
    );
    // A table gives only an Event's last time, which may be long after its first.
    if (event?.estimated && event.first === event.last) return { time: null };
    if (event) return { time: isLater(event.first) ? event.first : event.last };
    for (const { time, body } of await object.snapshots()) {
      const cure = isLater(time) && inBody(body);
      if (cure) return cure;
    }
    return null;
  };
}

function hasRun(body: ObjectBody): Cure | null {
  const statuses = containerStatuses(body);
  const phase = stringAt(body, 'status', 'phase');
  if (
    statuses.some(
      (status) => valueAt(status, 'state', 'waiting') && !valueAt(status, 'restartCount'),
    )
  ) {
    return null;
  }
  if (phase !== 'Running' && phase !== 'Succeeded') return null;
  const [first] = listAt(body, 'status', 'containerStatuses');
  return { time: parseInstant(valueAt(first, 'state', 'running', 'startedAt')) };
}

/** Only a kubelet says these, and only of a pod that it was given. */
const ON_A_NODE = ['Pulling', 'Pulled', 'Created', 'Started'];

export const wasScheduled: CureTest = async (pod, after) => {
  const binding = (await pod.writes()).find(({ subresource }) => subresource === 'binding');
  return binding ? { time: binding.time } : seenOnNode(pod, after);
};

const seenOnNode = curedBy(
  ['Scheduled', 'FailedMount', 'FailedCreatePodSandBox', ...ON_A_NODE],
  (body) => {
    const condition = readCondition(body, 'PodScheduled');
    if (condition?.status === 'True') return { time: condition.since };
    return stringAt(body, 'spec', 'nodeName') ? { time: null } : hasRun(body);
  },
);

/** Its volumes were mounted and its sandbox made. */
export const wasSetUp = curedBy([...ON_A_NODE, 'Failed', 'BackOff', 'Unhealthy'], (body) => {
  const isPast = containerStatuses(body).some(
    (status) =>
      valueAt(status, 'state', 'running') ??
      PAST_SET_UP.test(stringAt(status, 'state', 'waiting', 'reason') ?? ''),
  );
  return hasRun(body) ?? (isPast ? { time: null } : null);
});

export const wasPulled = curedBy(['Pulled'], hasRun);
export const wasStarted = curedBy(['Started'], hasRun);

export const wasReady = curedBy([], (body) => {
  const ready = readCondition(body, 'Ready');
  if (ready?.status === 'True') return { time: ready.since };
  return stringAt(body, 'status', 'phase') === 'Succeeded' ? { time: null } : null;
});
