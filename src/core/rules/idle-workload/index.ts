import type { ClusterObject, ObjectBody, Snapshot } from '../../cluster';
import { findChange, findScaleToZero, spanning } from '../../cluster/health';
import { cite } from '../../model/cite';
import { stringAt, valueAt } from '../../model/collections';
import type { Fault } from '../../model/faults';
import { describeSubject } from '../../model/subjects';
import { escapeRegExp } from '../../model/text';
import type { Store } from '../../store/store';
import type { Rule } from '../rule';
import { triggeredBy } from '../shared/trouble-fault';

interface Hold {
  cause: string;
  kinds: string[];
  holds(body: ObjectBody): boolean;
  why(body: ObjectBody): string;
  next: string;
}

const HOLDS: Hold[] = [
  {
    cause: 'paused',
    kinds: ['Deployment'],
    holds: ({ spec }) => valueAt(spec, 'paused') === true,
    why: () => 'is paused',
    next: 'Resume it with kubectl rollout resume.',
  },
  {
    cause: 'suspended',
    kinds: ['Job', 'CronJob'],
    holds: ({ spec }) => valueAt(spec, 'suspend') === true,
    why: () => 'is suspended',
    next: 'Set spec.suspend to false, or check the queue that should admit it.',
  },
  {
    cause: 'scaled-to-zero',
    kinds: ['Deployment', 'StatefulSet'],
    holds: ({ spec }) => valueAt(spec, 'replicas') === 0,
    why: () => 'is scaled to zero',
    next: 'Scale it up again when the work that needed it down is done.',
  },
  {
    cause: 'no-scheduler',
    kinds: ['Pod'],
    holds: ({ spec, status }) =>
      (stringAt(spec, 'schedulerName') ?? 'default-scheduler') !== 'default-scheduler' &&
      !valueAt(spec, 'nodeName') &&
      !valueAt(status, 'conditions'),
    why: ({ spec }) =>
      `waits for the scheduler ${stringAt(spec, 'schedulerName')}, which never answers`,
    next: 'Run that scheduler, or correct schedulerName.',
  },
];
/** Whoever waits for it to be idle is not held up by its being so. */
const WANTS_IT_WORKING =
  /^(?![^]*(?:scaled? (?:down|to (?:0|zero))|\b(?:0|zero|no) (?:replicas|pods)\b|to be (?:deleted|gone|paused|suspended)))[^]*(?:ready|available|rollout|running|complete)/i;

export const idleWorkloadRule: Rule = {
  name: 'idle-workload',
  onlyAsCause: true,
  async run({ cluster, store, toExamine }) {
    const unwell = [...(await cluster.suspects('Deployment')), ...(await cluster.suspects('Pod'))];
    const faults: Fault[] = [];
    for (const object of new Set([...toExamine.objects, ...unwell])) {
      const holds = HOLDS.filter(({ kinds }) => kinds.includes(object.kind));
      const whole =
        holds.length > 0 ? (await object.snapshots()).filter(({ partial }) => !partial) : [];
      const last = whole.findLast(({ body }) => body.spec && !body.metadata.deletionTimestamp);
      const hold = last && holds.find((each) => each.holds(last.body));
      if (!hold) continue;
      const first = whole[whole.findLastIndex(({ body }) => !hold.holds(body)) + 1] ?? last;
      faults.push(await describe(object, hold, first, store));
    }
    return faults;
  },
};

async function describe(
  object: ClusterObject,
  hold: Hold,
  first: Snapshot,
  store: Store,
): Promise<Fault> {
  const { created, deleted } = await object.life();
  const why = hold.why(first.body);
  const change =
    first.time === null ? null : await findChange(object, hold.holds, first.time + 1000, store);
  const isAsMade = object.kind === 'Pod' || valueAt(first.body, 'metadata', 'generation') === 1;
  const scaled = hold.cause === 'scaled-to-zero' ? await findScaleToZero(object) : null;
  const since = first.time ?? (isAsMade ? created : scaled);
  const name = new RegExp(`(?<![\\w-])${escapeRegExp(object.name)}(?![\\w-])`);
  return {
    title: `${describeSubject(object)} ${why}`,
    summary: `${describeSubject(object)} ${why}, so nothing new runs for it.`,
    identity: [object.kind, hold.cause],
    facts: { kind: object.kind, namespace: object.namespace, name: object.name, cause: hold.cause },
    evidence: [cite(first, `It ${why}`)],
    nextSteps: [hold.next],
    subjects: [object],
    range: since === null ? null : spanning([since, deleted]),
    ending: deleted === null ? 'lasted' : 'removed',
    sharpStart: first.time !== null,
    commonplace: true,
    explains: hold.cause === 'no-scheduler' ? 'fully' : 'by-symptom',
    symptoms: [
      {
        patterns: [WANTS_IT_WORKING, name],
        shows: `a wait for ${describeSubject(object)}`,
        seenBy: 'nearby',
      },
    ],
    triggers: change
      ? [triggeredBy(change, `changed ${describeSubject(object)} so that it ${why}`, object)]
      : [],
  };
}
