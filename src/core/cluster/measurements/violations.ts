import type { TimeRange } from '../../model/records';
import type { Store } from '../../store/store';
import {
  fromAuditLogs,
  fromServerLogs,
  type LatencyRow,
  type Recomputed,
  rowKey,
  TRACED_SEC,
} from '../api-calls';
import { isOver, listGatherers, SINGLE_OBJECT_SEC, thresholdFor } from './limits';
import { reportedViolations, type Violation } from './reported';
import { scrapedRows } from './scrapes';

/** Each HTTP line has to be parsed, which is worth it for millions only if a measurement objected. */
const MAX_PARSED_LINES = 300_000;

export const STEP_PHRASE = 'simple_test_executor.go:';

/** Every row over its threshold, with the best record of calls that the run has. */
export async function findViolations(
  store: Store,
): Promise<{ violations: Violation[]; calls: Recomputed | null }> {
  const found = new Map(await reportedViolations({ store }));
  const reported = [...found.values()];
  const gatherer = reported[0]?.gatherer ?? listGatherers(store)[0];
  const isSlow = (row: LatencyRow): boolean => isOver(row, gatherer);
  const isReported = ({ resource, subresource }: LatencyRow): boolean =>
    reported.some(({ row }) => row.resource === resource && row.subresource === subresource);
  const add = (row: LatencyRow, origin: Pick<Violation, 'scrape' | 'isRecomputed'>): void => {
    const thresholdSec = thresholdFor(row, gatherer)!;
    if (isSlow(row))
      found.set(rowKey(row), { row, thresholdSec, gatherer, failures: [], ...origin });
  };

  const harmlessSec = found.size === 0 && !gatherer ? SINGLE_OBJECT_SEC : undefined;
  const complete =
    (await fromAuditLogs(store, (row) => isSlow(row) || isReported(row), harmlessSec)) ??
    (await fromServerLogs(store, 'http-log', reported.length > 0 ? Infinity : MAX_PARSED_LINES));
  if (complete) {
    const covered = new Set(reported.map(({ row }) => complete.log.rows.find(row)));
    for (const [at, row] of complete.rows.entries())
      if (!covered.has(at)) add(row, { isRecomputed: true });
  } else {
    for (const { row, ...scrape } of scrapedRows(store))
      if (!found.has(rowKey(row))) add(row, { scrape });
  }
  const violations = [...found.values()];
  if (violations.length === 0) return { violations, calls: null };
  // An audit policy may leave out the very calls that failed: GCE's drops core Events.
  const hasSlowCalls = ({ row }: Violation): boolean =>
    (complete?.rows[complete.log.rows.find(row) ?? -1]?.perc99Sec ?? 0) > TRACED_SEC;
  if (violations.some(hasSlowCalls)) return { violations, calls: complete };
  return { violations, calls: (await fromServerLogs(store, 'traces')) ?? complete };
}

/** From the test's first step to the gathering, by the build log or else by the steps' durations. */
export async function measuredWindow(
  store: Store,
  { summary, warning, failures }: Violation,
): Promise<TimeRange | null> {
  const gathered = summary?.gatheredAt ?? warning?.time ?? failures.find(({ time }) => time)?.time;
  if (!gathered) return null;
  // A summary's name drops the fraction of a second.
  const to = gathered + 1000;
  const steps = await store.find({ source: 'log', phrases: [STEP_PHRASE], to });
  const first = steps.findLast(({ message }) => /^Step "\[step: 01\].*" started/.test(message));
  if (first?.time != null) return { from: first.time, to };

  const seconds = failures[0]?.elapsedSec;
  return seconds == null ? null : { from: gathered - 1000 * seconds, to };
}
