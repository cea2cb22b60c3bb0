import { cite } from '../../model/cite';
import { listAt, stringAt } from '../../model/collections';
import type { FullRecord, Instant, Position } from '../../model/records';
import type { Store } from '../../store/store';
import type { ClusterEvent, ClusterObject } from '../cluster';
import type { OpenRun } from '../once';
import {
  addTerminations,
  type Exit,
  exitAt,
  exitsFromBackOffs,
  FIRST_BACK_OFF_SEC,
  insertExit,
  isZonesApart,
  newExit,
  RESET_SEC,
  RESTART_LAG,
  ROUNDING,
} from './exits';
import { isFatal, messageLines } from './last-words';
import { type LogTail, logTails } from './logs';
import { findOomKills, type NodeLines, nodeLines, onlyRemoval } from './node-lines';
import { type ContainerStatus, readStatuses } from './statuses';

/** What a run shows of one container of one pod. */
export interface ContainerHistory {
  pod: ClusterObject;
  /** Null where only tables or old Events tell of the pod. */
  name: string | null;
  /** Its entry in the pod's spec. */
  spec: unknown;
  /** Those on record, oldest first. */
  exits: Exit[];
  restarts: number | null;
  /** The latest before any deletion. */
  status: ContainerStatus | undefined;
  /** The Events about it, and those that name no container. */
  events: ClusterEvent[];
  /** The last status, line or Event that shows it held back. */
  lastBackOff: (Position & { time: Instant | null; isEvent: boolean }) | undefined;
  /** A kubelet log that was left out, because its clock is time zones away from the status's. */
  misdatedLog: string | null;
}

const BACK_OFF_EVENT = /Back-off restarting failed (?:docker )?container(?: (\S+) in pod )?/;
/** By default, and under the gate `ReduceDefaultCrashLoopBackOffDecay`. */
const FIRST_BACK_OFFS_SEC = [FIRST_BACK_OFF_SEC, 1];
/** The kubelet notices an exit within this time. */
const NOTICE = 3000;
const REMOVAL_REACH = 60_000;

export async function containerHistories(
  pod: ClusterObject,
  run: OpenRun,
): Promise<ContainerHistory[]> {
  const snapshots = await pod.snapshots();
  // Deleting a pod kills its containers, which is no exit of theirs.
  const inService = snapshots.filter(({ body }) => !body.metadata.deletionTimestamp);
  const statuses = (inService.length > 0 ? inService : snapshots).flatMap(readStatuses);
  const { backOffs, deaths } = await nodeLines(pod, run);
  const events = (await pod.events()).map((event) => ({
    ...event,
    container: event.container ?? BACK_OFF_EVENT.exec(event.message)?.[1] ?? null,
  }));
  const backOffEvents = events.filter(({ message }) => BACK_OFF_EVENT.test(message));
  const named = [
    ...[...backOffs, ...backOffEvents].map(({ container }) => container),
    ...statuses.toSorted((a, b) => b.restarts - a.restarts).map(({ name }) => name),
  ];
  // What names no container goes to the first, which is the one most in trouble.
  const names = [...new Set(named.filter((name) => name !== null))];
  const specs = snapshots.flatMap(({ body }) =>
    ['initContainers', 'containers'].flatMap((key) => listAt(body.spec, key)),
  );
  const histories: ContainerHistory[] = [];
  for (const name of names.length > 0 ? names : named.slice(0, 1)) {
    const isOwn = (other: string | null): boolean => (other ?? names[0] ?? null) === name;
    const sources = {
      statuses: statuses.filter((status) => isOwn(status.name)),
      backOffs: backOffs.filter(({ container }) => container === name),
      backOffEvents: backOffEvents.filter(({ container }) => isOwn(container)),
      deaths,
    };
    histories.push({
      ...{ pod, name, ...(await reconcile(pod, name, sources, run)) },
      spec: specs.findLast((spec) => name === null || stringAt(spec, 'name') === name),
      events: events.filter(({ container }) => container === null || container === name),
    });
  }
  return histories;
}

interface Sources extends NodeLines {
  statuses: ContainerStatus[];
  backOffEvents: ClusterEvent[];
}

async function reconcile(
  pod: ClusterObject,
  name: string | null,
  { statuses, backOffs, backOffEvents, deaths }: Sources,
  run: OpenRun,
): Promise<Omit<ContainerHistory, 'pod' | 'name' | 'spec' | 'events'>> {
  const { store } = run;
  // A row of `kubectl get pods` sums a pod's restarts, so it only fills gaps.
  const detailed = statuses.filter((status) => status.name !== null).sort(olderFirst);
  const counted = detailed.length > 0 ? detailed : statuses.toSorted(olderFirst);
  const printed = exitsFromBackOffs(backOffs);
  const isMisdated =
    backOffs.length > 0 &&
    isZonesApart(printed, detailed.at(-1), store.isZoneAssumed(backOffs[0]!.record.file));
  const exits = isMisdated ? [] : printed;
  const kubeletLine = isMisdated ? undefined : backOffs.at(-1)?.record;
  for (const status of counted) addTerminations(exits, status);

  const kubeletFiles = new Set(backOffs.map(({ record }) => record.file));
  const events = backOffEvents.filter(({ file }) => !kubeletFiles.has(file));
  addFirstBackOff(exits, events[0]);
  const kills = name && exits.length > 0 ? await findOomKills(pod, name, deaths, store) : [];
  if (kubeletLine) await addFirstExit(exits, kubeletLine, [...deaths, ...kills], store);
  for (const exit of exits) addNodeNotes(exit, deaths, kills);

  const status = latestStatus(counted.at(-1), statuses);
  const tails = exits.length > 0 ? await logTails(pod, name, run) : [];
  for (const tail of tails) addLog(exits, tail, status);
  for (const exit of exits) {
    const message = exit.lastLines.length === 0 && exit.termination?.message;
    if (message) exit.lastLines = messageLines(message, status ?? exit.evidence);
  }
  const backOffSigns = [
    ...statuses.flatMap((each) =>
      each.state === 'backing-off' ? { ...each, isEvent: false } : [],
    ),
    ...events.map((event) => ({ ...event, time: event.last, isEvent: true })),
    ...(kubeletLine ? [{ ...kubeletLine, isEvent: false }] : []),
  ];
  return {
    exits,
    status,
    restarts: countRestarts(exits, counted.at(-1), tails),
    lastBackOff: backOffSigns.sort((a, b) => (a.time ?? 0) - (b.time ?? 0)).at(-1),
    misdatedLog: isMisdated ? backOffs[0]!.record.file : null,
  };
}

function olderFirst(a: ContainerStatus, b: ContainerStatus): number {
  const progress = ({ state }: ContainerStatus): number =>
    ['waiting', 'running', 'down', 'backing-off', 'done'].indexOf(state);
  const byTime = a.time !== null && b.time !== null ? a.time - b.time : 0;
  return a.restarts - b.restarts || byTime || progress(a) - progress(b);
}

/** A later row tells how things stand, though not of which container. */
function latestStatus(
  counted: ContainerStatus | undefined,
  all: ContainerStatus[],
): ContainerStatus | undefined {
  const row = all.findLast(({ name }) => name === null);
  const isNews =
    row?.time && counted?.time && row.time > counted.time && row.state !== counted.state;
  return isNews && row.restarts >= counted.restarts ? { ...row, isInit: counted.isInit } : counted;
}

/** An Event dates the first back-off, which may be older than every log. */
function addFirstBackOff(exits: Exit[], event: ClusterEvent | undefined): void {
  const [first] = exits;
  if (!event?.first || (first && (first.backOffSec ?? Infinity) <= FIRST_BACK_OFF_SEC)) return;
  if (first?.time && event.first > first.time - FIRST_BACK_OFF_SEC * 1000) return;
  const evidence = cite({ ...event, time: event.first }, 'An Event dates the first back-off');
  const backOffSec = first ? FIRST_BACK_OFF_SEC : null;
  exits.unshift(newExit(evidence, { backOffSec, backOffComputed: true }));
}

/** The first restart is immediate, so the shortest back-off follows the second exit. */
async function addFirstExit(
  exits: Exit[],
  kubeletLine: FullRecord,
  notes: FullRecord[],
  store: Store,
): Promise<void> {
  const second = exits[0]!;
  if (!FIRST_BACK_OFFS_SEC.includes(second.backOffSec ?? 0) || second.backOffComputed) return;
  if (second.termination?.run === 0) return;
  const before = (second.time ?? NaN) - ROUNDING;
  const note =
    notes.findLast(({ time }) => time && time < before && time > before - RESET_SEC * 1000) ??
    (before ? await onlyRemoval(kubeletLine, before - REMOVAL_REACH, before, store) : undefined);
  const evidence = note
    ? cite(note, 'The node notes what is probably the first exit')
    : { ...second.evidence, time: null, label: 'The first back-off follows the second exit' };
  exits.unshift(newExit(evidence, { backOffSec: 0, backOffComputed: true }));
}

function addNodeNotes(exit: Exit, deaths: FullRecord[], kills: FullRecord[]): void {
  const { time, termination } = exit;
  const isJustBefore = (note: FullRecord): boolean =>
    !!time && !!note.time && note.time >= time - NOTICE && note.time <= time + ROUNDING / 2;
  if (exit.estimated) exit.time = deaths.findLast(isJustBefore)?.time ?? time;
  const logged = deaths
    .filter(isJustBefore)
    .map(({ message }) => /\bexitCode=(\d+)/.exec(message)?.[1]);
  exit.code =
    termination?.code ?? (logged.some(Boolean) ? Number(logged.findLast(Boolean)) : undefined);
  const oomKill = (exit.code ?? 137) === 137 && kills.findLast(isJustBefore);
  if (oomKill) Object.assign(exit, { oomKill, time: oomKill.time, estimated: false });
}

/** Gives a log to the exit that ended it, which may be one that nothing else records. */
function addLog(exits: Exit[], tail: LogTail, status: ContainerStatus | undefined): void {
  const { records, run, previous, quoted } = tail;
  const last = records.at(-1)!;
  const fatal = records.slice(-3).find(isFatal);
  const time = fatal?.time ?? last.time;
  const since = status?.state === 'running' ? status.runningSince : null;
  if (since && time && time >= since + ROUNDING && !previous && !fatal) return;
  const hasExited = previous || (status && status.state !== 'running');
  const latest = exits.findLast(({ termination }) => termination) ?? exits.at(-1);
  const spans = ({ time: end, termination }: Exit): boolean =>
    !!end &&
    !!time &&
    time >= (termination?.started ?? end - RESTART_LAG) &&
    time <= end + ROUNDING;
  let exit =
    exits.find(({ termination }) => termination?.run === run) ??
    (time === null ? undefined : (exitAt(exits, time) ?? exits.find(spans))) ??
    (hasExited && (time === null || quoted) ? latest : undefined);
  if (!exit && fatal && time !== null && !quoted) {
    const undated = exits[0]!.time === null && time < (exits[1]?.time ?? Infinity);
    exit = undated ? exits[0]! : insertExit(exits, newExit(cite(fatal, 'Its log ends')));
  }
  if (!exit || exit.lastLines.length > 0) return;
  exit.lastLines = records;
  if (fatal?.time && exit.estimated && !quoted) Object.assign(exit, { time, estimated: false });
}

/** Sources are added up only from an exit that both tell of, so none is counted twice. */
function countRestarts(
  exits: Exit[],
  status: ContainerStatus | undefined,
  tails: LogTail[],
): number | null {
  const shared = exits.findLastIndex((exit) => exit.termination && !exit.backOffComputed);
  const counts = [
    status?.restarts,
    ...tails.map(({ run }) => run),
    shared < 0 ? null : exits[shared]!.termination!.run + exits.length - 1 - shared,
    // Without the beginning, the exits give only a lower bound.
    exits[0]?.backOffSec === 0 && shared < 0
      ? exits.filter((exit) => exit.backOffSec && !exit.backOffComputed).length
      : null,
  ].filter((count) => typeof count === 'number');
  return counts.length > 0 ? Math.max(...counts) : null;
}
