import type { RecordBatch } from '../formats/format';
import { NUMBER_COLUMNS, type NumberColumn, type RowSpan } from './layout';

/** The stretches of journal entries whose clock mostly runs backwards, as after `journalctl -r`. */
export function findNewestFirst({ fingerprint, entryClock, count }: RecordBatch): RowSpan[] {
  const spans: RowSpan[] = [];
  if (!fingerprint || !entryClock) return spans;
  for (let row = 0; row < count; row++) {
    const start = row;
    let lead = 0;
    for (let last = NaN; row < count && fingerprint[row] !== 0; row++) {
      const clock = entryClock[row]!;
      if (clock < last) lead++;
      else if (clock > last) lead--;
      if (!Number.isNaN(clock)) last = clock;
    }
    if (lead > 0) spans.push([start, row]);
  }
  return spans;
}

/** Turns these stretches round in every column. */
export function reverseRows(batch: RecordBatch, spans: readonly RowSpan[]): void {
  const columns = [
    batch.entryClock,
    ...(Object.keys(NUMBER_COLUMNS) as NumberColumn[]).map((name) => batch[name]),
    ...Object.values(batch.text).map((text) => (typeof text === 'object' ? text.codes : undefined)),
  ];
  for (const column of columns) for (const span of spans) column?.subarray(...span).reverse();
  const stored = [...(batch.storedText ?? [])];
  batch.storedText = new Map(stored.map(([row, text]) => [movedRow(row, spans), text]));
}

export function movedRow(row: number, spans: readonly RowSpan[]): number {
  const span = spans.find(([start, end]) => row >= start && row < end);
  return span ? span[0] + span[1] - 1 - row : row;
}
