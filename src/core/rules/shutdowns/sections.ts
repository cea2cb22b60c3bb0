import type { Tone } from '../../model/charts';
import { groupBy } from '../../model/collections';
import type { Section } from '../../model/findings';
import type { Position } from '../../model/records';
import { formatCount, formatSeconds, plural, shorten } from '../../model/text';
import { formatClock } from '../../model/time';
import type { Delay } from './delay';
import { type Phase, PHASES } from './marks';
import { countOutcomes, fromAuditLines, OUTCOMES, type Request, SHUTDOWN_REFUSAL } from './request';
import { nameOf } from './servers';
import type { Shutdown } from './shutdowns';
import type { Story } from './story';
import type { TestReason } from './verdict';
import { clientOf, describeOutcomes, OUTCOME_WORDS } from './wording';

type TableRow = Section['rows'][number];

export const MAX_ROWS = 20;
export const PHASE_WORDS: Record<Phase, string> = {
  started: 'Told to stop; /readyz fails',
  hooksDone: 'Pre-shutdown hooks done',
  delayOver: 'Shutdown delay over',
  rejecting: 'Stopped taking new requests',
  drained: 'Requests in flight done',
  closed: 'Listener closed',
  finished: 'Shutdown complete',
};
export const DELAY_WORDS: Record<Delay['source'], string> = {
  event: "as the server's event states",
  measured: 'measured between its marks',
  flag: "from the server's flag",
  'other-shutdown': 'taken from another shutdown in this run',
  platform: "assumed from OpenShift's setting for the platform",
  default: 'assumed, since the run does not state one',
};
const REASON_WORDS: Record<TestReason, string> = {
  'no-event': 'Pass: it sees no LateConnections event',
  'rejected-gracefully': 'Flake: 429s and no 5xx',
  'server-error': 'Fail: a 5xx in the window',
  'no-rejection': 'Fail: no 429, so it assumes resets',
  'no-audit-log': 'Fail: no audit log for the node',
  'no-node': 'Fail: the event names no node',
};
const VERDICT_TONES: Record<Story['test']['verdict'], Tone> = {
  pass: 'good',
  flake: 'warning',
  fail: 'bad',
};
const OUTCOME_LABELS = {
  served: 'Served',
  throttled: 'Throttled (429)',
  serverError: 'Server error (5xx)',
  rejected: 'Rejected for retry',
  unknown: 'Unknown',
};

export function at({ file, line }: Position): Position {
  return { file, line };
}

export function sectionsOf(story: Story): Section[] {
  return [
    verdictSection(story),
    outcomeSection(story),
    clientSection('Late requests by client', story.requests),
    refusalSection(story),
    beforeSection(story),
    phaseSection(story.shutdown),
  ].filter((section) => section.rows.length > 0);
}

export function groupByClient(requests: readonly Request[]): [Request, ...Request[]][] {
  const groups = groupBy(requests, (request) => `${clientOf(request)} ${request.address}`);
  return ([...groups.values()] as [Request, ...Request[]][]).sort((a, b) => b.length - a.length);
}

export function clientSection(title: string, requests: readonly Request[]): Section {
  const groups = groupByClient(requests);
  const rows = groups.slice(0, MAX_ROWS).map((group): TableRow => {
    const [first] = group;
    const outcomes = countOutcomes(group);
    const last = group.at(-1) ?? first;
    return {
      cells: [
        clientOf(first),
        first.address || 'unknown',
        describeOutcomes(outcomes, 'request'),
        `${formatClock(first.received)} to ${formatClock(last.received)}`,
      ],
      tone: outcomes.serverError > 0 ? 'bad' : undefined,
      at: at(first.record),
    };
  });
  const hidden = groups.length - rows.length;
  const note = hidden > 0 ? `And ${plural(hidden, 'smaller group')}.` : undefined;
  return { title, columns: ['Client', 'Source address', 'Outcome', 'When'], rows, note };
}

export function phaseSection({ phases, start, delay }: Shutdown): Section {
  const marks = PHASES.flatMap((phase) => phases[phase] ?? []).sort((a, b) => a.time - b.time);
  return {
    title: 'Phases of the shutdown',
    columns: ['Phase', 'Time', 'After SIGTERM'],
    rows: marks.map((mark) => ({
      cells: [
        PHASE_WORDS[mark.phase],
        formatClock(mark.time),
        formatSeconds(Math.max(0, mark.time - start) / 1000),
      ],
      at: at(mark),
    })),
    note: `The delay is ${formatSeconds(delay.sec)}, ${DELAY_WORDS[delay.source]}.`,
  };
}

function verdictSection({ test, shutdown }: Story): Section {
  const { lateEvent } = shutdown;
  const rows: TableRow[] = [
    {
      cells: ['Verdict', REASON_WORDS[test.reason]],
      tone: VERDICT_TONES[test.verdict],
      at: lateEvent ? at(lateEvent) : undefined,
    },
  ];
  if (test.node && test.window) {
    const { from, to } = test.window;
    rows.push(
      { cells: ['Node', test.node] },
      { cells: ['Window', `${formatClock(from)} to ${formatClock(to)}`] },
    );
  }
  if (test.window && test.reason !== 'no-audit-log') {
    const counted = { 429: test.tooMany, '5xx': test.serverErrors };
    for (const [code, lines] of Object.entries(counted)) {
      const cells = [`Audit lines with ${code}`, formatCount(lines.length)];
      rows.push({ cells, at: lines[0] && at(lines[0]) });
    }
  }
  return {
    title: "The test's verdict",
    columns: ['Check', 'Result'],
    rows,
    note: "The test's own rule, applied to this run: it counts every audit line from 60 s before the event to 10 s after, late or not.",
  };
}

function outcomeSection(story: Story): Section {
  const { requests, outcomes, brokenConnections, shutdown, annotated } = story;
  const counted = (outcome: keyof typeof outcomes): boolean =>
    outcomes[outcome] > 0 ||
    (outcome === 'rejected' ? story.hasHttpLog : story.auditCovers || story.httpCovers);
  const rows = OUTCOMES.map((outcome): TableRow => {
    const first = requests.find((request) => request.outcome === outcome);
    const count = counted(outcome) ? formatCount(outcomes[outcome]) : 'not logged';
    return {
      cells: [OUTCOME_LABELS[outcome], count],
      tone: first && OUTCOME_WORDS[outcome].tone,
      at: first && at(first.record),
    };
  });
  const [broken] = brokenConnections;
  if (broken) {
    const cells = ['Refused or reset, as clients saw', plural(brokenConnections.length, 'outage')];
    rows.push({ cells, tone: 'bad', at: at(broken) });
  }
  const late = annotated
    ? "The server's annotation says which audited requests were late."
    : `Late is from ${formatClock(shutdown.lateFrom)} until the listener closed.`;
  return {
    title: 'What happened to the late requests',
    columns: ['Outcome', 'Requests'],
    rows,
    note: `${late} Probes and the server's own client are left out.`,
  };
}

function refusalSection({ requests, test }: Story): Section {
  const late = requests.filter((request) => request.refusal);
  const inWindow = fromAuditLines(test.tooMany);
  const rows = [...groupBy([...late, ...inWindow], (request) => request.refusal)].map(
    ([kind = '', [first]]): TableRow => {
      const count = (among: Request[]): string =>
        formatCount(among.filter((request) => request.refusal === kind).length);
      const seen = kind === SHUTDOWN_REFUSAL ? 'never: not audited' : count(inWindow);
      return { cells: [kind, count(late), seen], at: first && at(first.record) };
    },
  );
  return { title: 'Kinds of 429', columns: ['Cause', 'Late requests', 'Seen by the test'], rows };
}

function beforeSection({ before }: Story): Section {
  const shutdowns = before.otherShutdowns.map((other): TableRow => {
    const mark = other.marks[0] ?? other.lateEvent;
    const detail = `${formatClock(other.start)} to ${formatClock(other.end)}`;
    return {
      cells: ['Another shutdown', nameOf(other.instance), detail],
      at: mark ? at(mark) : undefined,
    };
  });
  const watches = before.watchFailures.map(({ client, count, first }): TableRow => ({
    cells: [plural(count, 'watch failure'), client, shorten(first.message, 140)],
    at: at(first),
  }));
  return {
    title: `In the minute before ${formatClock(before.range.to)}`,
    columns: ['What', 'Where', 'Detail'],
    rows: [...shutdowns, ...watches].slice(0, MAX_ROWS),
  };
}
