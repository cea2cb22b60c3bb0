import { spanning, type StoredSegment } from '../segment';
import type { Segment } from '../store';

/** The stretches of a segment between its repeats. A log stays whole, to be read as written. */
export function withoutRepeats(segment: StoredSegment): Segment[] {
  if (segment.source === 'log') return [segment];
  const edges = [0, ...segment.repeats.flat(), segment.count];
  return edges.flatMap((start, index) =>
    index % 2 === 0 && start < edges[index + 1]! ? slice(segment, start, edges[index + 1]!) : [],
  );
}

function slice(segment: StoredSegment, start: number, end: number): Segment {
  const times = (): Float64Array => segment.times().subarray(start, end);
  const known = [...times()].filter((time) => !Number.isNaN(time));
  return {
    file: segment.file,
    source: segment.source,
    count: end - start,
    firstId: segment.firstId + start,
    idAt: (row) => segment.idAt(start + row),
    range: spanning(known.map((time) => ({ from: time, to: time }))),
    times,
    lines: () => segment.lines().subarray(start, end),
    flags: () => segment.flags().subarray(start, end),
    codes: () => segment.codes().subarray(start, end),
    durations: () => segment.durations().subarray(start, end),
    valueAt: (field, row) => segment.valueAt(field, start + row),
    text(field) {
      const { values, codes } = segment.text(field);
      return { values, codes: codes.subarray(start, end) };
    },
  };
}
