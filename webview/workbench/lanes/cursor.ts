import type { Instant } from '../../../src/core/model/records';
import type { Lane } from './layout';
import { clamp } from './scale';

/** Where the keyboard is: on a lane's label (`index` -1) or on one of its marks. */
export interface Cursor {
  lane: string;
  index: number;
  /** Finds the place again when the lane's marks are replaced, as columns are by a zoom. */
  time: Instant | null;
}

export function resolve(lanes: Lane[], cursor: Cursor | null): { row: number; index: number } {
  const row = lanes.findIndex(({ key }) => key === cursor?.lane);
  const lane = lanes[row];
  if (!lane || !cursor || cursor.time === null) return { row: Math.max(0, row), index: -1 };
  const isInPlace = lane.marks[cursor.index]?.from === cursor.time;
  return { row, index: isInPlace ? cursor.index : nearest(lane, cursor.time) };
}

export function cursorAt(lane: Lane, index: number): Cursor {
  return { lane: lane.key, index, time: lane.marks[index]?.from ?? null };
}

/** The cursor after a key, or null if the key does not move it. */
export function move(lanes: Lane[], cursor: Cursor | null, key: string): Cursor | null {
  const { row, index } = resolve(lanes, cursor);
  const lane = lanes[row];
  if (!lane) return null;
  const last = lane.marks.length - 1;
  switch (key) {
    case 'ArrowLeft':
      return cursorAt(lane, Math.max(-1, index - 1));
    case 'ArrowRight':
      return cursorAt(lane, Math.min(last, index + 1));
    case 'Home':
      return cursorAt(lane, -1);
    case 'End':
      return cursorAt(lane, last);
    case 'ArrowUp':
    case 'ArrowDown': {
      const next = lanes[clamp(row + (key === 'ArrowUp' ? -1 : 1), 0, lanes.length - 1)]!;
      const time = lane.marks[index]?.from;
      if (next === lane) return cursorAt(lane, index);
      return cursorAt(next, time === undefined ? -1 : nearest(next, time));
    }
    default:
      return null;
  }
}

function nearest({ marks }: Lane, time: Instant): number {
  let [best, least] = [-1, Infinity];
  marks.forEach(({ from, to }, index) => {
    const distance = Math.max(from - time, time - (to ?? from), 0);
    if (distance < least || (distance === 0 && from === time)) [best, least] = [index, distance];
  });
  return best;
}
