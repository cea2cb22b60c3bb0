import { groupBy } from '../../model/collections';
import { shortHost } from '../../model/node-names';
import type { RecordId, TimeRange } from '../../model/records';
import type { RowSpan } from '../layout';
import type { StoredSegment } from '../segment';
import { JITTER_MS } from './printouts';

/** Stands for the second of every entry that has no time. */
export const UNTIMED = Infinity;

/** One host's entries in one printout of a journal. */
export interface Telling {
  segment: StoredSegment;
  /** The first label of its name, or '' if none is given. */
  host: string;
  /** The clock of the printout's first entry, which may count from boot. */
  clock: number | null;
  /** Whole seconds. */
  from: number;
  to: number;
  count: number;
  bySecond: Map<number, { ids: RecordId[]; fingerprints: number[] }>;
}

/** A printout, which may run on through several segments. */
interface Stretch extends TimeRange {
  clock: number | null;
  hosts: Set<string>;
  pieces: { segment: StoredSegment; rows: RowSpan }[];
}

/** Those that may share entries with another. Most journals share none, and cost no reading. */
export function overlappingTellings(segments: readonly StoredSegment[]): Telling[] {
  const stretches = [...groupBy(segments, ({ file }) => file).values()].flatMap(listStretches);
  const wanted = new Set<Stretch>();
  const reachByHost = new Map<string, Stretch>();
  let furthest: Stretch | undefined;
  for (const stretch of stretches.sort((a, b) => a.from - b.from || 0)) {
    const hosts = [...stretch.hosts];
    const before = hosts.map((host) => (host === '' ? furthest : reachByHost.get(host)));
    for (const other of [...before, reachByHost.get('')]) {
      if (other && other.to + JITTER_MS >= stretch.from) wanted.add(other).add(stretch);
    }
    for (const host of hosts) {
      if (stretch.to > (reachByHost.get(host)?.to ?? -Infinity)) reachByHost.set(host, stretch);
    }
    if (stretch.to > (furthest?.to ?? -Infinity)) furthest = stretch;
  }
  return [...wanted].flatMap(tellingsIn);
}

function listStretches(segments: StoredSegment[]): Stretch[] {
  const stretches: Stretch[] = [];
  for (const segment of segments) {
    const hosts = segment.values('node').slice(1).map(shortHost);
    segment.layout.printouts!.forEach(([start, end, clock], index) => {
      const piece = { segment, rows: [start, end] as RowSpan };
      const { from, to } = stretchRange(segment, start, end);
      let stretch = index === 0 ? stretches.at(-1) : undefined;
      if (!stretch || (from > -Infinity && from < stretch.to - JITTER_MS)) {
        stretches.push((stretch = { from, to, clock, hosts: new Set(), pieces: [] }));
      }
      stretch.pieces.push(piece);
      [stretch.from, stretch.to] = [Math.min(stretch.from, from), Math.max(stretch.to, to)];
      for (const host of hosts.length > 0 ? hosts : ['']) stretch.hosts.add(host);
      // A console log's dictionary may name hosts for only some of its entries.
      if (segment.source === 'log') stretch.hosts.add('');
    });
  }
  return stretches;
}

/** Entries with no time may be from any time. */
function stretchRange(segment: StoredSegment, start: number, end: number): TimeRange {
  if (end - start === segment.count && segment.layout.untimed === 0) return segment.range!;
  const [times, fingerprints] = [segment.times(), segment.fingerprints()];
  let [from, to] = [Infinity, -Infinity];
  for (let row = start; row < end; row++) {
    if (fingerprints[row] === 0) continue;
    if (Number.isNaN(times[row])) return { from: -Infinity, to: Infinity };
    from = Math.min(from, times[row]!);
    to = Math.max(to, times[row]!);
  }
  return { from, to };
}

function tellingsIn({ pieces, clock }: Stretch): Telling[] {
  const [timed, untimed] = [new Map<string, Telling>(), new Map<string, Telling>()];
  for (const { segment, rows } of pieces) {
    const [times, fingerprints] = [segment.times(), segment.fingerprints()];
    const { values, codes } = segment.text('node');
    const hosts = values.map(shortHost);
    for (let row = rows[0]; row < rows[1]; row++) {
      if (fingerprints[row] === 0) continue;
      const second = Number.isNaN(times[row]) ? UNTIMED : Math.floor(times[row]! / 1000);
      const host = hosts[codes[row]!]!;
      const byHost = second === UNTIMED ? untimed : timed;
      let telling = byHost.get(host);
      if (!telling) {
        telling = { segment, host, clock, from: second, to: second, count: 0, bySecond: new Map() };
        byHost.set(host, telling);
      }
      add(telling, second, segment.firstId + row, fingerprints[row]! | 0);
    }
  }
  return [...timed.values(), ...untimed.values()];
}

function add(telling: Telling, second: number, id: RecordId, fingerprint: number): void {
  let entries = telling.bySecond.get(second);
  if (!entries) {
    telling.bySecond.set(second, (entries = { ids: [], fingerprints: [] }));
    telling.from = Math.min(telling.from, second);
    telling.to = Math.max(telling.to, second);
  }
  entries.ids.push(id);
  entries.fingerprints.push(fingerprint);
  telling.count++;
}
