import {
  fromAuditLines,
  OUTCOMES,
  type Request,
  SHUTDOWN_REFUSAL,
} from '../../cluster/api-servers';
import type { LaneChart } from '../../model/charts';
import { markAt, pointAt } from '../../model/cite';
import { pickEvenly, uniqueBy } from '../../model/collections';
import type { Section } from '../../model/findings';
import type { FullRecord } from '../../model/records';
import { formatCount, plural, shorten } from '../../model/text';
import { formatClock } from '../../model/time';
import {
  describeServer,
  MAX_POINTS,
  MAX_ROWS,
  OUTCOME_WORDS,
  phaseLane,
  requestLanes,
  tabulateClients,
  tabulatePhases,
} from '../shared/api-servers';
import { applicable, formatPeriod, laneChart, type Rows, table } from '../shared/page';
import type { JudgedShutdown } from './verdict';

const RESULTS = {
  pass: ['Pass', 'good'],
  flake: ['Flake', 'warning'],
  fail: ['Fail', 'bad'],
} as const;

export function tabulate(judged: JudgedShutdown): Section[] {
  return [
    ...tabulateVerdict(judged),
    ...tabulateOutcomes(judged),
    ...tabulateClients('Late requests by client', judged.requests),
    ...tabulate429s(judged),
    ...tabulateMinuteBefore(judged),
    ...tabulatePhases(judged.shutdown),
  ];
}

function tabulateVerdict({ verdict, shutdown: { lateEvent } }: JudgedShutdown): Section[] {
  const { result, reason, window, tooMany, serverErrors } = verdict;
  const [word, tone] = RESULTS[result ?? 'pass'];
  const counted: Record<string, FullRecord[]> =
    window && reason !== 'no-audit-log' ? { 429: tooMany, '5xx': serverErrors } : {};
  const rows = applicable([
    result && lateEvent && { cells: ['Verdict', word], tone, at: pointAt(lateEvent) },
    window && { cells: ['Window', formatPeriod(window)] },
    ...Object.entries(counted).map(([code, lines]) => ({
      cells: [`Audit lines with ${code}`, formatCount(lines.length)],
      at: pointAt(lines[0]),
    })),
  ]);
  const note =
    window &&
    "The rule of the test's newer form: it counts every audit line from 60 s before the event to 10 s after, late or not.";
  return table("The test's verdict", ['Check', 'Result'], rows, { note });
}

function tabulateOutcomes(judged: JudgedShutdown): Section[] {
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
  return table('What happened to the late requests', ['Outcome', 'Requests'], rows, { note });
}

function tabulate429s({ requests, verdict }: JudgedShutdown): Section[] {
  const late = requests.filter(({ refusal }) => refusal);
  const inWindow = fromAuditLines(verdict.tooMany);
  const columns = applicable(['Cause', 'Late requests', verdict.window && 'Seen by the test']);
  const kinds = uniqueBy([...late, ...inWindow], ({ refusal }) => refusal);
  const rows = kinds.map(({ refusal: kind, record }) => {
    const count = (among: Request[]): string =>
      formatCount(among.filter(({ refusal }) => refusal === kind).length);
    const seen = kind === SHUTDOWN_REFUSAL ? 'never: not audited' : count(inWindow);
    return { cells: [kind!, count(late), seen].slice(0, columns.length), at: pointAt(record) };
  });
  return table('Kinds of 429', columns, rows);
}

function tabulateMinuteBefore(judged: JudgedShutdown): Section[] {
  const rows = [
    ...judged.otherShutdowns.map(({ server, start: from, end: to, marks, lateEvent }) => ({
      cells: ['Another shutdown', describeServer(server), formatPeriod({ from, to })],
      at: pointAt(marks[0] ?? lateEvent),
    })),
    ...judged.watchFailures.map(({ client, count, first }) => ({
      cells: [plural(count, 'watch failure'), client, shorten(first.message, 140)],
      at: pointAt(first),
    })),
  ];
  const title = `In the minute before ${formatClock(judged.minuteBefore.to)}`;
  return table(title, ['What', 'Where', 'Detail'], rows, { limit: MAX_ROWS });
}

export function chartShutdown(judged: JudgedShutdown): LaneChart | undefined {
  const { shutdown, requests, verdict, outages } = judged;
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
  const band =
    verdict.window && ({ label: "The test's window", ...verdict.window, tone: 'neutral' } as const);
  return laneChart(`Shutdown of ${describeServer(server)}`, lanes, band && [band]);
}
