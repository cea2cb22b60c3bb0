import { sum } from '../../model/collections';
import type { Store } from '../../store/store';
import { bucketFor, rowFromBuckets, type LatencyRow } from './rows';
import { AuditCallLog } from './audit';
import { tally, type CallLog } from './call-log';
import { correctSlowCalls } from './corrections';
import { readServerLog } from './server-log';

/** The table as the run's calls give it. Rows are numbered as in the log. */
export interface Recomputed {
  log: CallLog;
  rows: LatencyRow[];
}

/**
 * `matters` picks the rows whose slow calls are worth reading to get their SLI duration. With
 * `harmlessSec`, counting stops once it is certain that no row's 99th percentile is above that.
 */
export async function fromAuditLogs(
  store: Store,
  matters: (row: LatencyRow) => boolean,
  harmlessSec?: number,
): Promise<Recomputed | null> {
  const log = new AuditCallLog(store);
  const counts = tally(log, harmlessSec ? await provesHarmless(log, harmlessSec) : undefined);
  const rows = tabulate(log, counts);
  if (!rows.some((row) => row.count)) return null;
  const wanted = new Set([...rows.keys()].filter((row) => matters(rows[row]!)));
  for (const row of await unknownResources(store, log, rows, wanted)) {
    counts[row]!.fill(0);
    wanted.delete(row);
  }
  await correctSlowCalls(store, log, counts, wanted);
  return { log, rows: tabulate(log, counts) };
}

/** Null as well when there are more than `maxLines`, since each has to be parsed. */
export async function fromServerLogs(
  store: Store,
  basis: 'http-log' | 'traces',
  maxLines = Infinity,
): Promise<Recomputed | null> {
  const log = await readServerLog(store, basis, maxLines);
  return log && { log, rows: tabulate(log, tally(log)) };
}

async function provesHarmless(
  log: AuditCallLog,
  limitSec: number,
): Promise<(counts: number[][]) => boolean> {
  const slow = [...(await log.countSlow(limitSec))];
  const countFast = (buckets: number[]): number => sum(buckets.slice(0, bucketFor(limitSec) + 1));
  return (counts) =>
    counts.some(countFast) && slow.every(([row, count]) => countFast(counts[row]!) > 99 * count);
}

/** The server does not time calls for a resource that it lacks. Only their message tells. */
async function unknownResources(
  store: Store,
  log: AuditCallLog,
  rows: LatencyRow[],
  wanted: ReadonlySet<number>,
): Promise<number[]> {
  const neverFound = [...log.notFound].filter(
    ([row, { count }]) => wanted.has(row) && count === rows[row]!.count,
  );
  const examples = await store.read(neverFound.map(([, { id }]) => id));
  return neverFound
    .filter((_, at) => examples[at]!.text.includes('could not find the requested resource'))
    .map(([row]) => row);
}

function tabulate(log: CallLog, counts: number[][]): LatencyRow[] {
  return counts.map((buckets, row) => rowFromBuckets(log.rows.labels[row]!, buckets));
}
