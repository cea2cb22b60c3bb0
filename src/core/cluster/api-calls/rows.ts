import type { Percentiles, RowLabels } from '../../formats/measurements';
import { sum } from '../../model/collections';

/** One row of the table, wherever its figures came from. */
export interface LatencyRow extends RowLabels, Percentiles {
  count: number | null;
  slowCount: number | null;
}

/** The upper bounds of the server's histogram. One more bucket holds everything slower. */
export const BOUNDS = [
  0.05, 0.1, 0.2, 0.4, 0.6, 0.8, 1, 1.25, 1.5, 2, 3, 4, 5, 6, 8, 10, 15, 20, 30, 45, 60,
] as const;
export const BUCKETS = BOUNDS.length + 1;
const TOP_BOUND_SEC = 60;

/** The server writes Traces and latency annotations for calls slower than this. */
export const TRACED_SEC = 0.5;

/** Calls to these stay open for as long as the client likes, so no threshold applies. */
export const STREAMING_SUBRESOURCES = new Set(['log', 'exec', 'portforward', 'attach', 'proxy']);

export function rowLabels(labels: Partial<RowLabels>): RowLabels {
  const { resource = '', subresource = '', verb = '', scope = '' } = labels;
  return { resource, subresource, verb, scope };
}

export function rowKey({ resource, subresource, verb, scope }: RowLabels): string {
  return `${resource}\n${subresource}\n${verb}\n${scope}`;
}

export function isCollectionDelete({ verb, scope }: RowLabels): boolean {
  return verb === 'DELETE' && scope !== 'resource';
}

/** The call's cost grows with the number of objects. */
export function isBulk(row: RowLabels): boolean {
  return row.verb === 'LIST' || isCollectionDelete(row);
}

export function isSingleWrite(row: RowLabels): boolean {
  return /^(?:POST|PUT|PATCH|APPLY|DELETE)$/.test(row.verb) && !isBulk(row);
}

/** SlowCount has its own limits, which do not follow the threshold. */
export function slowCountLimitSec({ verb, scope }: RowLabels): number {
  if (verb !== 'LIST') return 1;
  return scope === 'cluster' ? 30 : 5;
}

export function isSaturated(row: Percentiles): boolean {
  return Math.abs(row.perc99Sec - TOP_BOUND_SEC) < 1e-6;
}

export function bucketFor(seconds: number): number {
  let bucket = 0;
  while (bucket < BOUNDS.length && seconds > BOUNDS[bucket]!) bucket++;
  return bucket;
}

/** The row that ClusterLoaderV2 would report for these counts, one for each bucket. */
export function rowFromBuckets(labels: RowLabels, counts: readonly number[]): LatencyRow {
  const count = countFrom(counts, 0);
  return {
    ...rowLabels(labels),
    perc50Sec: quantile(counts, 0.5 * count),
    perc90Sec: quantile(counts, 0.9 * count),
    perc99Sec: quantile(counts, 0.99 * count),
    count,
    slowCount: countFrom(counts, bucketFor(slowCountLimitSec(labels)) + 1),
  };
}

export function countFrom(counts: readonly number[], firstBucket: number): number {
  return sum(counts.slice(firstBucket));
}

/** Prometheus's `histogram_quantile`. */
function quantile(counts: readonly number[], rank: number): number {
  let below = 0;
  for (const [bucket, upper] of BOUNDS.entries()) {
    const inside = counts[bucket] ?? 0;
    if (inside > 0 && below + inside >= rank) {
      const lower = BOUNDS[bucket - 1] ?? 0;
      return Number((lower + ((upper - lower) * (rank - below)) / inside).toFixed(9));
    }
    below += inside;
  }
  return rank === 0 ? 0 : TOP_BOUND_SEC;
}
