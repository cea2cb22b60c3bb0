import type { Span, StepChart, Tone } from '../../../src/core/model/charts';
import type { ObjectAddress } from '../../../src/core/model/subjects';
import { clamp, toX, type Scale } from './scale';

export interface Mark extends Span {
  findingId?: string;
  object?: ObjectAddress;
  /** Drawn as a column of this share of the lane's height. */
  level?: number;
  /** Drawn as a point on a step line, at this value. */
  value?: number;
}

export interface Lane {
  key: string;
  label: string;
  note?: string;
  /** In order of time. */
  marks: Mark[];
  /** How many rows overlapping marks may spread over. */
  maxTracks: number;
  /** Set on a lane that heads a group. */
  expanded?: boolean;
  nested?: boolean;
  /** Set on a lane that is a plot of step lines. */
  steps?: StepChart['series'];
}

export interface Placed {
  /** Into the lane's marks. */
  index: number;
  shape: 'point' | 'bar' | 'column';
  left: number;
  right: number;
  track: number;
  /** Free pixels from `left` to the next mark of the track. */
  room: number;
  /** Whether nothing lies before it on its track. */
  isFirst?: boolean;
  /** How many more marks lie under this one and are not drawn. */
  covers: number;
}

export const POINT_WIDTH = 14;
export const CHARACTER_WIDTH = 6.2;
const NARROWEST_BAR = 4;
/** In a lane of so few marks, each also takes up the room that its label needs. */
const MOST_LABELLED = 12;
/** A bar with this much room inside keeps its label there, even if that cuts it short. */
export const ROOMY_BAR = 160;
export const WEIGHT: Record<Tone, number> = { neutral: 0, good: 1, unknown: 2, warning: 3, bad: 4 };

export function inTimeOrder<Item extends Span>(marks: Item[]): Item[] {
  return marks.toSorted((a, b) => a.from - b.from || (b.to ?? b.from) - (a.to ?? a.from));
}

/**
 * Spreads overlapping marks over tracks. Where the tracks are full, a mark that would hide under
 * one at least as grave is left out, unless it is `keep`. Marks out of view still take up their
 * tracks, so that panning does not move the rest.
 */
export function layOut(lane: Lane, scale: Scale, keep = -1): { placed: Placed[]; tracks: number } {
  const { marks, maxTracks } = lane;
  const all: Placed[] = [];
  const tracks: { end: number; labelEnd: number; last: Placed }[] = [];
  marks.forEach((mark, index) => {
    const next = place(mark, index, scale);
    if (next.shape === 'column' || mark.value !== undefined) return void all.push(next);
    const start = next.left + 0.5;
    next.track = tracks.findIndex(({ end, labelEnd }) => Math.max(end, labelEnd) <= start);
    if (next.track < 0 && tracks.length < maxTracks) next.track = tracks.length;
    if (next.track < 0) next.track = tracks.findIndex(({ end }) => end <= start);
    if (next.track < 0) {
      next.track = tracks.reduce((best, { end }, at) => (end < tracks[best]!.end ? at : best), 0);
      const { last } = tracks[next.track]!;
      const isHidden = hides(last, next) && WEIGHT[marks[last.index]!.tone] >= WEIGHT[mark.tone];
      if (isHidden && index !== keep) return void last.covers++;
    }
    const track = tracks[next.track];
    next.isFirst = !track;
    if (track) {
      track.last.room = Math.min(track.last.room, next.left - Math.max(0, track.last.left));
      // A label after a row of moments would seem to name them all.
      const isInRow = next.shape === 'point' && next.left - track.last.right < POINT_WIDTH;
      if (isInRow && marks.length > MOST_LABELLED) next.room = 0;
      // A label beside a mark that lies on a longer one would be written across that one.
      const liesOnLonger = track.end > next.right + NARROWEST_BAR;
      if (liesOnLonger) next.room = Math.min(next.room, next.right - next.left);
    }
    tracks[next.track] = {
      end: Math.max(track?.end ?? -Infinity, next.right),
      labelEnd: marks.length <= MOST_LABELLED ? findLabelEnd(mark, next) : -Infinity,
      last: next,
    };
    all.push(next);
  });
  const placed = all.filter(({ left, right }) => right > 0 && left < scale.width);
  for (const each of placed) {
    if (each.shape !== 'point') {
      each.left = clamp(each.left, -2, scale.width);
      each.right = clamp(each.right, 0, scale.width + 2);
    }
    each.room = Math.min(each.room, scale.width - each.left);
  }
  return { placed, tracks: Math.max(1, tracks.length) };
}

function place(mark: Mark, index: number, scale: Scale): Placed {
  const [left, right] = [toX(scale, mark.from), toX(scale, mark.to ?? mark.from)];
  const rest = { index, track: 0, room: Infinity, covers: 0 };
  if (mark.level !== undefined) return { ...rest, shape: 'column', left, right };
  if (right - left >= NARROWEST_BAR) return { ...rest, shape: 'bar', left, right };
  return { ...rest, shape: 'point', left: left - POINT_WIDTH / 2, right: left + POINT_WIDTH / 2 };
}

function findLabelEnd({ label }: Mark, { left, right }: Placed): number {
  const width = Math.min(label.length * CHARACTER_WIDTH, 240);
  const fitsInside = right - left - 22 >= Math.min(width, ROOMY_BAR);
  return fitsInside ? right : right + width + 12;
}

function hides(upper: Placed, lower: Placed): boolean {
  if (upper.shape !== lower.shape) return false;
  return upper.shape === 'point'
    ? lower.left < upper.right - 1
    : lower.left - upper.left < NARROWEST_BAR && lower.right <= upper.right + 1;
}
