import { groupBy } from '../../model/collections';
import type { FullRecord, Position, TimeRange } from '../../model/records';
import { enclose } from '../../model/stretches';
import type { Store } from '../../store/store';
import {
  type Basis,
  type CallDetail,
  type LatencyRow,
  rowKey,
  type SlowCall,
  slowCountLimitSec,
  survey,
  type Survey,
} from '../api-calls';
import { readInBatches } from '../audit/audit-log';
import { commonCluster } from '../identity/clusters';
import { type CleanUp, findCleanUp } from './clean-up';
import { isOver, summarisedRows } from './limits';
import { type Violation } from './reported';
import { scrapedRows } from './scrapes';
import { findViolations, measuredWindow } from './violations';

/** Everything that the run holds on one violating row. */
export interface SlowRow extends Violation {
  /** That of its slow calls. */
  cluster: string;
  basis: Basis | null;
  /** Fast calls are on record too. */
  isComplete: boolean;
  /** When the measurement ran. */
  window: TimeRange | null;
  /** The row's logged calls in the window, in rising order, and when they began. */
  durations: Float32Array | undefined;
  begun: TimeRange | undefined;
  /** Its slow calls, slowest first, and when they ran. */
  slow: DetailedCall[];
  range: TimeRange | null;
  survey: Survey | null;
  /** How the rest of its table did. Null if the run shows no other row. */
  others: { rows: LatencyRow[]; over: LatencyRow[]; at?: Position } | null;
  cleanUp: CleanUp | null;
}

export interface DetailedCall extends SlowCall, CallDetail {
  record: Pick<FullRecord, 'file' | 'line' | 'time' | 'message'>;
}

const AROUND_MS = 60_000;

/** One row at a time, since each holds all of its slow calls. */
export async function* slowRows(store: Store): AsyncIterable<SlowRow> {
  const { violations, calls } = await findViolations(store);
  const windows = new Map<Violation, TimeRange | null>();
  for (const each of violations) windows.set(each, await measuredWindow(store, each));
  const rowNumber = (each: Violation): number => calls?.log.rows.find(each.row) ?? -1;
  const surveyAll = (): Survey | null =>
    calls &&
    survey(calls, new Map(violations.map((each) => [rowNumber(each), windows.get(each)!])));
  let surveyed = surveyAll();
  // A log with no zone may be on another clock than the test.
  const missed = violations.filter(
    (each) => windows.get(each) && surveyed?.durations.get(rowNumber(each))?.length === 0,
  );
  for (const each of missed) windows.set(each, null);
  if (missed.length > 0) surveyed = surveyAll();
  const slowByRow = groupBy<SlowCall, unknown>(surveyed?.slow ?? [], ({ labels }) => labels);
  const basis = calls?.log.basis ?? null;
  const logged = calls && basis !== 'traces' ? calls.rows : [];

  for (const violation of violations) {
    const number = rowNumber(violation);
    const limitSec = Math.min(slowCountLimitSec(violation.row), violation.thresholdSec);
    const own = (slowByRow.get(calls?.rows[number]) ?? []).filter(
      ({ seconds }) => seconds > limitSec,
    );
    const slow: DetailedCall[] = [];
    const ids = own.map(({ id }) => id);
    for await (const records of readInBatches(store, ids)) {
      for (const whole of records) {
        const { file, line, time, message } = whole;
        const record = { file, line, time, message };
        slow.push({ ...own[slow.length]!, ...calls!.log.readDetail(whole), record });
      }
    }
    slow.sort((a, b) => b.seconds - a.seconds);
    const [window, range] = [windows.get(violation)!, enclose(slow)];
    // Logged calls span the whole run: a row that was slow at another time says nothing of these.
    const wasSlowAround = (other: LatencyRow): boolean =>
      !range ||
      !logged.includes(other) ||
      !!slowByRow
        .get(other)
        ?.some(({ from, to }) => to >= range.from - AROUND_MS && from <= range.to + AROUND_MS);
    const records = slow.map(({ record }) => record);
    yield {
      ...{ ...violation, window, slow, range, basis, survey: surveyed },
      cluster: commonCluster(store, records),
      isComplete: logged.length > 0,
      durations: surveyed?.durations.get(number),
      begun: surveyed?.begun.get(number),
      others: otherRows(store, violation, violations, logged, wasSlowAround),
      cleanUp: await findCleanUp(store, violation, slow, window),
    };
  }
}

function otherRows(
  store: Store,
  { row, summary, gatherer, failures }: Violation,
  violations: Violation[],
  logged: LatencyRow[],
  wasSlowAround: (other: LatencyRow) => boolean,
): SlowRow['others'] {
  const table: { row: LatencyRow; at?: Position }[] | undefined = [
    summarisedRows(store).flatMap((at) => (at.file === summary?.file ? { ...at, at } : [])),
    logged.map((other) => ({ row: other })),
    scrapedRows(store).map((at) => ({ ...at, at })),
  ].find((rows) => rows.length > 0);
  const isOther = (other: LatencyRow): boolean =>
    other.count !== 0 && rowKey(other) !== rowKey(row);
  if (!table) {
    const named = violations.map((each) => each.row).filter(isOther);
    return named.length > 0 ? { rows: named, over: named, at: failures[0] } : null;
  }
  const isSlow = (other: LatencyRow): boolean => isOver(other, gatherer);
  const rows = table
    .map((each) => each.row)
    .filter((other) => isOther(other) && (!isSlow(other) || wasSlowAround(other)));
  return { rows, over: rows.filter(isSlow), at: table[0]!.at };
}
