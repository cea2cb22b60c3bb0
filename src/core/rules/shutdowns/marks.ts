import { intervalDocuments } from '../../formats/documents';
import { stringAt } from '../../model/collections';
import type { FullRecord, Instant, Position } from '../../model/records';
import { parseGoDuration } from '../../model/time';
import type { Store } from '../../store/store';
import { type Notice, readNotices } from './notices';
import {
  type Instance,
  instanceOfLine,
  instanceOfSubject,
  LOG_SOURCES,
  sameInstance,
} from './servers';

export const PHASES = [
  'started',
  'hooksDone',
  'delayOver',
  'rejecting',
  'drained',
  'closed',
  'finished',
] as const;
export type Phase = (typeof PHASES)[number];

/** One sighting of one phase of a shutdown. */
export interface Mark extends Position {
  phase: Phase;
  time: Instant;
  instance: Instance;
  from: 'log' | 'event' | 'interval';
  text: string;
  /** The delay, where the message states it. */
  delaySec?: number;
  /** Equal for all marks of one shutdown, in builds that link their events. */
  link?: string;
}

const PHASE_OF_REASON: Record<string, Phase> = {
  ShutdownInitiated: 'started',
  TerminationStart: 'started',
  TerminationPreShutdownHooksFinished: 'hooksDone',
  AfterShutdownDelayDuration: 'delayOver',
  TerminationMinimalShutdownDurationFinished: 'delayOver',
  // Misnamed: this event is sent when rejection begins. The log line of that name is not.
  InFlightRequestsDrained: 'rejecting',
  HTTPServerStoppedListening: 'closed',
  TerminationStoppedServing: 'closed',
  TerminationGracefulTerminationFinished: 'finished',
};
const PHASE_OF_SIGNAL = new Map<string, Phase>([
  ['ShutdownInitiated', 'started'],
  ['AfterShutdownDelayDuration', 'delayOver'],
  ['NotAcceptingNewRequest', 'rejecting'],
  ['InFlightRequestsDrained', 'drained'],
  ['HTTPServerStoppedListening', 'closed'],
]);
const EXITING = '[graceful-termination] apiserver is exiting';
export const MARK_PHRASES = ['[graceful-termination] shutdown event', EXITING];

const COMPLETE = ['GracefulAPIServerShutdown', 'GracefulShutdownWindow'];
const INCOMPLETE = 'IncompleteAPIServerShutdown';
/** Past every kill deadline. origin dates a shutdown whose start it missed from its own start. */
const LONGEST_INTERVAL_MS = 330_000;
/** How far apart two sources may date one moment. */
export const SAME_MOMENT_MS = 2000;

export async function readMarks(store: Store): Promise<Mark[]> {
  const notices = await readNotices(store, Object.keys(PHASE_OF_REASON));
  const lines = await store.find({ source: LOG_SOURCES, phrases: MARK_PHRASES });
  const marks = [...notices.flatMap(fromNotice), ...lines.flatMap(fromLine)];
  return [...marks, ...fromIntervals(store, marks)];
}

function fromNotice(notice: Notice): Mark[] {
  const { reason, message, time, instance, from, file, line } = notice;
  const phase = PHASE_OF_REASON[reason];
  if (!phase) return [];
  const stated = /shutdown duration of (\S{1,30}) finished/.exec(message)?.[1];
  const delaySec = parseGoDuration(stated ?? '') ?? undefined;
  const link = phase === 'started' ? notice.uid : notice.related;
  return [{ phase, time, instance, from, file, line, text: message, delaySec, link }];
}

function fromLine(record: FullRecord): Mark[] {
  const { message, fields, time, file, line } = record;
  const signal = stringAt(fields, 'name') ?? /name="?(\w+)/.exec(message)?.[1];
  const phase = message.includes(EXITING) ? 'finished' : PHASE_OF_SIGNAL.get(signal ?? '');
  const instance = instanceOfLine(record);
  if (!phase || !instance || time === null) return [];
  return [{ phase, time, instance, from: 'log', file, line, text: message }];
}

function fromIntervals(store: Store, known: readonly Mark[]): Mark[] {
  const marks: Mark[] = [];
  for (const { data, file, line } of store.documents(intervalDocuments)) {
    const complete = COMPLETE.includes(data.reason);
    if (!complete && data.reason !== INCOMPLETE) continue;
    const instance = instanceOfSubject(data.locator.namespace, data.locator.pod, data.locator.node);
    if (!instance) continue;
    const mark = { instance, from: 'interval', file, line, text: data.reason } as const;
    const end = complete ? data.to : null;
    const endsHere = (other: Mark): boolean =>
      other.phase === 'finished' &&
      sameInstance(other.instance, instance) &&
      Math.abs(other.time - (end ?? NaN)) <= SAME_MOMENT_MS;
    if (known.some(endsHere)) continue;
    if (end !== null) marks.push({ ...mark, phase: 'finished', time: end });
    if (end === null || end - data.from <= LONGEST_INTERVAL_MS) {
      marks.push({ ...mark, phase: 'started', time: data.from });
    }
  }
  return marks;
}
