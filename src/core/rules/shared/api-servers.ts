import {
  countOutcomes,
  type Delay,
  type LateTraffic,
  type Mark,
  type Outcome,
  OUTCOMES,
  type Outcomes,
  type Phase,
  type Request,
  type ServerId,
  type Shutdown,
} from '../../cluster/api-servers';
import type { LaneChart, Span, TimelineSpan, Tone } from '../../model/charts';
import { cite, markAt, pointAt } from '../../model/cite';
import { groupBy, pickEvenly } from '../../model/collections';
import type { Evidence, Section } from '../../model/findings';
import { shortHost } from '../../model/node-names';
import { firstRows } from '../../model/sections';
import { formatCount, formatSeconds, plural, shorten } from '../../model/text';
import { formatClock } from '../../model/time';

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

export function clientSection(title: string, requests: readonly Request[]): Section {
  const rows = groupByClient(requests).map((group): Section['rows'][number] => {
    const [first] = group;
    const outcomes = countOutcomes(group);
    const when = `${formatClock(first.received)} to ${formatClock(group.at(-1)!.received)}`;
    return {
      cells: [
        clientName(first),
        first.address || 'unknown',
        describeOutcomes(outcomes, 'request'),
        when,
      ],
      tone: outcomes.serverError > 0 ? 'bad' : undefined,
      at: pointAt(first.record),
    };
  });
  return firstRows(
    { title, columns: ['Client', 'Source address', 'Outcome', 'When'], rows },
    MAX_ROWS,
  );
}

export function phaseSection({ phases, start, delay }: Shutdown): Section {
  const marks = Object.values(phases).sort((a, b) => a.time - b.time);
  return {
    title: 'Phases of the shutdown',
    columns: ['Phase', 'Time', 'After SIGTERM'],
    rows: marks.map((mark) => ({
      cells: [
        PHASE_WORDS[mark.phase],
        formatClock(mark.time),
        formatSeconds(Math.max(0, mark.time - start) / 1000),
      ],
      at: pointAt(mark),
    })),
    note: `The delay is ${formatSeconds(delay.sec)}, ${DELAY_WORDS[delay.source]}.`,
  };
}

export function phaseLane({ start, lateFrom, delayOver, closed, end, phases }: Shutdown): Lane {
  const steps = [
    ['Unready, still serving', start, lateFrom, 'neutral', phases.started],
    ['Late, still serving', lateFrom, delayOver, 'warning', phases.delayOver],
    ['Rejecting', delayOver, closed, 'warning', phases.rejecting],
    ['Listener closed', closed, end, 'neutral', phases.closed],
  ] as const;
  const spans = steps
    .filter(([, from, to]) => to > from)
    .map(([label, from, to, tone, mark]): Span => ({
      label,
      from,
      to,
      tone,
      estimated: !mark,
      at: pointAt(mark),
    }));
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
