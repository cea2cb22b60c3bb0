import type { LaneChart, Span } from '../../../model/charts';
import type { Section } from '../../../model/findings';
import type { TimeRange } from '../../../model/records';
import type { TestResult } from '../../../model/tests';
import { formatSeconds } from '../../../model/text';
import { formatClock } from '../../../model/time';
import type { Outage } from '../outages/find';
import { outageSpan } from '../outages/spans';
import { workloadOf } from '../pod-names';
import { SECOND } from '../records';
import { hasTimes, testsRunningAt, type TimedTest } from '../test-times';
import { earliestRestart, type Exit, type Loop } from './loop';
import type { Story } from './story';
import { CAUSE_NAMES, clockOf } from './wording';

const MAX_EXITS = 40;
/** More than this many cannot be told apart in one lane. */
const MAX_TESTS = 12;

function placeOf({ reason, evidence }: Exit): { file: string; line: number } {
  const { file, line } = reason?.evidence[0] ?? evidence;
  return { file, line };
}

export function backOffSpans({ exits }: Loop): Span[] {
  return exits.slice(-MAX_EXITS).flatMap((exit): Span[] => {
    const { time, delaySec, reason } = exit;
    if (time === null) return [];
    const cause = reason ? ` (${CAUSE_NAMES[reason.cause]})` : '';
    const span = {
      label: `${delaySec ? `${formatSeconds(delaySec)} back-off` : 'Exit'}${cause}`,
      from: time,
      to: delaySec ? earliestRestart(exit) : null,
      estimated: exit.estimated || (exit.delayComputed && !!delaySec),
      at: placeOf(exit),
    };
    return [{ ...span, tone: 'bad' }];
  });
}

export function chartOf(
  { loop, victims, culprit, wait }: Story,
  range: TimeRange,
  tests: readonly TestResult[],
  outages: readonly Outage[],
): LaneChart {
  const victim = victims[0]?.test;
  const overlaps = (from: number, to: number): boolean => from <= range.to && to >= range.from;
  const meanwhile = tests.filter(hasTimes).filter(({ start, end }) => overlaps(start, end));
  const shown = meanwhile.filter(
    (test) => meanwhile.length <= MAX_TESTS || test === victim || test === culprit,
  );
  const testSpan = (test: TimedTest): Span => ({
    label: test.name,
    from: test.start,
    to: test.end,
    tone: test.status === 'failed' ? 'bad' : test === culprit ? 'warning' : 'neutral',
    estimated: test.timesEstimated,
    at: { file: test.file, line: test.line },
  });
  const near = outages.filter(({ from, to }) => overlaps(from, (to ?? from) + 30 * SECOND));
  const outageSpans = (isCertificate: boolean): Span[] =>
    near
      .filter(({ kind }) => (kind === 'certificate') === isCertificate)
      .slice(-MAX_EXITS)
      .map(outageSpan);
  const lanes = [
    { label: 'Tests', spans: shown.map(testSpan).sort((a, b) => a.from - b.from) },
    { label: 'API server', spans: outageSpans(false) },
    { label: 'API certificate', spans: outageSpans(true) },
    { label: workloadOf(loop), spans: backOffSpans(loop) },
  ];
  const bands: Span[] = [];
  if (wait && victim?.end) {
    const from = victim.end - wait.seconds * SECOND;
    const estimated = wait.estimated || victim.timesEstimated;
    const label = `${formatSeconds(wait.seconds)} wait`;
    bands.push({ label, from, to: victim.end, tone: 'warning', estimated });
  }
  const title = shown.length > 0 ? 'Back-offs against tests' : 'Back-offs';
  return { kind: 'lanes', title, lanes: lanes.filter(({ spans }) => spans.length > 0), bands };
}

export function exitTable({ exits }: Loop, tests: readonly TestResult[]): Section {
  const rows = exits.slice(-MAX_EXITS).map((exit) => {
    const { time, reason, delaySec, delayComputed } = exit;
    const restart = delaySec ? earliestRestart(exit) : null;
    const running = time === null ? [] : testsRunningAt(tests, time);
    const delay = `${formatSeconds(delaySec ?? 0)}${delayComputed ? ' (computed)' : ''}`;
    const cells = [
      clockOf(exit),
      reason ? CAUSE_NAMES[reason.cause] : 'unknown',
      delaySec === null ? 'unknown' : delaySec === 0 ? 'none' : delay,
      restart === null ? '' : formatClock(restart),
      running.length > 1 ? `${running.length} tests` : (running[0]?.name ?? ''),
    ];
    return { cells, at: placeOf(exit) };
  });
  return {
    title: 'Exits on record',
    columns: ['Exit', 'Cause', 'Back-off', 'Earliest restart', 'During'],
    rows,
    note: exits.length > MAX_EXITS ? `The last ${MAX_EXITS} of ${exits.length}.` : undefined,
  };
}
