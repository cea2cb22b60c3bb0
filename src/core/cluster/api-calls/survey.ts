import type { Percentiles, RowLabels } from '../../formats/measurements';
import type { Instant, RecordId, TimeRange } from '../../model/records';
import { isSingleWrite, TRACED_SEC } from './rows';
import type { Recomputed } from './recompute';

export interface SlowCall {
  id: RecordId;
  labels: RowLabels;
  from: Instant;
  to: Instant;
  seconds: number;
}

/** What one more pass over the calls gives, once it is known which rows are of interest. */
export interface Survey {
  /** For each row that was asked for: its durations, in rising order. */
  durations: Map<number, Float32Array>;
  /** For each row: when the first and the last of those calls began. */
  begun: Map<number, TimeRange>;
  /** Of every row, in the order of their ends. */
  slow: SlowCall[];
  /** The seconds since the epoch in which a write of one object began and was fast. */
  fastWrites: { events: Set<number>; others: Set<number> };
}

/** `windows` holds the rows to keep durations for, each within a time range or over the whole run. */
export function survey(
  { log, rows: table }: Recomputed,
  windows: ReadonlyMap<number, TimeRange | null>,
): Survey {
  const fastWrites = { events: new Set<number>(), others: new Set<number>() };
  const slow: SlowCall[] = [];
  const states = table.map((labels, row) => ({
    labels,
    window: windows.get(row) ?? null,
    kept: windows.has(row) ? new Float32Array(labels.count ?? 0) : null,
    keptCount: 0,
    begun: { from: Infinity, to: -Infinity },
    writes: isSingleWrite(labels)
      ? fastWrites[labels.resource === 'events' ? 'events' : 'others']
      : null,
    lastWriteSecond: NaN,
  }));
  for (const block of log.blocks()) {
    const { count, rows, seconds } = block;
    const times = block.times();
    for (let i = 0; i < count; i++) {
      if (rows[i]! < 0) continue;
      const state = states[rows[i]!]!;
      const from = times[i]!;
      const duration = seconds[i]!;
      const to = from + duration * 1000;
      // The metric counts a call when it ends.
      if (state.window && (to < state.window.from || to > state.window.to)) continue;
      if (state.kept && state.keptCount < state.kept.length) {
        state.kept[state.keptCount++] = duration;
        if (from < state.begun.from) state.begun.from = from;
        if (from > state.begun.to) state.begun.to = from;
      }
      if (duration > TRACED_SEC) {
        slow.push({ id: block.idAt(i), labels: state.labels, from, to, seconds: duration });
      } else if (state.writes && Math.floor(from / 1000) !== state.lastWriteSecond) {
        state.writes.add((state.lastWriteSecond = Math.floor(from / 1000)));
      }
    }
  }
  const durations = new Map<number, Float32Array>();
  states.forEach(({ kept, keptCount }, row) => {
    if (kept) durations.set(row, kept.subarray(0, keptCount).sort());
  });
  const begun = new Map(states.map((state, row) => [row, state.begun]));
  return { durations, begun, slow: slow.sort((a, b) => a.to - b.to), fastWrites };
}

/** By nearest rank, so each is the duration of a real call. */
export function exactPercentiles(sorted: Float32Array): Percentiles & { maxSec: number } {
  const at = (percent: number): number =>
    Number(sorted[Math.ceil((percent * sorted.length) / 100) - 1]!.toPrecision(6));
  return { perc50Sec: at(50), perc90Sec: at(90), perc99Sec: at(99), maxSec: at(100) };
}
