import type { UnitEvent } from './events';
import type { Track } from './tracks';

const SECOND = 1000;
/** Every time zone is a whole number of these from UTC. */
const ZONE_STEP = 15 * 60 * SECOND;

/** Makes one track of those that tell of the same boot of one unit and host in different files. */
export function mergeCopies(tracks: Track[]): Track[] {
  const kept: Track[] = [];
  for (const track of tracks.toSorted(fullestFirst)) {
    const originals = kept.filter((other) => isSameBoot(other, track));
    if (originals[0]) extend(originals[0], track, originals);
    else if (!kept.some((other) => isRedated(other, track))) kept.push(track);
  }
  const joined: Track[] = [];
  for (const track of kept.sort((a, b) => firstClock(a) - firstClock(b))) {
    const earlier = joined.at(-1);
    if (earlier && continues(earlier, track)) extend(earlier, track, [earlier]);
    else joined.push(track);
  }
  return joined;
}

function fullestFirst(a: Track, b: Track): number {
  const precision = ({ events }: Track): number =>
    Number(events.some(({ clock }) => clock % SECOND !== 0));
  return (
    Number(isDated(b)) - Number(isDated(a)) ||
    b.events.length - a.events.length ||
    precision(b) - precision(a)
  );
}

/** Machines may share a name, so where two tracks overlap they must also agree. */
function isSameBoot(a: Track, b: Track): boolean {
  if (a.bootId && b.bootId) return a.bootId === b.bootId;
  if (fileOf(a) === fileOf(b)) return false;
  const overlap = b.events.filter((event) => covers(a, event));
  return overlap.length > 0 && agree(a, overlap, 0);
}

/** The same lines, printed in another zone or with no dates. */
function isRedated(a: Track, b: Track): boolean {
  if ((a.bootId && b.bootId) || fileOf(a) === fileOf(b)) return false;
  if (isDated(a) && !isDated(b)) return storyOf(a).includes(storyOf(b));
  const shift = Math.round((lastClock(a) - lastClock(b)) / ZONE_STEP) * ZONE_STEP;
  return shift !== 0 && agree(a, b.events, shift);
}

/** The next file of a rotated log: the restart counter goes on where the last file left it. */
function continues(a: Track, b: Track): boolean {
  if (a.beforeBoot || b.afterBoot || (a.bootId && b.bootId)) return false;
  const counted = ({ kind }: UnitEvent): boolean => kind === 'scheduled';
  const [before, after] = [a.events.findLast(counted), b.events.find(counted)];
  const sameFolder = folderOf(a) === folderOf(b);
  if (firstClock(b) < lastClock(a) || isDated(a) !== isDated(b)) return false;
  return sameFolder || Number(after?.detail) === Number(before?.detail) + 1;
}

function extend(track: Track, other: Track, covering: Track[]): void {
  const key = ({ kind, detail, clock }: UnitEvent): string =>
    `${kind} ${detail} ${secondOf(clock)}`;
  const known = new Set(covering.flatMap(({ events }) => events.map(key)));
  const added = other.events.filter((event) => !known.has(key(event)));
  const [from, to] = [firstClock(track), lastClock(track)];
  track.events = [
    ...added.filter(({ clock }) => secondOf(clock) < secondOf(from)),
    ...track.events,
    ...added.filter(
      ({ clock }) => secondOf(clock) > secondOf(to) || (clock >= to && !isSameBoot(track, other)),
    ),
  ];
  track.beforeBoot ||= other.beforeBoot;
  if (covering.length === 1) track.seenUntil = Math.max(track.seenUntil, other.seenUntil);
}

function agree(track: Track, events: UnitEvent[], shift: number): boolean {
  const seen = new Set(track.events.map(({ kind, clock }) => `${kind} ${secondOf(clock)}`));
  const matches = events.filter(({ kind, clock }) =>
    [-1, 0, 1].some((late) => seen.has(`${kind} ${secondOf(clock + shift) + late}`)),
  );
  return matches.length >= 0.8 * events.length;
}

function covers(track: Track, { clock }: UnitEvent): boolean {
  const second = secondOf(clock);
  return second >= secondOf(firstClock(track)) && second <= secondOf(lastClock(track));
}

const secondOf = (clock: number): number => Math.floor(clock / SECOND);
const firstClock = ({ events }: Track): number => events[0]!.clock;
const lastClock = ({ events }: Track): number => events.at(-1)!.clock;
const isDated = ({ events }: Track): boolean => events[0]!.record.time !== null;
const fileOf = ({ events }: Track): string => events[0]!.record.file;
const folderOf = (track: Track): string =>
  fileOf(track).slice(0, fileOf(track).lastIndexOf('/') + 1);
const storyOf = ({ events }: Track): string => events.map(({ kind }) => kind).join();
