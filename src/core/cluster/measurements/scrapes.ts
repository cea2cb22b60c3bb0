import { Families, seriesDocuments, type Series } from '../../formats/measurements';
import { groupBy, sum } from '../../model/collections';
import type { Position } from '../../model/records';
import type { Store } from '../../store/store';
import { BOUNDS, rowKey, rowFromBuckets, rowLabels, type LatencyRow } from '../api-calls';

export type Metric = Series & Position;

/** A metric's series under the newest of its names, the largest first; with `resource`, only its own. */
export function scraped(store: Store, metric: keyof typeof Families, resource?: string): Metric[] {
  const byFamily = groupBy(store.documents(seriesDocuments), ({ data }) => data.family);
  return (Families[metric].map((family) => byFamily.get(family)).find(Boolean) ?? [])
    .map(({ data, ...at }) => ({ ...at, ...data }))
    .filter((series) => resource === undefined || resourceName(series) === resource)
    .sort((a, b) => b.count - a.count);
}

/** The observations at or below `seconds`, as far as the buckets tell. */
export function countUpTo({ buckets, count }: Metric, seconds: number): number {
  return seconds === Infinity ? count : (buckets.findLast(([bound]) => bound <= seconds)?.[1] ?? 0);
}

/** Releases spell it `resource="events"`, `type="events.events.k8s.io"` or `type="*core.Event"`. */
function resourceName({ labels }: Metric): string {
  const parts = (labels.resource ?? labels.type ?? '').split('.');
  return parts[0]!.startsWith('*') ? `${parts.at(-1)!.toLowerCase()}s` : parts[0]!;
}

/** Two scrapes may be of one server, so a row comes from the one that counted most. */
export function scrapedRows(store: Store): (Position & { row: LatencyRow })[] {
  const series = scraped(store, 'requestDuration')
    .filter(({ count, buckets, labels }) => count > 0 && buckets[0] && labels.verb !== 'WATCH')
    .sort((a, b) => a.line - b.line);
  const groups = groupBy(series, ({ file, labels }) => `${file}\n${rowKey(rowLabels(labels))}`);
  const fullest = new Map<string, Position & { row: LatencyRow }>();
  for (const group of groups.values()) {
    const upTo = [...BOUNDS, Infinity].map((sec) => sum(group.map((each) => countUpTo(each, sec))));
    const { file, line, labels } = group[0]!;
    const buckets = upTo.map((count, at) => count - (upTo[at - 1] ?? 0));
    const row = rowFromBuckets(rowLabels(labels), buckets);
    if (row.count! > (fullest.get(rowKey(row))?.row.count ?? 0))
      fullest.set(rowKey(row), { file, line, row });
  }
  return [...fullest.values()];
}
