import { groupBy, uniqueBy } from '../../../model/collections';
import type { FullRecord, RecordId, Row } from '../../../model/records';
import type { Store } from '../../../store/store';
import { cite, type RuleContext } from '../../unported';
import { isTimed, isWithin, rangeOf, readRows, rowsWith, SECOND, type Timed } from '../records';
import { ROUNDING } from './exits';
import { type Exit, FIRST_DELAY_SEC, type Loop, RESET_SEC } from './loop';
import type { BackOffLine, Sighting } from './sightings/sighting';

const OOM_PHRASE = 'Killed process';
const DEATH_PHRASES = ['ContainerDied', 'RemoveContainer'];
export const NODE_PHRASES = [OOM_PHRASE, ...DEATH_PHRASES];

const OOM_KILL = /out of memory: Killed process \d+ \((.{1,16}?)\)/i;
const CONTAINER_ID = /[\da-f]{64}/;
const PROCESS_NAME_LENGTH = 15;
/** The kubelet notices an exit within this time. */
const NOTICE = 3 * SECOND;
const FIRST_EXIT_REACH = 60 * SECOND;
const MAX_LINES = 400;

/** Dates exits from the node's own lines, and adds the first, for which no back-off is printed. */
export async function addNodeEvidence(
  loop: Loop,
  sightings: Sighting[],
  context: RuleContext,
): Promise<void> {
  const { exits } = loop;
  const line = sightings.find((sighting) => sighting.kind === 'back-off');
  const first = exits[0];
  if (first?.delaySec && first.delaySec <= FIRST_DELAY_SEC && line) {
    const label = 'The first back-off follows the second exit';
    const evidence = { ...first.evidence, label };
    exits.unshift({ time: null, estimated: true, delaySec: 0, delayComputed: true, evidence });
  }
  const { store } = context;
  await addOomKills(loop, await context.shared(oomRows), store);
  if (!line) return;
  const deaths = await context.shared(deathRows);
  const read = await context.shared(cachingReader);
  await addKubeletNotes(loop, line, deaths.get(line.evidence.file) ?? [], read);
}

type Reader = (rows: Row[]) => Promise<FullRecord[]>;

/** Loops on one node ask for much the same lines. */
function cachingReader({ store }: RuleContext): Promise<Reader> {
  const known = new Map<RecordId, FullRecord>();
  return Promise.resolve(async (rows) => {
    const missing = rows.filter(({ id }) => !known.has(id));
    for (const record of await readRows(store, missing)) known.set(record.id, record);
    return rows.map(({ id }) => known.get(id)!);
  });
}

function oomRows({ store }: RuleContext): Promise<Row[]> {
  return rowsWith(store, [OOM_PHRASE]);
}

async function deathRows({ store }: RuleContext): Promise<Map<string, Row[]>> {
  return groupBy(await rowsWith(store, DEATH_PHRASES), ({ file }) => file);
}

function justBefore<Line extends Timed>(lines: Line[], { time }: Exit): Line | undefined {
  if (time === null) return undefined;
  return lines.findLast((line) => isWithin(line.time, time - NOTICE, time + ROUNDING / 2));
}

function undatedFirst({ exits: [first, second] }: Loop): { first: Exit; before: number } | null {
  return first?.time === null && second?.time
    ? { first, before: second.time - ROUNDING / 2 }
    : null;
}

async function addOomKills(loop: Loop, rows: Row[], store: Store): Promise<void> {
  const { exits, node, container } = loop;
  const range = rangeOf(exits.map(({ time }) => time));
  if (!range) return;
  const hostOf = (name: string): string | undefined => name.split('.')[0];
  const near = rows.filter(
    (row) =>
      (!row.node || !node || hostOf(row.node) === hostOf(node)) &&
      isWithin(row.time ?? NaN, range.from - RESET_SEC * SECOND, range.to + ROUNDING),
  );
  const lines = await readRows(store, near.slice(-MAX_LINES));
  const processOf = (line?: Timed): string | undefined => OOM_KILL.exec(line?.message ?? '')?.[1];
  // The kernel names a process, not a container, and other pods are killed too.
  const confirmed = exits.find(({ termination }) => termination?.reason === 'OOMKilled');
  const name =
    processOf(confirmed && justBefore(lines.filter(isTimed), confirmed)) ??
    container?.slice(0, PROCESS_NAME_LENGTH);
  const kills = lines.filter(isTimed).filter((line) => name && processOf(line) === name);
  const mark = (exit: Exit, kill: Timed | undefined): void => {
    if (!kill || (exit.termination && exit.termination.code !== 137)) return;
    const evidence = [cite(kill, 'The kernel kills it for using too much memory')];
    Object.assign(exit, { time: kill.time, estimated: false, reason: { cause: 'oom', evidence } });
  };
  for (const exit of exits) mark(exit, justBefore(kills, exit));
  const undated = undatedFirst(loop);
  if (undated && exits[1]?.reason) {
    mark(
      undated.first,
      kills.findLast(({ time }) => time < undated.before),
    );
  }
}

async function addKubeletNotes(
  loop: Loop,
  line: BackOffLine,
  rows: Row[],
  read: Reader,
): Promise<void> {
  const undated = undatedFirst(loop);
  const times = loop.exits.flatMap(({ time, estimated }) => (estimated && time ? time : []));
  const wanted = rows.filter(({ node, time }) => {
    if (time === null || node !== line.node) return false;
    if (undated && isWithin(time, undated.before - RESET_SEC * SECOND, undated.before)) {
      return true;
    }
    return times.some((exit) => isWithin(time, exit - NOTICE, exit + ROUNDING));
  });
  const notes = (await read(wanted.slice(-MAX_LINES))).filter(isTimed);
  const named = notes.filter(({ message }) => message.includes(line.uid || loop.pod));
  // `RemoveContainer` names no pod, so it counts only where it can be no other container's.
  const unnamed = notes.filter(({ message }) => !message.includes('ContainerDied'));
  const only = (from: number, to: number): Timed | undefined => {
    const near = unnamed.filter(({ time }) => isWithin(time, from, to));
    const distinct = uniqueBy(near, ({ message }) => CONTAINER_ID.exec(message)?.[0]);
    return distinct.length === 1 ? distinct[0] : undefined;
  };
  for (const exit of loop.exits) {
    if (!exit.estimated || exit.time === null) continue;
    exit.time =
      (justBefore(named, exit) ?? only(exit.time - ROUNDING, exit.time))?.time ?? exit.time;
  }
  const { first, before = 0 } = undatedFirst(loop) ?? {};
  const note =
    named.findLast(({ time }) => time < before) ?? only(before - FIRST_EXIT_REACH, before);
  if (first && note) {
    first.time = note.time;
    first.evidence = cite(note, 'The kubelet notes what is probably the first exit');
  }
}
