import type { Instant } from '../../model/records';
import type { Delay } from './delay';
import { SAME_MOMENT_MS, type ServerEvent } from './events';
import { sameServer, type ServerId } from './identity';
import { exactPhases, type Mark, PHASE_ORDER, type Phases } from './marks';

/** One process's graceful shutdown. With no marks, it is known only by its LateConnections Event. */
export interface Shutdown {
  server: ServerId;
  marks: Mark[];
  phases: Phases;
  delay: Delay;
  /** Worked out from the delay wherever `phases` has no mark. */
  start: Instant;
  lateFrom: Instant;
  delayOver: Instant;
  /** When the listener closed; without a mark, the earliest that it can have. */
  closed: Instant;
  end: Instant;
  lateEvent: ServerEvent | null;
}

export const LONGEST_DRAIN_MS = 60_000;
const LATE_SHARE = 0.8;
const LONGEST_PAIRING_MS = 600_000;
const DELAY_TOLERANCE_MS = 5000;

/** Splits the marks of one server into those of each shutdown. */
export function splitByShutdown(marks: readonly Mark[]): Mark[][] {
  const groups: Mark[][] = [];
  const inOrder = marks.toSorted(
    (a, b) => a.time - b.time || PHASE_ORDER[a.phase] - PHASE_ORDER[b.phase],
  );
  for (const mark of inOrder) {
    const current = groups.at(-1);
    if (current && continues(current, mark)) current.push(mark);
    else groups.push([mark]);
  }
  return groups;
}

export function shutdownFromMarks(server: ServerId, marks: Mark[], delay: Delay): Shutdown {
  const { started, hooksDone, delayOver } = exactPhases(marks);
  const seen = started ?? (delayOver ? undefined : hooksDone);
  return dated(
    server,
    marks,
    delay,
    seen?.time ?? (delayOver ?? marks[0]!).time - delay.sec * 1000,
  );
}

/** The Event follows the first late request, so lateness began by the second before it. */
export function shutdownFromEvent(event: ServerEvent, delay: Delay): Shutdown {
  const start = event.time - 1000 - delay.sec * LATE_SHARE * 1000;
  return { ...dated(event.server, [], delay, start), lateEvent: event };
}

export function wasSentDuring(shutdown: Shutdown, event: ServerEvent): boolean {
  const { server, phases, start, end, marks } = shutdown;
  if (marks.length === 0 || !sameServer(server, event.server)) return false;
  const last = phases.closed || phases.finished ? end : end + LONGEST_DRAIN_MS;
  return event.time >= start - SAME_MOMENT_MS && event.time <= last + SAME_MOMENT_MS;
}

function dated(server: ServerId, marks: Mark[], delay: Delay, start: Instant): Shutdown {
  const phases = exactPhases(marks);
  const latest = (phases.rejecting ?? phases.closed ?? phases.finished)?.time ?? Infinity;
  const delayOver = phases.delayOver?.time ?? Math.min(start + delay.sec * 1000, latest);
  const closed = (phases.closed ?? phases.drained ?? phases.rejecting)?.time ?? delayOver;
  const lateFrom = Math.min(start + delay.sec * LATE_SHARE * 1000, delayOver);
  const end = Math.max(closed, marks.at(-1)?.time ?? closed);
  return { server, marks, phases, delay, start, lateFrom, delayOver, closed, end, lateEvent: null };
}

function continues(marks: Mark[], mark: Mark): boolean {
  const link = marks.find((other) => other.link)?.link;
  if (link && mark.link && mark.phase !== 'started') return link === mark.link;
  if (mark.time - marks[0]!.time > LONGEST_PAIRING_MS) return false;
  const isPast = ({ phase, time }: Mark): boolean =>
    mark.time - time > SAME_MOMENT_MS &&
    (phase === mark.phase || PHASE_ORDER[phase] > PHASE_ORDER[mark.phase]);
  if (marks.some(isPast)) return false;
  // One process lost its end and the next its start: only the stated delay tells them apart.
  const { started } = exactPhases(marks);
  if (mark.delaySec === undefined || !started) return true;
  return mark.time - mark.delaySec * 1000 - started.time <= DELAY_TOLERANCE_MS;
}
