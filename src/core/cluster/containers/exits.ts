import { cite } from '../../model/cite';
import type { Evidence } from '../../model/findings';
import type { FullRecord, Instant } from '../../model/records';
import { formatSeconds } from '../../model/text';
import type { LogLine } from './last-words';
import type { NodeLines } from './node-lines';
import type { ContainerStatus, Termination } from './statuses';

/** One end of a container, however many places tell of it. */
export interface Exit {
  time: Instant | null;
  /** The time is that of a line near the exit. */
  estimated: boolean;
  /** The back-off that followed. 0 for an immediate restart. */
  backOffSec: number | null;
  /** No line gives the back-off: it is the kubelet's default. */
  backOffComputed: boolean;
  evidence: Evidence;
  termination?: Termination;
  /** From the status, or else from the kubelet's log. */
  code?: number;
  /** The kernel's note that it killed the process for memory. */
  oomKill?: FullRecord;
  /** The end of that run's log, without stack dumps. */
  lastLines: LogLine[];
}

export const FIRST_BACK_OFF_SEC = 10;
const MAX_BACK_OFF_SEC = 300;
/** A container that runs this long has its back-off forgotten. */
export const RESET_SEC = 600;
/** Statuses and journals keep only whole seconds. */
export const ROUNDING = 2000;
/** The kubelet looks at a waiting pod only every 10 s or so. */
export const RESTART_LAG = 15_000;
const ZONE_STEP = 30 * 60_000;

/** The earliest that the kubelet would start the container again. */
export function restartTime({ time, backOffSec }: Exit): Instant | null {
  return time === null || backOffSec === null ? null : time + backOffSec * 1000;
}

/** How long the exits before this one took, if they came in one series and ran as long as it did. */
export function timeBefore({ backOffSec, termination }: Exit): number {
  if (!backOffSec) return 0;
  const { run = 0, started, finished } = termination ?? {};
  const doublings = Math.ceil(Math.log2(Math.max(1, backOffSec / FIRST_BACK_OFF_SEC)));
  const atCap = backOffSec === MAX_BACK_OFF_SEC ? Math.max(0, run - doublings - 1) : 0;
  const runTime = (started && finished ? finished - started : 0) + RESTART_LAG;
  return backOffSec * 1000 * (1 + atCap) + (doublings + atCap + 1) * runTime;
}

export function newExit(evidence: Evidence, known: Partial<Exit> = {}): Exit {
  const blank = { backOffSec: null, backOffComputed: false, lastLines: [] };
  return { ...blank, time: evidence.time ?? null, estimated: true, evidence, ...known };
}

/** The kubelet repeats itself during a back-off, but never past its end. */
export function exitsFromBackOffs(backOffs: NodeLines['backOffs']): Exit[] {
  const timed = backOffs.filter(({ record }) => record.time !== null);
  const exits: Exit[] = [];
  for (const { backOffSec, record } of timed.length > 0 ? timed : backOffs) {
    const open = exits.at(-1);
    if (open?.backOffSec === backOffSec && (record.time ?? 0) <= (restartTime(open) ?? 0)) continue;
    const label = `The kubelet holds the restart back for ${formatSeconds(backOffSec)}`;
    exits.push(newExit(cite(record, label), { backOffSec }));
  }
  return exits;
}

/** The exit on record that is the same as one known to have happened at `time`. */
export function exitAt(exits: Exit[], time: Instant): Exit | undefined {
  const isNear = (exit: Exit, lead: number): boolean =>
    exit.time !== null && time >= exit.time - lead && time <= exit.time + ROUNDING;
  return (
    exits.find((exit) => isNear(exit, ROUNDING)) ??
    // The kubelet's first line may come at any time in the back-off.
    exits.find((exit) => exit.estimated && isNear(exit, (exit.backOffSec ?? 0) * 1000))
  );
}

export function insertExit(exits: Exit[], exit: Exit): Exit {
  const next = exits.findIndex(({ time }) => (time ?? -Infinity) > (exit.time ?? Infinity));
  exits.splice(next < 0 ? exits.length : next, 0, exit);
  return exit;
}

/**
 * Whether the kubelet's log has a status's last exit a whole number of time zones away or, where
 * the log's zone is only assumed, nothing anywhere near it.
 */
export function isZonesApart(
  exits: Exit[],
  status: ContainerStatus | undefined,
  isZoneAssumed: boolean,
): boolean {
  const finished = status?.terminations.at(-1)?.finished;
  if (!finished || exitAt(exits, finished)) return false;
  const gaps = exits.flatMap(({ time }) => (time === null ? [] : Math.abs(time - finished)));
  const isWhole = (gap: number): boolean =>
    gap > ZONE_STEP / 2 && (gap + ROUNDING) % ZONE_STEP <= 2 * ROUNDING;
  return (
    gaps.some(isWhole) ||
    (isZoneAssumed && gaps.length > 0 && gaps.every((gap) => gap > ZONE_STEP / 2))
  );
}

/** Adds the exits that a status records, or makes exact those already known. */
export function addTerminations(exits: Exit[], status: ContainerStatus): void {
  const { file, line, terminations, state } = status;
  for (const termination of terminations) {
    const { run, finished: time } = termination;
    const isLast = termination === terminations.at(-1);
    // No back-off follows a first exit.
    const isFirst = run === 0 && state !== 'backing-off';
    const open = exits.filter((exit) => !exit.termination && !(isFirst && exit.backOffSec));
    const exit =
      exits.find((known) => known.termination?.run === run) ??
      (time === null ? (isLast ? open.at(-1) : undefined) : exitAt(open, time)) ??
      insertExit(exits, newExit({ file, line, time, label: 'The pod’s status records the exit' }));
    exit.termination = termination;
    // A row of `kubectl get pods` gives only an age.
    if (time !== null && status.name !== null) Object.assign(exit, { time, estimated: false });
    if (isLast && status.backOffSec !== null) {
      Object.assign(exit, { backOffSec: status.backOffSec, backOffComputed: false });
    } else if (exit.backOffSec === null && (state !== 'done' || !isLast)) {
      const backOffSec = isFirst ? 0 : defaultBackOff(termination, status.runningSince);
      Object.assign(exit, { backOffSec, backOffComputed: true });
    }
  }
  if (exits.length === 0 && state === 'backing-off') {
    const backOffSec = status.backOffSec ?? defaultBackOff({ run: status.restarts }, null);
    const evidence = { file, line, label: 'The pod’s status records the back-off' };
    exits.push(newExit(evidence, { backOffSec, backOffComputed: status.backOffSec === null }));
  }
}

/** Supposes that the kubelet has not forgotten the back-off on the way. */
function defaultBackOff(
  { run = 0, started, finished }: Partial<Termination>,
  restarted: Instant | null,
): number {
  if (started && finished && finished - started > RESET_SEC * 1000) return 0;
  // It cannot have been held back for longer than it was down.
  const downSec = restarted && finished ? (restarted - finished + ROUNDING) / 1000 : Infinity;
  const delays = Array.from({ length: Math.min(Math.max(run, 1), 6) }, (_, index) =>
    Math.min(MAX_BACK_OFF_SEC, FIRST_BACK_OFF_SEC * 2 ** index),
  );
  return delays.findLast((delay) => delay <= downSec) ?? 0;
}
