import {
  fromAuditLines,
  OUTCOMES,
  type Request,
  SHUTDOWN_REFUSAL,
} from '../../cluster/api-servers';
import type { LaneChart } from '../../model/charts';
import { markAt, pointAt } from '../../model/cite';
import { groupBy, pickEvenly } from '../../model/collections';
import type { Section } from '../../model/findings';
import type { FullRecord } from '../../model/records';
import { firstRows } from '../../model/sections';
import { formatCount, plural, shorten } from '../../model/text';
import { formatClock } from '../../model/time';
import {
  clientSection,
  describeServer,
  MAX_POINTS,
  MAX_ROWS,
  OUTCOME_WORDS,
  phaseLane,
  phaseSection,
  requestLanes,
} from '../shared/api-servers';
import type { JudgedShutdown } from './judged';
import { REASONS } from './verdict';

type Rows = Section['rows'];

const RESULTS = {
  pass: ['Pass', 'good'],
  flake: ['Flake', 'warning'],
  fail: ['Fail', 'bad'],
} as const;

export function tabulate(judged: JudgedShutdown): Section[] {
  return [
    verdictSection(judged),
    outcomeSection(judged),
    clientSection('Late requests by client', judged.requests),
    refusalSection(judged),
    minuteBeforeSection(judged),
    phaseSection(judged.shutdown),
  ].filter(({ rows }) => rows.length > 0);
}

function verdictSection({ verdict, shutdown: { lateEvent } }: JudgedShutdown): Section {
  const { result, reason, node, window, tooMany, serverErrors } = verdict;
  const rows: Rows = [];
  if (result && lateEvent) {
    const [word, tone] = RESULTS[result];
    rows.push({ cells: ['Verdict', `${word}: ${REASONS[reason]}`], tone, at: pointAt(lateEvent) });
  }
  if (node && window) {
    rows.push(
      { cells: ['Node', node] },
      { cells: ['Window', `${formatClock(window.from)} to ${formatClock(window.to)}`] },
    );
    const counted: Record<string, FullRecord[]> =
      reason === 'no-audit-log' ? {} : { 429: tooMany, '5xx': serverErrors };
    for (const [code, lines] of Object.entries(counted)) {
      const cells = [`Audit lines with ${code}`, formatCount(lines.length)];
      rows.push({ cells, at: pointAt(lines[0]) });
    }
  }
  const note =
    window &&
    "The rule of the test's newer form: it counts every audit line from 60 s before the event to 10 s after, late or not.";
  return { title: "The test's verdict", columns: ['Check', 'Result'], rows, note };
}

function outcomeSection(judged: JudgedShutdown): Section {
  const { requests, outcomes, outages, refusals, shutdown, annotated, hasHttpLog, covered } =
    judged;
  const rows: Rows = OUTCOMES.map((outcome) => {
    const { label, tone } = OUTCOME_WORDS[outcome];
    const first = requests.find((request) => request.outcome === outcome);
    const isCounted = first ?? (outcome === 'rejected' ? hasHttpLog : covered);
    const cells = [label, isCounted ? formatCount(outcomes[outcome]) : 'not logged'];
    return { cells, tone: first && tone, at: pointAt(first?.record) };
  });
  const seenByClients = [
    ['Refused or reset, as clients saw', plural(outages.length, 'outage'), outages[0]],
    ['Refused after the close, as clients logged', formatCount(refusals.length), refusals[0]],
  ] as const;
  for (const [label, count, first] of seenByClients) {
    if (first) rows.push({ cells: [label, count], tone: 'bad', at: pointAt(first) });
  }
  const late = annotated
    ? "The server's annotation says which audited requests were late."
    : `Late is from ${formatClock(shutdown.lateFrom)} until the listener closed.`;
  const note = `${late} Probes and the server's own client are left out.`;
  return {
    title: 'What happened to the late requests',
    columns: ['Outcome', 'Requests'],
    rows,
    note,
  };
}

function refusalSection({ requests, verdict }: JudgedShutdown): Section {
  const late = requests.filter(({ refusal }) => refusal);
  const inWindow = fromAuditLines(verdict.tooMany);
  const columns = ['Cause', 'Late requests', ...(verdict.window ? ['Seen by the test'] : [])];
  const rows = [...groupBy([...late, ...inWindow], ({ refusal }) => refusal!)].map(
    ([kind, [first]]) => {
      const count = (among: Request[]): string =>
        formatCount(among.filter(({ refusal }) => refusal === kind).length);
      const seen = kind === SHUTDOWN_REFUSAL ? 'never: not audited' : count(inWindow);
      return {
        cells: [kind, count(late), seen].slice(0, columns.length),
        at: pointAt(first?.record),
      };
    },
  );
  return { title: 'Kinds of 429', columns, rows };
}

function minuteBeforeSection(judged: JudgedShutdown): Section {
  const { otherShutdowns, watchFailures, minuteBefore } = judged;
  const rows = [
    ...otherShutdowns.map(({ server, start, end, marks, lateEvent }) => ({
      cells: [
        'Another shutdown',
        describeServer(server),
        `${formatClock(start)} to ${formatClock(end)}`,
      ],
      at: pointAt(marks[0] ?? lateEvent),
    })),
    ...watchFailures.map(({ client, count, first }) => ({
      cells: [plural(count, 'watch failure'), client, shorten(first.message, 140)],
      at: pointAt(first),
    })),
  ];
  const title = `In the minute before ${formatClock(minuteBefore.to)}`;
  return firstRows({ title, columns: ['What', 'Where', 'Detail'], rows }, MAX_ROWS);
}

export function chartShutdown({ shutdown, requests, verdict, outages }: JudgedShutdown): LaneChart {
  const { lateEvent, server } = shutdown;
  const counted = pickEvenly([...verdict.serverErrors, ...verdict.tooMany], MAX_POINTS);
  const seen = [
    ...(lateEvent ? [markAt(lateEvent, lateEvent.time, 'LateConnections event', 'warning')] : []),
    ...counted.map((line) =>
      markAt(line, line.time!, `Audited ${line.code}`, line.code === 429 ? 'warning' : 'bad'),
    ),
  ];
  const broken = outages.map((each) => ({
    ...markAt(each, each.time, each.message, 'bad'),
    to: each.to,
  }));
  const lanes = [
    phaseLane(shutdown),
    ...requestLanes(requests),
    { label: 'Refused or reset', spans: broken },
    { label: 'Seen by the test', spans: seen },
  ];
  return {
    kind: 'lanes',
    title: `Shutdown of ${describeServer(server)}`,
    lanes: lanes.filter(({ spans }) => spans.length > 0),
    bands: verdict.window
      ? [{ label: "The test's window", ...verdict.window, tone: 'neutral' }]
      : [],
  };
}
