import { parseRows } from '../../formats/measurements';
import { entryFor } from '../../model/collections';
import type { FullRecord, Instant, Position } from '../../model/records';
import type { Store } from '../../store/store';
import { rowKey, type LatencyRow } from '../api-calls';
import { oncePerRun } from '../once';
import {
  FAILURE_PHRASES,
  isAboutApiLatency,
  type MeasurementFailure,
  measurementFailures,
} from './failures';
import { type Gatherer, isOver, listGatherers, summarisedRows, thresholdFor } from './limits';

/** A row over its threshold. */
export interface Violation {
  row: LatencyRow;
  thresholdSec: number;
  gatherer: Gatherer | undefined;
  identifier?: string | null;
  /** The failures that it caused. */
  failures: MeasurementFailure[];
  warning?: FullRecord;
  summary?: Position & { gatheredAt: Instant | null };
  scrape?: Position;
  /** No place states it: it comes from the calls. */
  isRecomputed?: boolean;
}

const WARNING_PHRASE = 'WARNING Top latency metric';
export const MEASUREMENT_PHRASES = [...FAILURE_PHRASES, WARNING_PHRASE];

const SAME_FIGURE_SEC = 1e-6;

/** The rows that ClusterLoaderV2 itself found too slow, each once, by their key. */
export const reportedViolations = oncePerRun(async ({ store }: { store: Store }) => {
  const gatherers = listGatherers(store);
  const failures = (await measurementFailures({ store })).filter(isAboutApiLatency);
  const found = new Map<string, Violation>();
  const findOrAdd = (row: LatencyRow, thresholdSec: number, gatherer?: Gatherer): Violation => {
    const first = { row, thresholdSec, gatherer, identifier: gatherer?.identifier, failures: [] };
    return entryFor(found, rowKey(row), () => first);
  };

  for (const failure of failures) {
    for (const { thresholdSec, ...row } of failure.rows) {
      const violation = findOrAdd(row, thresholdSec, gathererForFailure(gatherers, failure));
      violation.failures.push(failure);
      violation.identifier ??= failure.identifier;
    }
  }
  for (const record of await store.find({ source: 'log', phrases: [WARNING_PHRASE] })) {
    const identifier = /(?<!\S)(\S+): WARNING Top/.exec(record.message)?.[1];
    const gatherer = gatherers.find((each) => each.identifier === identifier);
    for (const { thresholdSec, ...row } of parseRows(record.message)) {
      const violation = findOrAdd(row, thresholdSec, gatherer);
      if (!isSameMeasurement(violation.row, row)) continue;
      violation.warning ??= record;
      violation.identifier ??= identifier;
    }
  }
  for (const { file, line, row, gatherer } of summarisedRows(store)) {
    if (!found.has(rowKey(row)) && !isOver(row, gatherer)) continue;
    const violation = findOrAdd(row, thresholdFor(row, gatherer)!, gatherer);
    if (!isSameMeasurement(violation.row, row) || violation.summary) continue;
    violation.summary = { file, line, gatheredAt: row.gatheredAt };
    violation.gatherer ??= gatherer;
  }
  // Old releases fail without naming a row, and leave that to their summary.
  for (const violation of failures.some(({ rows }) => rows[0]) ? [] : found.values()) {
    violation.failures = failures;
    violation.identifier ??= failures[0]?.identifier;
  }
  return found;
});

function gathererForFailure(
  gatherers: Gatherer[],
  { identifier, loadTest }: MeasurementFailure,
): Gatherer | undefined {
  const fitting = gatherers.filter(
    (each) => each.identifier === identifier && each.test === (loadTest ?? each.test),
  );
  return loadTest !== null || fitting.length === 1 ? fitting[0] : undefined;
}

function isSameMeasurement(a: LatencyRow, b: LatencyRow): boolean {
  const gap = Math.abs(a.perc99Sec - b.perc99Sec) + Math.abs(a.perc50Sec - b.perc50Sec);
  return a.count === b.count && gap < 2 * SAME_FIGURE_SEC;
}
