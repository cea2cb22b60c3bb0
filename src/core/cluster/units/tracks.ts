import { groupBy, stringAt, sum } from '../../model/collections';
import type { Instant } from '../../model/records';
import { bootMarkers } from '../../formats/journal';
import { agree } from '../../model/subjects';
import { parentFolder } from '../../model/text';
import type { Filter, Store } from '../../store/store';
import { clusterOfFile } from '../identity/clusters';
import { nameDescribedUnits } from './descriptions';
import { parseUnitEvent, type UnitEvent } from './events';
import { knownDescriptions } from './settings';

/** What systemd said of one unit, on one host, in one boot. */
export interface Track {
  unit: string;
  /** '' in a run of one cluster, and where the journal's place does not say. */
  cluster: string;
  host: string | null;
  bootId: string | null;
  /** The journal shows a boot before it, or after it. */
  afterBoot: boolean;
  beforeBoot: boolean;
  events: UnitEvent[];
  /** How far the journal goes, on the events' clock. */
  seenUntil: Instant;
}

export const MANAGER = 'systemd';
/** The kernel's first line, which is all that shows a boot in a syslog file. */
export const KERNEL_BANNER = 'Linux version ';

export async function findTracks(store: Store, filter: Filter): Promise<Track[]> {
  const signs = await store.find({ ...filter, program: MANAGER });
  const units = signs.flatMap((record) => parseUnitEvent(record)?.unit ?? []);
  const services = units.filter((unit) => unit.endsWith('.service'));
  return unitTracks(store, services, [...new Set(signs.map(({ file }) => file))]);
}

/** Reads the tracks of `units`. Lines that name no unit are read only in `files`. */
export async function unitTracks(
  store: Store,
  names: readonly string[],
  files: readonly string[],
): Promise<Track[]> {
  const wanted = new Set(names);
  const units = [...wanted];
  if (units.length === 0) return [];
  const named = await store.select({ program: MANAGER, unit: units });
  const described = await store.select({
    program: MANAGER,
    file: files,
    unit: (unit) => !wanted.has(unit) && !/\.(?:scope|slice|mount|socket|timer|target)$/.test(unit),
  });
  const records = await store.read(named.concat(described).sort((a, b) => a - b));
  const events = records.flatMap((record) => parseUnitEvent(record) ?? []);
  const descriptions = knownDescriptions(store);
  const tracks: Track[] = [];
  for (const [file, inFile] of groupBy(events, ({ record }) => record.file)) {
    const bootLines = await findBootLines(store, file, inFile);
    for (const onHost of groupBy(inFile, ({ record }) => record.node).values()) {
      putOldestFirst(onHost);
      nameDescribedUnits(onHost, units, descriptions);
      const own = onHost.filter(({ unit }) => unit !== null && wanted.has(unit));
      for (const track of splitByBoot(store, own, bootLines)) tracks.push(track);
    }
  }
  return [...groupBy(tracks, ({ unit, host }) => `${unit} ${host}`).values()].flatMap(joinFiles);
}

/** With no clock at all, only restart counters show that a journal was printed newest first. */
function putOldestFirst(events: UnitEvent[]): void {
  if (events.some(({ clock }) => clock !== 0)) return;
  events.sort((a, b) => a.record.line - b.record.line);
  const restarts = events.filter(({ kind }) => kind === 'scheduled');
  const steps = [...groupBy(restarts, ({ unit }) => unit).values()].flatMap((own) =>
    own.slice(1).map(({ detail }, at) => Math.sign(Number(detail) - Number(own[at]!.detail))),
  );
  if (sum(steps) < 0) events.reverse();
}

/** The store gives each entry once, so one boot of a unit may be spread over several files. */
function joinFiles(tracks: Track[]): Track[] {
  const joined: Track[] = [];
  for (const track of tracks.sort((a, b) => a.events[0]!.clock - b.events[0]!.clock)) {
    const earlier = joined.findLast((each) => continues(each, track));
    if (!earlier) joined.push(track);
    else {
      const events = [...earlier.events, ...track.events].sort((a, b) => a.clock - b.clock);
      const seenUntil = Math.max(earlier.seenUntil, track.seenUntil);
      earlier.cluster ||= track.cluster;
      Object.assign(earlier, { events, seenUntil, beforeBoot: track.beforeBoot });
    }
  }
  return joined;
}

/** Machines may share a name, so files in folders apart must also agree on the restart counter. */
function continues(a: Track, b: Track): boolean {
  if (!agree(a.cluster, b.cluster)) return false;
  if (a.bootId && b.bootId) return a.bootId === b.bootId;
  const [last, first] = [a.events.at(-1)!, b.events[0]!];
  if (a.beforeBoot || b.afterBoot || first.clock < last.clock) return false;
  if ((first.record.time === null) !== (last.record.time === null)) return false;
  const [here, there] = [parentFolder(last.record.file), parentFolder(first.record.file)];
  const counted = ({ kind }: UnitEvent): boolean => kind === 'scheduled';
  const step = Number(b.events.find(counted)?.detail) - Number(a.events.findLast(counted)?.detail);
  return here.startsWith(there) || there.startsWith(here) || step === 1;
}

async function findBootLines(store: Store, file: string, events: UnitEvent[]): Promise<number[]> {
  const banners = await store.select({ file, program: 'kernel', phrases: [KERNEL_BANNER] });
  const marked = store.documents(bootMarkers).filter((marker) => marker.file === file);
  const lines = [...marked, ...banners.map((id) => store.row(id))].map(({ line }) => line);
  for (const onHost of groupBy(events, ({ record }) => record.node).values()) {
    onHost.forEach((event, index) => {
      const next = onHost[index + 1];
      if (next && readBootId(next) !== readBootId(event)) lines.push(event.record.line + 1);
    });
  }
  return lines.sort((a, b) => a - b);
}

function splitByBoot(store: Store, events: UnitEvent[], bootLines: number[]): Track[] {
  const findBoot = ({ record }: UnitEvent): number =>
    bootLines.findLastIndex((line) => line <= record.line);
  return [...groupBy(events, (event) => `${event.unit} ${findBoot(event)}`).values()].map((own) => {
    const last = own.at(-1)!;
    const nextBoot = bootLines[findBoot(last) + 1];
    return {
      unit: last.unit!,
      cluster: clusterOfFile(store, last.record.file),
      host: last.record.node ?? null,
      bootId: readBootId(last),
      afterBoot: findBoot(last) >= 0,
      beforeBoot: nextBoot !== undefined,
      events: own,
      seenUntil: lastClock(store, last, nextBoot ?? Infinity),
    };
  });
}

function readBootId({ record }: UnitEvent): string | null {
  return stringAt(record.fields, '_BOOT_ID') ?? null;
}

/** Only the host's own entries show that the journal went on: a console log may merely quote it. */
function lastClock(store: Store, { record, clock }: UnitEvent, beforeLine: number): Instant {
  let latest = clock;
  if (record.time === null) return latest;
  for (const segment of store.segments({ file: record.file, from: clock })) {
    const [times, lines, { values, codes }] = [
      segment.times(),
      segment.lines(),
      segment.text('node'),
    ];
    const host = values.indexOf(record.node ?? '');
    for (let row = 0; row < segment.count && lines[row]! < beforeLine; row++) {
      if (codes[row] === host && times[row]! > latest) latest = times[row]!;
    }
  }
  return latest;
}
