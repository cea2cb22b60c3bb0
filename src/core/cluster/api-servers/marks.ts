import { intervalDocuments } from '../../formats/documents';
import { stringAt } from '../../model/collections';
import type { FullRecord, Instant, Position } from '../../model/records';
import { parseGoDuration } from '../../model/time';
import type { Store } from '../../store/store';
import { clusterOfFile } from '../identity/clusters';
import { SAME_MOMENT_MS, type ServerEvent, serverEvents } from './events';
import {
  KUBE_APISERVER,
  kubeApiServer,
  LOG_SOURCES,
  sameServer,
  type ServerId,
  serverNamedBy,
  serverThatWrote,
} from './identity';

/** The phases of a graceful shutdown. Those with one number come in either order. */
export const PHASE_ORDER = {
  started: 0,
  hooksDone: 1,
  delayOver: 1,
  rejecting: 2,
  drained: 3,
  closed: 3,
  finished: 4,
};
export type Phase = keyof typeof PHASE_ORDER;

/** One sign that a shutdown reached a phase. */
export interface Mark extends Position {
  server: ServerId;
  phase: Phase;
  time: Instant;
  from: 'log' | 'event' | 'interval';
  message: string;
  /** The delay, where the message states it. */
  delaySec?: number;
  /** Equal for all marks of one shutdown, in builds that link their Events. */
  link?: string;
}

/** The most exact mark of each phase. Any may be missing. */
export type Phases = Partial<Record<Phase, Mark>>;

/** A line on which the process or its listener came or went, at any verbosity. */
export interface ProcessStep {
  server: ServerId;
  step: 'serving' | 'closed' | 'stopping' | 'started' | 'exited' | 'killed' | 'reloaded';
  record: FullRecord & { time: Instant };
}

const PHASE_BY_REASON: Record<string, Phase> = {
  ShutdownInitiated: 'started',
  TerminationStart: 'started',
  TerminationPreShutdownHooksFinished: 'hooksDone',
  AfterShutdownDelayDuration: 'delayOver',
  TerminationMinimalShutdownDurationFinished: 'delayOver',
  // Misnamed: this Event is sent when rejection begins. The log line of that name is not.
  InFlightRequestsDrained: 'rejecting',
  HTTPServerStoppedListening: 'closed',
  TerminationStoppedServing: 'closed',
  TerminationGracefulTerminationFinished: 'finished',
};
const PHASE_BY_SIGNAL = new Map<string, Phase>([
  ['ShutdownInitiated', 'started'],
  ['AfterShutdownDelayDuration', 'delayOver'],
  ['NotAcceptingNewRequest', 'rejecting'],
  ['InFlightRequestsDrained', 'drained'],
  ['HTTPServerStoppedListening', 'closed'],
]);
const EXITING = '[graceful-termination] apiserver is exiting';
const PHASE_PHRASES = ['[graceful-termination] shutdown event', EXITING];
const OWN_PHRASES = ['Serving securely on', 'Stopped listening on', 'Loaded a new cert/key pair'];
const SYSTEMD_PHRASES = [
  'application kube-apiserver',
  'Kubernetes API Server',
  'kube-apiserver.service',
  'kube-apiserver.daemon.service',
];
export const MARK_PHRASES = [...PHASE_PHRASES, ...OWN_PHRASES, ...SYSTEMD_PHRASES];

const EXACTNESS = { log: 2, event: 1, interval: 0 };
const LISTENER = /^(Serving securely|Stopped listening) on \S*:(\d+)/;
const SERVER_FILE = /(?:kube-apiserver[^/!]*|termination\.log[^/!]*)$/;
const COMPLETE = ['GracefulAPIServerShutdown', 'GracefulShutdownWindow'];
/** Past every kill deadline. origin dates a shutdown whose start it missed from its own start. */
export const LONGEST_SHUTDOWN_MS = 330_000;

export async function readMarks(store: Store): Promise<Mark[]> {
  const events = await serverEvents(store, Object.keys(PHASE_BY_REASON));
  const lines = await store.find({ source: LOG_SOURCES, phrases: PHASE_PHRASES });
  const marks = [...events.map(fromEvent), ...lines.flatMap((line) => fromLine(store, line))];
  return [...marks, ...fromIntervals(store, marks)];
}

export async function readProcessSteps(store: Store): Promise<ProcessStep[]> {
  const own = await store.find({
    source: LOG_SOURCES,
    phrases: OWN_PHRASES,
    pod: (pod) => !pod || pod.startsWith(KUBE_APISERVER),
  });
  const systemd = await store.find({ program: 'systemd', phrases: SYSTEMD_PHRASES });
  return [...own, ...systemd].flatMap((record) => {
    const { time, node = null, pod = null } = record;
    const step = stepIn(record);
    const server = { ...kubeApiServer(store, [record], node), pod: node ? null : pod };
    return step && time !== null ? { server, step, record: { ...record, time } } : [];
  });
}

export function exactPhases(marks: readonly Mark[]): Phases {
  const phases: Phases = {};
  for (const mark of marks) {
    const held = phases[mark.phase];
    if (!held || EXACTNESS[mark.from] > EXACTNESS[held.from]) phases[mark.phase] = mark;
  }
  return phases;
}

function stepIn(record: FullRecord): ProcessStep['step'] | null {
  const { message, program, container, unit, file } = record;
  if (program === 'systemd') {
    if (message.startsWith('Stopping ')) return 'stopping';
    if (message.startsWith('Started ')) return 'started';
    if (message.includes('timed out. Killing')) return 'killed';
    return message.includes('Main process exited') ? 'exited' : null;
  }
  const [, verb, port] = LISTENER.exec(message) ?? [];
  const isServer = container
    ? container === KUBE_APISERVER
    : /^1?6443$/.test(port ?? '') || SERVER_FILE.test(unit ?? file);
  if (!isServer) return null;
  if (verb) return verb === 'Serving securely' ? 'serving' : 'closed';
  return message.includes('serving-cert::') ? 'reloaded' : null;
}

function fromEvent(event: ServerEvent): Mark {
  const phase = PHASE_BY_REASON[event.reason]!;
  const stated = /shutdown duration of (\S{1,30}) finished/.exec(event.message)?.[1];
  const delaySec = parseGoDuration(stated ?? '') ?? undefined;
  return { ...event, phase, delaySec, link: phase === 'started' ? event.uid : event.related };
}

function fromLine(store: Store, record: FullRecord): Mark[] {
  const { message, fields, time, file, line } = record;
  const signal = stringAt(fields, 'name') ?? /name="?(\w+)/.exec(message)?.[1];
  const phase = message.includes(EXITING) ? 'finished' : PHASE_BY_SIGNAL.get(signal ?? '');
  const server = serverThatWrote(store, record);
  if (!phase || !server || time === null) return [];
  return [{ server, phase, time, from: 'log', file, line, message }];
}

function fromIntervals(store: Store, known: readonly Mark[]): Mark[] {
  return store.documents(intervalDocuments).flatMap(({ data, file, line }) => {
    const complete = COMPLETE.includes(data.reason);
    const isShutdown = complete || data.reason === 'IncompleteAPIServerShutdown';
    const server = isShutdown ? serverNamedBy(clusterOfFile(store, file), data.locator) : null;
    if (!server) return [];
    const end = complete ? data.to : null;
    const endsHere = (other: Mark): boolean =>
      other.phase === 'finished' &&
      sameServer(other.server, server) &&
      Math.abs(other.time - (end ?? NaN)) <= SAME_MOMENT_MS;
    if (known.some(endsHere)) return [];
    const mark = (phase: Phase, time: Instant): Mark[] => [
      { server, phase, time, from: 'interval', file, line, message: data.reason },
    ];
    const isDated = end === null || end - data.from <= LONGEST_SHUTDOWN_MS;
    return [
      ...(end === null ? [] : mark('finished', end)),
      ...(isDated ? mark('started', data.from) : []),
    ];
  });
}
