import type { TimeRange } from './records';

/** From the earliest start to the latest end. Ranges with no time are left out. */
export function enclose(ranges: Iterable<TimeRange | null>): TimeRange | null {
  const all = { from: Infinity, to: -Infinity };
  for (const range of ranges) {
    if (!range || Number.isNaN(range.from)) continue;
    all.from = Math.min(all.from, range.from);
    all.to = Math.max(all.to, range.to);
  }
  return all.from <= all.to ? all : null;
}

/** The union of many ranges, which answers without a look at each. */
export class Stretches {
  /** In order, apart, each with the total length of those before it. */
  private readonly merged: (TimeRange & { before: number })[] = [];

  constructor(ranges: readonly TimeRange[]) {
    const dated = ranges.filter(({ from }) => !Number.isNaN(from));
    for (const { from, to } of dated.sort((a, b) => a.from - b.from)) {
      const last = this.merged.at(-1);
      if (last && from <= last.to) last.to = Math.max(last.to, to);
      else this.merged.push({ from, to, before: last ? last.before + last.to - last.from : 0 });
    }
  }

  has(time: number | null): boolean {
    return time !== null && time <= (this.lastBegunBy(time)?.to ?? -Infinity);
  }

  /** The milliseconds of `range` that lie inside. */
  overlap({ from, to }: TimeRange): number {
    return this.lengthUpTo(to) - this.lengthUpTo(from);
  }

  private lengthUpTo(time: number): number {
    const last = this.lastBegunBy(time);
    return last ? last.before + Math.min(time, last.to) - last.from : 0;
  }

  private lastBegunBy(time: number): (TimeRange & { before: number }) | undefined {
    let [low, high] = [0, this.merged.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (this.merged[middle]!.from <= time) low = middle + 1;
      else high = middle;
    }
    return this.merged[low - 1];
  }
}
