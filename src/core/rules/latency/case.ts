import { apiSummaryDocuments, loadTestDocuments } from '../../formats/measurements';
import { groupBy } from '../../model/collections';
import type { Evidence } from '../../model/findings';
import type { FullRecord, Position, TimeRange } from '../../model/records';
import { plural } from '../../model/text';
import type { Store } from '../../store/store';
import { cite, type RuleContext } from '../rule';
import type { Recomputed } from './calls';
import type { Basis, CallDetail } from './calls/call-log';
import { survey, type SlowCall, type Survey } from './calls/survey';
import { loadTestOf } from './failures';
import { isOver, thresholdOf } from './limits';
import type { Violation } from './reported';
import { isCollectionDelete, keyOf, slowCountLimitSec, type LatencyRow } from './rows';
import { scrapedRows } from './scrapes';
import { measuredWindow } from './violations';

export interface DetailedCall extends SlowCall, CallDetail {
  record: FullRecord;
}

/** The slow calls empty namespaces that are being deleted. */
export interface CleanUp {
  /** The namespaces are not the measuring test's. */
  earlier: boolean;
  /** The test that made them, where its config is in the run. */
  test: string | null;
  evidence: Evidence[];
}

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
  /** The other rows of the same table, or null if the run has no whole table. */
  others: { rows: LatencyRow[]; over: LatencyRow[]; at: Position | null } | null;
  cleanUp: CleanUp | null;
}

export const CLEAN_UP_PHRASE = 'Resource cleanup error';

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
      ...{ ...slow[at]!, record },
      ...calls!.log.detailOf(record),
    }));
    const window = windows.get(violation)!;
    cases.push({
      ...violation,
      ...{ window, slow, detailed, range: rangeOf(slow), survey: surveyed },
      basis: calls?.log.basis ?? null,
      durations: surveyed?.durations.get(rowOf(violation)),
      others: otherRows(store, violation, violations, calls),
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

function otherRows(
  store: Store,
  { row, summary, gatherer, failures }: Violation,
  violations: Violation[],
  calls: Recomputed | null,
): Case['others'] {
  const scraped = scrapedRows(store);
  const summarised = store.documents(apiSummaryDocuments).filter(({ file }) => file === summary);
  const logged = calls && calls.log.basis !== 'traces' ? calls.rows : [];
  const tables = [
    { rows: summarised.map(({ data }) => data), at: summarised[0] },
    { rows: logged, at: undefined },
    { rows: scraped.map((each) => each.row), at: scraped[0] },
  ];
  const table = tables.find(({ rows }) => rows.length > 0);
  const isOther = (other: LatencyRow): boolean => other.count !== 0 && keyOf(other) !== keyOf(row);
  if (!table) {
    const named = violations.map((each) => each.row).filter(isOther);
    return named.length > 0 ? { rows: named, over: named, at: failures[0]?.at ?? null } : null;
  }
  const rows = table.rows.filter(isOther);
  const over = rows.filter((other) => isOver(other, thresholdOf(other, gatherer), gatherer));
  return { rows, over, at: table.at ? { file: table.at.file, line: table.at.line } : null };
}

async function cleanUpOf(
  store: Store,
  { row, gatherer, failures }: Violation,
  calls: DetailedCall[],
  window: TimeRange | null,
): Promise<CleanUp | null> {
  const most = (test: (call: DetailedCall) => boolean): boolean =>
    calls.filter(test).length > calls.length / 2;
  if (!isCollectionDelete(row) || !most(({ caller }) => caller.endsWith(':namespace-controller'))) {
    return null;
  }
  const madeWith = (prefix: string | null | undefined): boolean =>
    !!prefix && most(({ namespace }) => namespace.startsWith(`${prefix}-`));
  const failed = failures.find(({ test }) => test)?.test;
  const ownTest = failed ? loadTestOf(failed) : null;
  const maker = store
    .documents(loadTestDocuments)
    .find((each) => madeWith(each.data.namespacePrefix));
  const ownPrefix = failures.length > 0 ? gatherer?.namespacePrefix : null;
  const beganBefore = window !== null && calls.some(({ from }) => from < window.from);
  const earlier = ownPrefix
    ? !madeWith(ownPrefix) && (maker !== undefined || beganBefore)
    : maker && ownTest
      ? maker.data.name !== ownTest
      : beganBefore;
  if (!earlier) return { earlier, test: null, evidence: [] };

  const evidence: Evidence[] = [];
  if (maker) {
    const count = plural(new Set(calls.map(({ namespace }) => namespace)).size, 'namespace');
    const label = `The ${count} have the prefix ${maker.data.namespacePrefix} of the ${maker.data.name} test`;
    evidence.push({ file: maker.file, line: maker.data.prefixLine, label });
  }
  const gaveUp = await store.find({ source: 'log', phrases: [CLEAN_UP_PHRASE], to: window?.from });
  const last = gaveUp.at(-1);
  if (last)
    evidence.push(cite(last, 'ClusterLoaderV2 stopped waiting for the clean-up and went on'));
  return { earlier, test: maker?.data.name ?? null, evidence };
}
