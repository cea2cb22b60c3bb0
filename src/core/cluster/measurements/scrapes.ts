import { Families, seriesDocuments, type Series } from '../../formats/measurements';
import { groupBy } from '../../model/collections';
import type { RunDocument } from '../../model/files';
import type { Position } from '../../model/records';
import type { Store } from '../../store/store';
import { BOUNDS, rowKey, rowFromBuckets, type LatencyRow } from '../api-calls';

export interface ScrapedRow extends Position {
  row: LatencyRow;
  buckets: number[];
}

/** The series of the first of `families` that the run has. */
export function scrapedSeries(store: Store, families: readonly string[]): RunDocument<Series>[] {
  const byFamily = groupBy(store.documents(seriesDocuments), ({ data }) => data.family);
  return families.map((family) => byFamily.get(family)).find(Boolean) ?? [];
}

/** The observations at or below `seconds`, as far as the buckets tell. */
export function countUpTo({ buckets }: Series, seconds: number): number {
  return buckets.findLast(([bound]) => bound <= seconds)?.[1] ?? 0;
}

/** Releases spell it `resource="events"`, `type="events.events.k8s.io"` or `type="*core.Event"`. */
export function isAboutResource({ labels }: Series, resource: string): boolean {
  const name = labels.resource ?? labels.type ?? '';
  if (!name.startsWith('*')) return name.split('.', 1)[0] === resource;
  return `${name.slice(name.lastIndexOf('.') + 1).toLowerCase()}s` === resource;
}

/** Two scrapes may be of one server, so a row comes from the one that counted most. */
export function scrapedRows(store: Store): ScrapedRow[] {
  const rowLabels = ({ labels }: Series): Parameters<typeof rowKey>[0] => {
    const { resource = '', subresource = '', verb = '', scope = '' } = labels;
    return { resource, subresource, verb, scope };
  };
  const series = scrapedSeries(store, Families.requestDuration).filter(
    ({ data }) => data.count > 0 && data.buckets.length > 0 && data.labels.verb !== 'WATCH',
  );
  const fullest = new Map<string, ScrapedRow>();
  for (const group of groupBy(series, (s) => `${s.file}\n${rowKey(rowLabels(s.data))}`).values()) {
    const cumulative = [...BOUNDS, Infinity].map((bound) =>
      group.reduce(
        (n, { data }) => n + (bound < Infinity ? countUpTo(data, bound) : data.count),
        0,
      ),
    );
    const buckets = cumulative.map((count, at) => count - (cumulative[at - 1] ?? 0));
    const { file, line, data } = group[0]!;
    const row = rowFromBuckets(rowLabels(data), buckets);
    if (row.count! > (fullest.get(rowKey(row))?.row.count ?? 0)) {
      fullest.set(rowKey(row), { file, line, row, buckets });
    }
  }
  return [...fullest.values()];
}
