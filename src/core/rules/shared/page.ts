import type { LaneChart } from '../../model/charts';
import type { Section } from '../../model/findings';
import type { TimeRange } from '../../model/records';
import { firstRows } from '../../model/sections';
import { formatClock } from '../../model/time';

export type Rows = Section['rows'];

/** Of entries written as `condition && entry`, those whose condition holds. */
export function applicable<Entry>(entries: (Entry | false | null | undefined | '' | 0)[]): Entry[] {
  return entries.filter((entry): entry is Entry => !!entry);
}

/** One section, or none if there is no row. */
export function table(
  title: string,
  columns: string[],
  rows: Rows,
  { note, limit = Infinity }: { note?: string; limit?: number } = {},
): Section[] {
  return rows.length > 0 ? [firstRows({ title, columns, rows, note }, limit)] : [];
}

/** A chart of the lanes that show anything. */
export function laneChart(
  title: string,
  all: LaneChart['lanes'],
  bands: LaneChart['bands'] = [],
): LaneChart | undefined {
  const lanes = all.filter(({ spans }) => spans.length > 0);
  return lanes.length > 0 ? { kind: 'lanes', title, lanes, bands } : undefined;
}

/** `10:00:05 to 10:01:15`. */
export function formatPeriod(range: TimeRange | null): string {
  return range ? `${formatClock(range.from)} to ${formatClock(range.to)}` : '';
}
