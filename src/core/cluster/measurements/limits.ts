import {
  apiSummaryDocuments,
  type ApiSummaryRow,
  type ConfiguredMeasurement,
  loadTestDocuments,
  type RowLabels,
} from '../../formats/measurements';
import type { Position } from '../../model/records';
import type { Store } from '../../store/store';
import { rowKey, STREAMING_SUBRESOURCES, type LatencyRow } from '../api-calls';

/** The step of a generated config that gathers API latency. */
export interface Gatherer extends ConfiguredMeasurement, Position {
  test: string;
  namespacePrefix: string | null;
}

export const SINGLE_OBJECT_SEC = 1;
const COLLECTION_SEC = 30;

/** Those that can fail their test come first. */
export function listGatherers(store: Store): Gatherer[] {
  return store
    .documents(loadTestDocuments)
    .flatMap(({ file, data: { name, namespacePrefix, measurements } }) =>
      measurements
        .filter(
          ({ method, action }) => method.startsWith('APIResponsiveness') && action === 'gather',
        )
        .map((measurement) => ({ ...measurement, file, test: name, namespacePrefix })),
    )
    .sort((a, b) => Number(b.enforced) - Number(a.enforced));
}

/** A summary's file is named `<summary>_<test>_...`, and both parts may hold underscores. */
function findAuthor(gatherers: Gatherer[], file: string): Gatherer | undefined {
  const name = file.split(/[/!]/).at(-1)!;
  const filePrefix = (each: Gatherer): string => `${each.summaryName ?? each.method}_${each.test}_`;
  return gatherers
    .filter((each) => name.startsWith(filePrefix(each)))
    .sort((a, b) => filePrefix(b).length - filePrefix(a).length)[0];
}

/** Null for calls that the check leaves out. */
export function thresholdFor(row: RowLabels, gatherer: Gatherer | undefined): number | null {
  if (/^(?:WATCH|CONNECT)$/.test(row.verb) || STREAMING_SUBRESOURCES.has(row.subresource)) {
    return null;
  }
  const custom = gatherer?.customThresholds.find((each) => rowKey(each) === rowKey(row));
  if (custom) return custom.thresholdSec;
  if (row.scope !== 'resource') return COLLECTION_SEC;
  return gatherer?.singleResourceThresholdSec ?? SINGLE_OBJECT_SEC;
}

export function isOver(
  row: LatencyRow,
  gatherer: Gatherer | undefined,
  thresholdSec = thresholdFor(row, gatherer),
): boolean {
  const allowed = gatherer?.allowedSlowCalls ?? 0;
  if (allowed > 0 && row.slowCount !== null && row.slowCount <= allowed) return false;
  return Math.max(row.perc50Sec, row.perc90Sec, row.perc99Sec) > (thresholdSec ?? Infinity);
}

/** The rows of ClusterLoaderV2's summaries. Those that can fail their test come first. */
export function summarisedRows(
  store: Store,
): (Position & { row: ApiSummaryRow; gatherer: Gatherer | undefined })[] {
  const gatherers = listGatherers(store);
  return store
    .documents(apiSummaryDocuments)
    .map(({ file, line, data }) => ({
      file,
      line,
      row: data,
      gatherer: findAuthor(gatherers, file),
    }))
    .sort((a, b) => Number(b.gatherer?.enforced ?? 0) - Number(a.gatherer?.enforced ?? 0));
}
