import {
  countOutcomes,
  type Delay,
  type LateTraffic,
  type Mark,
  type Outcome,
  type Outcomes,
  OUTCOMES,
  type Phase,
  type Request,
  type ServerId,
  serverSubject,
  type Shutdown,
  type SupervisorWarning,
} from '../../cluster/api-servers';
import type { LaneChart, Span, TimelineSpan, Tone } from '../../model/charts';
import { cite, citeEach, markAt, pointAt } from '../../model/cite';
import { groupBy, pickEvenly } from '../../model/collections';
import type { Fault } from '../../model/faults';
import type { Evidence, Section } from '../../model/findings';
import { shortHost } from '../../model/node-names';
import { formatCount, formatSeconds, plural, shorten } from '../../model/text';
import { formatClock, toIso } from '../../model/time';
import { formatPeriod, type Rows, table } from './page';

type Lane = LaneChart['lanes'][number];

export const MAX_ROWS = 20;
export const MAX_POINTS = 60;
export const OUTCOME_WORDS: Record<Outcome, { words: string; label: string; tone: Tone }> = {
  serverError: { words: 'answered with 5xx', label: 'Server error (5xx)', tone: 'bad' },
  served: { words: 'served', label: 'Served', tone: 'good' },
  throttled: { words: 'throttled', label: 'Throttled (429)', tone: 'warning' },
  rejected: { words: 'told to retry', label: 'Told to retry', tone: 'neutral' },
  unknown: { words: 'with no answer on record', label: 'Unknown', tone: 'unknown' },
};
export const DELAY_WORDS: Record<Delay['source'], string> = {
  event: "as the server's event states",
  measured: 'measured between its marks',
  flag: "from the server's flag",
  'other-shutdown': 'taken from another shutdown in this run',
  platform: "assumed from OpenShift's setting for the platform",
  default: 'assumed, since the run does not state one',
};
const PHASE_WORDS: Record<Phase, string> = {
  started: 'Told to stop; /readyz fails',
  hooksDone: 'Pre-shutdown hooks done',
  delayOver: 'Shutdown delay over',
  rejecting: 'Stopped taking new requests',
  drained: 'Requests in flight done',
  closed: 'Listener closed',
  finished: 'Shutdown complete',
};

/** `kube-apiserver on master-0`. */
export function describeServer({ program, node, pod }: ServerId): string {
  if (node) return `${program} on ${shortHost(node)}`;
  return pod ? `${program} (${pod})` : program;
}

/** `13 late requests served, 23 told to retry`. */
export function describeOutcomes(outcomes: Outcomes, noun = 'late request'): string {
  const parts = OUTCOMES.filter((outcome) => outcomes[outcome] > 0).map((outcome, index) => {
    const count = index === 0 ? plural(outcomes[outcome], noun) : formatCount(outcomes[outcome]);
    return `${count} ${OUTCOME_WORDS[outcome].words}`;
  });
  return parts.join(', ') || `no ${noun} on record`;
}

export function clientName({ agent, user }: Request): string {
  return shorten(agent.split(/[/ ]/, 1)[0] || user || 'unnamed client', 60);
}

export function describeRequest({ verb, path }: Request): string {
  return shorten(`${verb} ${path}`, 100) || 'a request';
}

export function citeRequest(request: Request, when: 'Late' | 'Early'): Evidence {
  const what = `${describeRequest(request)} from ${clientName(request)}`;
  return cite(request.record, `${when}, ${OUTCOME_WORDS[request.outcome].words}: ${what}`);
}

export function citeMark(mark: Mark | undefined): Evidence[] {
  return mark ? [cite(mark, PHASE_WORDS[mark.phase])] : [];
}

/** The busiest first. */
export function groupByClient(requests: readonly Request[]): [Request, ...Request[]][] {
  const groups = groupBy(requests, (request) => `${clientName(request)} ${request.address}`);
  return ([...groups.values()] as [Request, ...Request[]][]).sort((a, b) => b.length - a.length);
}

export function tabulateClients(title: string, requests: readonly Request[]): Section[] {
  const rows = groupByClient(requests).map((group): Rows[number] => {
    const [[first], outcomes] = [group, countOutcomes(group)];
    const when = formatPeriod({ from: first.received, to: group.at(-1)!.received });
    const told = describeOutcomes(outcomes, 'request');
    const cells = [clientName(first), first.address || 'unknown', told, when];
    return { cells, tone: outcomes.serverError > 0 ? 'bad' : undefined, at: pointAt(first.record) };
  });
  return table(title, ['Client', 'Source address', 'Outcome', 'When'], rows, { limit: MAX_ROWS });
}

export function tabulatePhases({ phases, start, delay }: Shutdown): Section[] {
  const marks = Object.values(phases).sort((a, b) => a.time - b.time);
  const rows = marks.map((mark) => {
    const after = formatSeconds(Math.max(0, mark.time - start) / 1000);
    return { cells: [PHASE_WORDS[mark.phase], formatClock(mark.time), after], at: pointAt(mark) };
  });
  const note = `The delay is ${formatSeconds(delay.sec)}, ${DELAY_WORDS[delay.source]}.`;
  return table('Phases of the shutdown', ['Phase', 'Time', 'After SIGTERM'], rows, { note });
}

export function phaseLane({ start, lateFrom, delayOver, closed, end, phases }: Shutdown): Lane {
  const steps = [
    ['Unready, still serving', start, lateFrom, 'neutral', phases.started],
    ['Late, still serving', lateFrom, delayOver, 'warning', phases.delayOver],
    ['Rejecting', delayOver, closed, 'warning', phases.rejecting],
    ['Listener closed', closed, end, 'neutral', phases.closed],
  ] as const;
  const spans = steps.flatMap(([label, from, to, tone, mark]) =>
    to > from ? { ...markAt(mark, from, label, tone), to, estimated: !mark } : [],
  );
  return { label: 'Server', spans };
}

/** One lane for each outcome. */
export function requestLanes(requests: readonly Request[]): Lane[] {
  return [...groupBy(requests, ({ outcome }) => outcome)].map(([outcome, all]) => {
    const { label, tone } = OUTCOME_WORDS[outcome];
    const count = `${all.length > MAX_POINTS ? `${MAX_POINTS} of ` : ''}${formatCount(all.length)}`;
    const spans = pickEvenly(all, MAX_POINTS).map((request): Span => {
      const text = `${clientName(request)}: ${describeRequest(request)} ${request.code ?? ''}`;
      return markAt(request.record, request.received, text.trim(), tone);
    });
    return { label: `${label.replace(/ \(.*/, '')} (${count})`, spans };
  });
}

export function shutdownSpan({ shutdown, requests, impact }: LateTraffic): TimelineSpan {
  const { server, start, end, phases, marks, lateEvent } = shutdown;
  return {
    group: 'shutdowns',
    lane: describeServer(server),
    label: `Shutdown${requests.length > 0 ? `, ${plural(requests.length, 'late request')}` : ''}`,
    from: start,
    to: end,
    tone: impact === 'harmed' ? 'bad' : lateEvent ? 'warning' : 'neutral',
    estimated: !phases.started || !(phases.closed ?? phases.finished),
    at: pointAt(marks[0] ?? lateEvent),
  };
}

/** The parts of a fault that follow from a supervisor's warning, and the last mark that was `reached`. */
export function warningFault(
  { server, time, event, logged }: SupervisorWarning,
  label: string,
  shutdown: Shutdown | undefined,
  reached: Mark | undefined,
): Pick<Fault, 'facts' | 'evidence' | 'subjects' | 'range' | 'sections'> & {
  spans: TimelineSpan[];
} {
  const moment = markAt(event ?? logged, time, label, 'bad');
  const warnings = citeEach([
    [event, `The ${event?.reason} event`],
    [logged, "The warning in the server's log"],
  ]);
  return {
    facts: { node: server.node, reportedAt: toIso(time), lastPhase: reached?.phase ?? null },
    evidence: [...warnings, ...citeMark(reached)],
    subjects: [serverSubject(server)],
    range: { from: shutdown?.start ?? time, to: time },
    sections: shutdown ? tabulatePhases(shutdown) : [],
    spans: [{ ...moment, group: 'shutdowns', lane: describeServer(server) }],
  };
}
