import { uniqueBy } from '../../model/collections';
import type { Json } from '../../model/findings';
import type { LatencyTable } from '../../model/run';
import type { Store } from '../../store/store';
import {
  exactPercentiles,
  fromAuditLogs,
  fromServerLogs,
  isSaturated,
  type LatencyRow,
  rowKey,
  rowLabels,
  survey,
} from '../api-calls';
import { type Gatherer, isOver, listGatherers, summarisedRows, thresholdFor } from './limits';
import { reportedViolations } from './reported';
import { scrapedRows } from './scrapes';

const NOTES = {
  audit:
    'Recomputed from audit logs, over the whole run. Calls that the audit policy leaves out are missing, and APPLY counts as PATCH.',
  'http-log':
    'Recomputed from the HTTP lines of the server’s log, over the whole run: there is no audit log. Calls answered 401 or 403 are left out.',
  traces:
    'Recomputed from Trace lines: there is no audit log and no HTTP line. Traces cover only calls over 500 ms, so counts are too low, percentiles are too high, and no row is judged.',
  metrics: 'From a scrape of the server’s metrics, since the server started: no call is logged.',
  summary: 'From ClusterLoaderV2’s summaries, the worst of each row: no call is logged.',
  failure: 'From ClusterLoaderV2’s failure text, which names only the slow rows.',
};

interface Entry {
  row: LatencyRow;
  gatherer?: Gatherer;
  durations?: Float32Array;
}

/** Every row, slow or not, from the best evidence that the run has. */
export async function latencyTable(store: Store): Promise<LatencyTable> {
  const reported = await reportedViolations({ store });
  const defaultGatherer = [...reported.values()][0]?.gatherer ?? listGatherers(store)[0];
  const toTable = (basis: keyof typeof NOTES, entries: Entry[]): LatencyTable => ({
    basis,
    note: NOTES[basis],
    rows: uniqueBy(
      entries.sort((a, b) => b.row.perc99Sec - a.row.perc99Sec || compareLabels(a.row, b.row)),
      ({ row }) => rowKey(row),
    ).map(({ row, gatherer = defaultGatherer, durations }) => {
      const thresholdSec = reported.get(rowKey(row))?.thresholdSec ?? thresholdFor(row, gatherer);
      const over = basis === 'traces' ? null : isOver(row, gatherer, thresholdSec);
      return { ...rowFacts(row, thresholdSec, durations), over };
    }),
  });

  const calls =
    (await fromAuditLogs(store, () => true)) ??
    (await fromServerLogs(store, 'http-log')) ??
    (await fromServerLogs(store, 'traces'));
  if (calls) {
    const { durations } = survey(calls, new Map(calls.rows.map((_, row) => [row, null])));
    const entries = calls.rows.map((row, at) => ({ row, durations: durations.get(at) }));
    const called = entries.filter(({ row }) => row.count);
    return toTable(calls.log.basis, called);
  }
  const scraped = scrapedRows(store);
  if (scraped.length > 0) return toTable('metrics', scraped);
  const summarised = summarisedRows(store);
  if (summarised.length > 0) return toTable('summary', summarised);
  if (reported.size > 0) return toTable('failure', [...reported.values()]);
  return { basis: null, note: null, rows: [] };
}

/** The fields that a table row and a finding share. */
export function rowFacts(
  row: LatencyRow,
  thresholdSec: number | null,
  durations: Float32Array | undefined,
): Record<string, Json> {
  const { perc50Sec, perc90Sec, perc99Sec, count, slowCount } = row;
  const exact = durations?.length ? exactPercentiles(durations) : null;
  return {
    ...rowLabels(row),
    perc50Sec,
    perc90Sec,
    perc99Sec,
    count,
    slowCount,
    thresholdSec,
    saturated: isSaturated(row),
    exact50Sec: exact?.perc50Sec ?? null,
    exact90Sec: exact?.perc90Sec ?? null,
    exact99Sec: exact?.perc99Sec ?? null,
    maxSec: exact?.maxSec ?? null,
  };
}

function compareLabels(a: LatencyRow, b: LatencyRow): number {
  return Number(rowKey(a) > rowKey(b)) - Number(rowKey(a) < rowKey(b));
}
