import { podDocuments } from '../../formats/documents';
import type { Instant, TimeRange } from '../../model/records';
import type { RuleContext } from '../unported';
import { type Delay, fallbackDelay, ownDelay } from './delay';
import { readMarks, SAME_MOMENT_MS } from './marks';
import { type Notice, readNotices } from './notices';
import { type Paired, pairMarks } from './pairing';
import { sameInstance } from './servers';

/** One process's shutdown. With no marks, it is known only by its LateConnections event. */
export interface Shutdown extends Paired {
  /** Names its `late-requests` finding. */
  key: string;
  delay: Delay;
  /** Worked out from the delay wherever `phases` has no mark. */
  start: Instant;
  lateFrom: Instant;
  delayOver: Instant;
  /** When the listener closed; without a mark, the earliest that it can have. */
  closed: Instant;
  end: Instant;
  lateEvent: Notice | null;
}

const LATE_SHARE = 0.8;
export const LONGEST_DRAIN_MS = 60_000;

/** Every shutdown of the run, in time order. Ask for it through `context.shared`. */
export async function findShutdowns(context: RuleContext): Promise<Shutdown[]> {
  const paired = pairMarks(await readMarks(context.store));
  const own = await Promise.all(paired.map((one) => ownDelay(context, one)));
  const delayOf = (one: Paired): Delay => {
    const peer = own.find(
      (delay, at) => delay && paired[at]?.instance.server === one.instance.server,
    );
    return peer ? { sec: peer.sec, source: 'other-shutdown' } : fallbackDelay(context, one);
  };
  const shutdowns = paired.map((one, at) => {
    const delay = own[at] ?? delayOf(one);
    return dated(withNode(context, one), delay, startOf(one, delay));
  });
  for (const event of await readNotices(context.store, ['LateConnections'])) {
    const owner = shutdowns.findLast((shutdown) => holds(shutdown, event));
    if (owner) {
      owner.lateEvent ??= event;
      continue;
    }
    const alone = { instance: event.instance, marks: [], phases: {} };
    const delay = delayOf(alone);
    // The event follows the first late request, so lateness began by the second before it.
    const start = event.time - 1000 - delay.sec * LATE_SHARE * 1000;
    shutdowns.push({ ...dated(alone, delay, start), lateEvent: event });
  }
  return shutdowns.sort((a, b) => a.start - b.start);
}

export function rangeOf({ start, end }: Shutdown): TimeRange {
  return { from: start, to: end };
}

function holds(shutdown: Shutdown, event: Notice): boolean {
  const { instance, phases, start, end, marks } = shutdown;
  if (marks.length === 0 || !sameInstance(instance, event.instance)) return false;
  const last = phases.closed || phases.finished ? end : end + LONGEST_DRAIN_MS;
  return event.time >= start - SAME_MOMENT_MS && event.time <= last + SAME_MOMENT_MS;
}

function startOf({ phases, marks }: Paired, delay: Delay): Instant {
  if (phases.started) return phases.started.time;
  if (phases.hooksDone && !phases.delayOver) return phases.hooksDone.time;
  return ((phases.delayOver ?? marks[0])?.time ?? 0) - delay.sec * 1000;
}

function dated(paired: Paired, delay: Delay, start: Instant): Shutdown {
  const { instance, phases, marks } = paired;
  const latest = (phases.rejecting ?? phases.closed ?? phases.finished)?.time ?? Infinity;
  const delayOver = phases.delayOver?.time ?? Math.min(start + delay.sec * 1000, latest);
  const closed = (phases.closed ?? phases.drained ?? phases.rejecting)?.time ?? delayOver;
  return {
    ...paired,
    key: `shutdown/${instance.server}/${instance.pod ?? instance.node}/${start}`,
    delay,
    start,
    lateFrom: Math.min(start + delay.sec * LATE_SHARE * 1000, delayOver),
    delayOver,
    closed,
    end: Math.max(closed, marks.at(-1)?.time ?? closed),
    lateEvent: null,
  };
}

/** A Deployment's pod calls itself by its own name, so only the Pod object tells its node. */
function withNode({ store }: RuleContext, paired: Paired): Paired {
  const { instance } = paired;
  if (instance.node || !instance.pod) return paired;
  const pod = store.documents(podDocuments).find(({ data }) => data.metadata.name === instance.pod);
  return { ...paired, instance: { ...instance, node: pod?.data.spec.nodeName ?? null } };
}
