import { groupBy } from '../../model/collections';
import type { TimeRange } from '../../model/records';
import type { RuleContext } from '../unported';
import type { Recomputed } from './calls';
import type { Basis } from './calls/call-log';
import { survey, type DetailedCall, type SlowCall, type Survey } from './calls/survey';
import { cleanUpOf, type CleanUp } from './clean-up';
import { otherRows, type OtherRows } from './other-rows';
import type { Violation } from './reported';
import { slowCountLimitSec } from './rows';
import { measuredWindow } from './violations';

/** Everything that the run holds on one violating row. */
export interface Case extends Violation {
  basis: Basis | null;
  window: TimeRange | null;
  /** The row's logged calls in the window, in rising order. */
  durations: Float32Array | undefined;
  /** Its slow calls, slowest first. */
  slow: SlowCall[];
  /** The slowest of those, read. */
  detailed: DetailedCall[];
  range: TimeRange | null;
  survey: Survey | null;
  others: OtherRows | null;
  cleanUp: CleanUp | null;
}

const MAX_DETAILED_CALLS = 500;
/** Rows that failed no test can be many, and reading a compressed audit log is not free. */
const MAX_DETAILED_CALLS_OF_WARNING = 50;

export async function buildCases(
  context: RuleContext,
  violations: Violation[],
  calls: Recomputed | null,
): Promise<Case[]> {
  const { store } = context;
  const windows = new Map<Violation, TimeRange | null>();
  for (const each of violations) windows.set(each, await measuredWindow(context, each));
  const rowOf = (each: Violation): number => calls?.log.rows.find(each.row) ?? -1;
  const surveyAll = (): Survey | null =>
    calls && survey(calls, new Map(violations.map((each) => [rowOf(each), windows.get(each)!])));
  let surveyed = surveyAll();
  // A log with no zone may be on another clock than the test.
  const missed = violations.filter(
    (each) => windows.get(each) && surveyed?.durations.get(rowOf(each))?.length === 0,
  );
  for (const each of missed) windows.set(each, null);
  if (missed.length > 0) surveyed = surveyAll();
  const slowByRow = groupBy(surveyed?.slow ?? [], (call) => call.labels);

  const cases: Case[] = [];
  for (const violation of violations) {
    const limitSec = Math.min(slowCountLimitSec(violation.row), violation.thresholdSec);
    const labels = calls?.rows[rowOf(violation)];
    const slow = ((labels && slowByRow.get(labels)) ?? [])
      .filter(({ seconds }) => seconds > limitSec)
      .sort((a, b) => b.seconds - a.seconds);
    const room = violation.failures.length > 0 ? MAX_DETAILED_CALLS : MAX_DETAILED_CALLS_OF_WARNING;
    const records = await store.read(slow.slice(0, room).map(({ id }) => id));
    const detailed = records.map((record, at) => ({
      ...slow[at]!,
      record,
      ...calls!.log.detailOf(record),
    }));
    const window = windows.get(violation)!;
    const range = rangeOf(slow);
    cases.push({
      ...violation,
      window,
      slow,
      detailed,
      range,
      survey: surveyed,
      basis: calls?.log.basis ?? null,
      durations: surveyed?.durations.get(rowOf(violation)),
      others: otherRows(store, violation, violations, calls, surveyed, range),
      cleanUp: await cleanUpOf(store, violation, detailed, window),
    });
  }
  return cases;
}

function rangeOf(calls: readonly SlowCall[]): TimeRange | null {
  const dated = calls.filter(({ from }) => !Number.isNaN(from));
  if (dated.length === 0) return null;
  return {
    from: dated.reduce((earliest, { from }) => Math.min(earliest, from), Infinity),
    to: dated.reduce((latest, { to }) => Math.max(latest, to), -Infinity),
  };
}
