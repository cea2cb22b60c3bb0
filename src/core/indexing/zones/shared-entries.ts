import { groupBy, sum } from '../../model/collections';
import type { ColumnStore } from '../../store/column-store';
import type { Alignment } from '../../store/layout';
import { LEAST_AGREEMENT } from '../../store/repeats/journal';
import { shortHost } from '../../model/node-names';
import type { StoredSegment } from '../../store/segment';
import { tally, zoneBetween } from './votes';

const MOST_ENTRIES = 50_000;
/** A line that more files hold is one that every machine writes. */
const MOST_HOLDERS = 8;
const LEAST_VOTES = 3;
const SLACK_MS = 1500;

interface Journal {
  file: string;
  hosts: Set<string>;
  isAssumed: boolean;
  /** By fingerprint, of the lines that it holds only once. */
  times: Map<number, number>;
}

/** Aligns a journal with another printout of it. */
export function alignByEntries(store: ColumnStore): Alignment[] {
  const segments = store.allSegments.filter(({ layout }) => layout.printouts);
  const byFile = groupBy(segments, ({ file }) => file);
  if (byFile.size < 2 || ![...byFile.keys()].some((file) => store.isZoneAssumed(file))) return [];
  // Sampling by value picks the same entries from every printout.
  const share = Math.ceil(sum(segments.map(({ count }) => count)) / MOST_ENTRIES);
  const journals = [...byFile].map(([file, own]) => ({
    file,
    hosts: new Set(own.flatMap((segment) => segment.values('node').slice(1).map(shortHost))),
    isAssumed: store.isZoneAssumed(file),
    times: singleEntries(own, share),
  }));
  journals.sort((a, b) => Number(a.isAssumed) - Number(b.isAssumed) || b.times.size - a.times.size);
  const holders = new Map<number, Journal[]>();
  return journals.flatMap((journal) => {
    const alignment = journal.isAssumed ? align(journal, holders) : undefined;
    for (const fingerprint of alignment ? [] : journal.times.keys()) {
      if (!holders.has(fingerprint)) holders.set(fingerprint, []);
      holders.get(fingerprint)!.push(journal);
    }
    return alignment && !(alignment.isRelative && alignment.minutes === 0) ? alignment : [];
  });
}

function singleEntries(segments: readonly StoredSegment[], share: number): Map<number, number> {
  const times = new Map<number, number>();
  for (const segment of segments) {
    const [fingerprints, column] = [segment.fingerprints(), segment.times()];
    for (let row = 0; row < segment.count; row++) {
      const fingerprint = fingerprints[row]! | 0;
      if (fingerprint === 0 || fingerprint % share !== 0) continue;
      const isAnother = Math.abs((times.get(fingerprint) ?? column[row]!) - column[row]!) > 0;
      if (!Number.isNaN(times.get(fingerprint)))
        times.set(fingerprint, isAnother ? NaN : column[row]!);
    }
  }
  return new Map([...times].filter(([, time]) => !Number.isNaN(time)));
}

function align(journal: Journal, holders: Map<number, Journal[]>): Alignment | undefined {
  const votes = [...journal.times].flatMap(([fingerprint, time]) => {
    const others = holders.get(fingerprint) ?? [];
    return (others.length > MOST_HOLDERS ? [] : others).flatMap((witness) => {
      const minutes = zoneBetween(time, witness.times.get(fingerprint)!, SLACK_MS);
      return minutes === null ? [] : { minutes, witness };
    });
  });
  for (const [witness, own] of groupBy(votes, (vote) => vote.witness)) {
    const best = tally(own)[0]!;
    const { minutes } = best[0]!;
    const shift = minutes * 60_000;
    const met = Math.min(
      countWithin(journal, witness, -shift),
      countWithin(witness, journal, shift),
    );
    if (best.length < Math.max(LEAST_VOTES, LEAST_AGREEMENT * met)) continue;
    if (!sharesHost(journal, witness)) continue;
    return { file: journal.file, minutes, witness: witness.file, isRelative: witness.isAssumed };
  }
  return undefined;
}

function sharesHost(a: Journal, b: Journal): boolean {
  return a.hosts.size === 0 || b.hosts.size === 0 || [...a.hosts].some((host) => b.hosts.has(host));
}

/** How many of a journal's entries, once shifted, fall in the time that another covers. */
function countWithin(journal: Journal, other: Journal, shift: number): number {
  const covered = Float64Array.from(other.times.values()).sort();
  const [from, to] = [covered[0]! - SLACK_MS, covered.at(-1)! + SLACK_MS];
  return [...journal.times.values()].filter((time) => time + shift >= from && time + shift <= to)
    .length;
}
