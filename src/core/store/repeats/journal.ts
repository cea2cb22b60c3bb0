import type { RecordId } from '../../model/records';
import { parentFolder } from '../../model/text';
import type { StoredSegment } from '../segment';
import { overlappingTellings, UNTIMED, type Telling } from './tellings';

/** Machines may share a name, so two journals are one only if they mostly agree where they meet. */
export const LEAST_AGREEMENT = 0.9;
/** Keeps the work linear when a run holds thousands of journals from one time and name. */
const MOST_COMPARED = 32;
const LONGEST_SEAM = 2000;

/**
 * Entries that an earlier printout of the same journal holds too. A printout may itself say the
 * same thing twice in a second, so entries are paired one to one.
 */
export function repeatedEntries(segments: readonly StoredSegment[]): RecordId[] {
  const repeats: RecordId[][] = [];
  const keptByHost = new Map<string, Telling[]>();
  const kept: Telling[] = [];
  for (const telling of overlappingTellings(segments).sort(bestFirst)) {
    const { host, from } = telling;
    const lists = host === '' ? [kept] : [keptByHost.get(host) ?? [], keptByHost.get('') ?? []];
    const earlier = lists.flatMap((list) => fullest(list, from));
    const told = new Set(earlier.flatMap((other) => toldIn(other, telling)));
    repeats.push([...told]);
    if (told.size === telling.count) continue;
    kept.push(telling);
    if (!keptByHost.has(host)) keptByHost.set(host, []);
    keptByHost.get(host)!.push(telling);
  }
  return repeats.flat();
}

/** The earliest, so that what later ones add comes after it. Then a journal before a quotation. */
function bestFirst(a: Telling, b: Telling): number {
  const worth = ({ segment, host }: Telling): number =>
    4 * Number(segment.source === 'journal') +
    2 * Number(host !== '') +
    Number(segment.home.layout.formatId !== 'journal-text');
  return a.from - b.from || b.count - a.count || worth(b) - worth(a);
}

/** Those that reach `from`. Any may hold the entries of a journal with no times. */
function fullest(kept: Telling[], from: number): Telling[] {
  const open: Telling[] = [];
  for (let at = kept.length - 1; at >= Math.max(0, kept.length - MOST_COMPARED ** 2); at--) {
    if (from === UNTIMED || kept[at]!.to >= from) open.push(kept[at]!);
  }
  return open.sort((a, b) => b.count - a.count).slice(0, MOST_COMPARED);
}

/** The entries of `later` that `earlier` holds. */
function toldIn(earlier: Telling, later: Telling): RecordId[] {
  if (later.from === UNTIMED) {
    const all = (): number[] => [...earlier.bySecond.values()].flatMap((one) => one.fingerprints);
    return mayBeOneJournal(earlier, later) ? toldInOrder(all(), later, false) : [];
  }
  const last = Math.min(earlier.to, later.to);
  if (last === later.from && (last === earlier.to || last === earlier.from)) {
    return toldInOrder(earlier.bySecond.get(last)!.fingerprints, later, last === earlier.from);
  }
  const told: RecordId[] = [];
  for (const [second, { ids, fingerprints }] of later.bySecond) {
    if (second > last) continue;
    const left = countEach(earlier.bySecond.get(second)?.fingerprints ?? []);
    for (let step = 0; step < ids.length; step++) {
      // A printout holds the end of its first second, and the start of its last.
      const index = second === earlier.from ? ids.length - 1 - step : step;
      const count = left.get(fingerprints[index]!);
      if (!count) continue;
      left.set(fingerprints[index]!, count - 1);
      told.push(ids[index]!);
    }
  }
  if (told.length === 0 || told.length >= LEAST_AGREEMENT * countWithin(later, earlier))
    return told;
  return told.length > 2 && told.length >= LEAST_AGREEMENT * countWithin(earlier, later)
    ? told
    : [];
}

/** The entries of one that fall in the other's time, which may begin and end inside a second. */
function countWithin(telling: Telling, { from, to, bySecond }: Telling): number {
  let count = 0;
  for (const [second, { ids }] of telling.bySecond) {
    if (second === from || second === to) {
      count += Math.min(ids.length, bySecond.get(second)!.ids.length);
    } else if (second > from && second < to) count += ids.length;
  }
  return count;
}

/** With no times, two boots or two machines can read alike. */
function mayBeOneJournal(a: Telling, b: Telling): boolean {
  const [first, second] = [a.segment.file, b.segment.file];
  // A loop says any line or two many times over.
  if (first === second) return a.clock !== null && a.clock === b.clock && b.count > 2;
  return parentFolder(first) === parentFolder(second) || (a.host !== '' && a.host === b.host);
}

/**
 * Where time does not tell, order does: a loop repeats its lines within a second, and a journal
 * may be rotated in the middle of one.
 */
function toldInOrder(known: readonly number[], later: Telling, mayPrecede: boolean): RecordId[] {
  const { ids, fingerprints } = later.bySecond.get(later.from)!;
  let found = 0;
  for (const fingerprint of known) if (fingerprint === fingerprints[found]) found++;
  if (found === later.count) return ids;
  const after = seamLength(known, fingerprints);
  const before = mayPrecede ? seamLength(fingerprints, known) : 0;
  return before > after ? ids.slice(-before) : ids.slice(0, after);
}

/** How many entries end the first list and begin the second. */
function seamLength(first: readonly number[], second: readonly number[]): number {
  let length = Math.min(first.length, second.length, LONGEST_SEAM);
  for (; length > 0; length--) {
    let same = 0;
    while (same < length && first[first.length - length + same] === second[same]) same++;
    if (same === length) break;
  }
  return length;
}

function countEach(values: readonly number[]): Map<number, number> {
  const counts = new Map<number, number>();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return counts;
}
