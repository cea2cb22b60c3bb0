import { apiSummaryDocuments, parseRows } from '../../formats/measurements';
import type { Evidence } from '../../model/findings';
import type { Instant } from '../../model/records';
import { cite } from '../../model/cite';
import type { Store } from '../../store/store';
import {
  FAILURE_PHRASES,
  measurementFailures,
  isAboutApiLatency,
  type MeasurementFailure,
} from './failures';
import { gathererForSummary, listGatherers, isOver, thresholdFor, type Gatherer } from './limits';
import { rowKey, type LatencyRow } from '../api-calls';

/** A row over its threshold. */
export interface Violation {
  row: LatencyRow;
  thresholdSec: number;
  origin: 'failure' | 'summary' | 'metrics' | 'calls';
  /** The places that state it. */
  stated: Evidence[];
  /** The failures that it caused. */
  failures: MeasurementFailure[];
  identifier: string | null;
  gatherer: Gatherer | undefined;
  gatheredAt: Instant | null;
  /** The file of the summary that lists it. */
  summary: string | null;
}

const WARNING_PHRASE = 'WARNING Top latency metric';
export const MEASUREMENT_PHRASES = [...FAILURE_PHRASES, WARNING_PHRASE];

const SAME_FIGURE_SEC = 1e-6;

/** The rows that ClusterLoaderV2 itself found too slow, each once, by their key. */
export async function reportedViolations(store: Store): Promise<Map<string, Violation>> {
  const gatherers = listGatherers(store);
  const failures = (await measurementFailures({ store })).filter(isAboutApiLatency);
  const found = new Map<string, Violation>();
  const findOrAdd = (
    first: Pick<Violation, 'row' | 'thresholdSec' | 'origin' | 'gatherer'>,
  ): Violation => {
    const key = rowKey(first.row);
    const identifier = first.gatherer?.identifier ?? null;
    const blank = { stated: [], failures: [], identifier, gatheredAt: null, summary: null };
    if (!found.has(key)) found.set(key, { ...first, ...blank });
    return found.get(key)!;
  };

  for (const failure of failures) {
    const gatherer = gathererForFailure(gatherers, failure);
    for (const { thresholdSec, ...row } of failure.rows) {
      const violation = findOrAdd({ row, thresholdSec, origin: 'failure', gatherer });
      if (violation.failures.length === 0) {
        violation.stated.push(cite(failure, 'The measurement failed on these calls'));
      }
      violation.failures.push(failure);
      violation.identifier ??= failure.identifier;
    }
  }

  const warnings = await store.find({
    source: 'log',
    phrases: [WARNING_PHRASE],
  });
  for (const record of warnings) {
    const identifier = /(?<!\S)(\S+): WARNING Top/.exec(record.message)?.[1] ?? null;
    const gatherer = gatherers.find((each) => each.identifier === identifier);
    for (const { thresholdSec, ...row } of parseRows(record.message)) {
      const violation = findOrAdd({ row, thresholdSec, origin: 'summary', gatherer });
      if (!isSameMeasurement(violation.row, row) || violation.gatheredAt !== null) continue;
      violation.stated.push(cite(record, 'ClusterLoaderV2 logged the figures as it gathered'));
      violation.identifier ??= identifier;
      violation.gatheredAt = record.time;
    }
  }

  const summaries = store
    .documents(apiSummaryDocuments)
    .map((document) => ({ ...document, gatherer: gathererForSummary(gatherers, document.file) }))
    .sort((a, b) => Number(b.gatherer?.enforced ?? 0) - Number(a.gatherer?.enforced ?? 0));
  for (const { file, line, data, gatherer } of summaries) {
    const { gatheredAt, ...row } = data;
    const thresholdSec = thresholdFor(row, gatherer);
    if (!found.has(rowKey(row)) && !isOver(row, thresholdSec, gatherer)) continue;
    const violation = findOrAdd({
      row,
      thresholdSec: thresholdSec!,
      origin: 'summary',
      gatherer,
    });
    if (!isSameMeasurement(violation.row, row) || violation.summary !== null) continue;
    violation.stated.push({ file, line, label: 'The figures in the measurement’s summary' });
    violation.summary = file;
    violation.gatherer ??= gatherer;
    violation.gatheredAt = gatheredAt ?? violation.gatheredAt;
  }

  // Old releases fail without naming a row, and leave that to their summary.
  if (failures.every(({ rows }) => rows.length === 0) && failures[0]) {
    for (const violation of found.values()) {
      violation.failures = failures;
      violation.identifier ??= failures[0].identifier;
      violation.stated.push(cite(failures[0], 'The measurement failed'));
    }
  }
  return found;
}

function gathererForFailure(
  gatherers: Gatherer[],
  failure: MeasurementFailure,
): Gatherer | undefined {
  const { loadTest } = failure;
  const fitting = gatherers.filter(
    (each) =>
      each.identifier === failure.identifier && (loadTest === null || each.test === loadTest),
  );
  return loadTest !== null || fitting.length === 1 ? fitting[0] : undefined;
}

function isSameMeasurement(a: LatencyRow, b: LatencyRow): boolean {
  const gap = Math.abs(a.perc99Sec - b.perc99Sec) + Math.abs(a.perc50Sec - b.perc50Sec);
  return a.count === b.count && gap < 2 * SAME_FIGURE_SEC;
}
