import {
  type LatencyRow,
  readInBatches,
  type Recomputed,
  rowKey,
  type SlowCall,
  slowCountLimitSec,
  survey,
  type Survey,
} from '../../cluster/api-calls';
import {
  apiSummaryDocuments,
  isOver,
  scrapedRows,
  thresholdFor,
  type Violation,
} from '../../cluster/measurements';
import { pointAt } from '../../model/cite';
import { groupBy } from '../../model/collections';
import type { TimeRange } from '../../model/records';
import { enclose } from '../../model/stretches';
import type { Store } from '../../store/store';
import { findCleanUp } from './clean-up';
import type { DetailedCall, SlowRow } from './slow-row';
import { measuredWindow } from './violations';

const AROUND_MS = 60_000;

/** One row at a time, since each holds all of its slow calls. */
export async function* examineRows(
  store: Store,
  violations: Violation[],
  calls: Recomputed | null,
): AsyncIterable<SlowRow> {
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
  const logged = calls && calls.log.basis !== 'traces' ? calls.rows : [];

  for (const violation of violations) {
    const number = rowNumber(violation);
    const limitSec = Math.min(slowCountLimitSec(violation.row), violation.thresholdSec);
    const own = (slowByRow.get(calls?.rows[number]) ?? []).filter(
      ({ seconds }) => seconds > limitSec,
    );
    const slow: DetailedCall[] = [];
    for await (const records of readInBatches(
      store,
      own.map(({ id }) => id),
    )) {
      for (const record of records) {
        const { file, line, time, message } = record;
        slow.push({
          ...own[slow.length]!,
          ...calls!.log.readDetail(record),
          record: { file, line, time, message },
        });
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
    yield {
      ...{ ...violation, window, slow, range, survey: surveyed },
      basis: calls?.log.basis ?? null,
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
  const scraped = scrapedRows(store);
  const summarised = store.documents(apiSummaryDocuments).filter(({ file }) => file === summary);
  const table = [
    { rows: summarised.map(({ data }) => data), at: summarised[0] },
    { rows: logged, at: undefined },
    { rows: scraped.map((each) => each.row), at: scraped[0] },
  ].find(({ rows }) => rows.length > 0);
  const isOther = (other: LatencyRow): boolean =>
    other.count !== 0 && rowKey(other) !== rowKey(row);
  if (!table) {
    const named = violations.map((each) => each.row).filter(isOther);
    return named.length > 0 ? { rows: named, over: named, at: pointAt(failures[0]) } : null;
  }
  const isSlow = (other: LatencyRow): boolean =>
    isOver(other, thresholdFor(other, gatherer), gatherer);
  const rows = table.rows.filter(
    (other) => isOther(other) && (!isSlow(other) || wasSlowAround(other)),
  );
  return { rows, over: rows.filter(isSlow), at: pointAt(table.at) };
}
