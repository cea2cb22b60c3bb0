import { apiSummaryDocuments } from '../../formats/measurements';
import type { Position, TimeRange } from '../../model/records';
import type { Store } from '../../store/store';
import type { Recomputed } from './calls';
import { MAX_SLOW_CALLS_PER_ROW, type Survey } from './calls/survey';
import { isOver, thresholdOf } from './limits';
import type { Violation } from './reported';
import { keyOf, type LatencyRow } from './rows';
import { scrapedRows } from './scrapes';

/** How the rest of a violating row's table did. */
export interface OtherRows {
  rows: LatencyRow[];
  over: LatencyRow[];
  at: Position | null;
}

const AROUND_MS = 60_000;

/** Null if the run shows no other row. `range` is that of the violating row's slow calls. */
export function otherRows(
  store: Store,
  { row, summary, gatherer, failures }: Violation,
  violations: Violation[],
  calls: Recomputed | null,
  surveyed: Survey | null,
  range: TimeRange | null,
): OtherRows | null {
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
  const isSlow = (other: LatencyRow): boolean =>
    isOver(other, thresholdOf(other, gatherer), gatherer);
  // Logged calls span the whole run: a row that was slow at another time says nothing of these.
  const dated = table.rows === logged && surveyed && range;
  const rows = table.rows.filter(
    (other) =>
      isOther(other) && !(dated && isSlow(other) && !wasSlowAround(other, surveyed, range)),
  );
  const over = rows.filter(isSlow);
  return { rows, over, at: table.at ? { file: table.at.file, line: table.at.line } : null };
}

function wasSlowAround(row: LatencyRow, { slow }: Survey, range: TimeRange): boolean {
  const calls = slow.filter(({ labels }) => labels === row);
  return (
    calls.length >= MAX_SLOW_CALLS_PER_ROW ||
    calls.some(({ from, to }) => to >= range.from - AROUND_MS && from <= range.to + AROUND_MS)
  );
}
