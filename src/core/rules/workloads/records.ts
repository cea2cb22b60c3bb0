import type { Evidence } from '../../model/findings';
import type { FullRecord, Instant, Row, TimeRange } from '../../model/records';
import { formatSeconds } from '../../model/text';
import type { Store } from '../../store/store';

export const SECOND = 1000;
export const TEXT_SOURCES = ['log', 'journal'] as const;
const MAX_EVIDENCE = 12;

export type Timed<Item extends { time: Instant | null } = FullRecord> = Item & { time: Instant };

export function isTimed<Item extends { time: Instant | null }>(item: Item): item is Timed<Item> {
  return item.time !== null;
}

export function byTime(a: { time: Instant }, b: { time: Instant }): number {
  return a.time - b.time;
}

export function isWithin(time: Instant, from: Instant, to: Instant): boolean {
  return time >= from && time <= to;
}

export function rangeOf(times: readonly (Instant | null)[]): TimeRange | null {
  const known = times.filter((time) => time !== null).sort((a, b) => a - b);
  return known.length === 0 ? null : { from: known[0]!, to: known.at(-1)! };
}

/** Splits items in time order wherever two neighbours are more than `gap` apart. */
export function splitAtGaps<Item extends { time: Instant }>(
  items: readonly Item[],
  gap: number,
): Item[][] {
  const groups: Item[][] = [];
  for (const item of items) {
    const group = groups.at(-1);
    if (group && item.time - group.at(-1)!.time <= gap) group.push(item);
    else groups.push([item]);
  }
  return groups;
}

/** The columns of the lines that hold a phrase. One look-up serves many questions. */
export async function rowsWith(
  store: Store,
  phrases: readonly string[],
  files?: string[],
): Promise<Row[]> {
  const ids = await store.select({ source: TEXT_SOURCES, phrases, file: files });
  return ids.map((id) => store.row(id));
}

export function readRows(store: Store, rows: readonly Row[]): Promise<FullRecord[]> {
  return store.read(rows.map(({ id }) => id));
}

/** Who wrote a record, as a person would call it. */
export function writerOf({ pod, unit, program, file }: Row): string {
  return pod ?? unit ?? program ?? file.replace(/^.*[/!]/, '');
}

export function endOfFile(store: Store, file: string): Instant | null {
  return rangeOf(store.segments({ file }).map(({ range }) => range?.to ?? null))?.to ?? null;
}

export function wholeSeconds(milliseconds: number): string {
  return formatSeconds(Math.round(milliseconds / SECOND));
}

/** The first few distinct lines of those that exist. */
export function strongest(evidence: readonly (Evidence | null | undefined)[]): Evidence[] {
  const lines = new Map<string, Evidence>();
  for (const item of evidence) {
    const key = `${item?.file}:${item?.line}`;
    if (item && !lines.has(key)) lines.set(key, item);
  }
  return [...lines.values()].slice(0, MAX_EVIDENCE);
}
