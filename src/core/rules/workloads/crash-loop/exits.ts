import type { Instant } from '../../../model/records';
import { byTime, isTimed, isWithin, SECOND } from '../records';
import { type Exit, FIRST_DELAY_SEC, MAX_DELAY_SEC, RESET_SEC } from './loop';
import type { BackOffLine, Status, Termination } from './sightings/sighting';

/** Statuses and journals keep only whole seconds. */
export const ROUNDING = 2 * SECOND;

/** One exit for each back-off that the kubelet printed, timed by its first line. */
export function exitsFromKubelet(lines: BackOffLine[]): Exit[] {
  const firsts: BackOffLine[] = [];
  const timed = lines.filter(isTimed).sort(byTime);
  for (const line of timed.length > 0 ? timed : lines) {
    const open = firsts.at(-1);
    const isSameWait =
      open?.delaySec === line.delaySec &&
      open.uid === line.uid &&
      (line.time ?? 0) - (open.time ?? 0) < line.delaySec * SECOND + ROUNDING;
    if (!isSameWait) firsts.push(line);
  }
  return firsts.map(({ time, delaySec, evidence }) => ({
    time,
    estimated: true,
    delaySec,
    delayComputed: false,
    evidence,
  }));
}

/** The exit on record that is the same as one known to have happened at `time`. */
export function exitAt(exits: Exit[], time: Instant): Exit | undefined {
  return exits.find((exit) => {
    if (exit.time === null) return false;
    // The kubelet's line can come at any time in the back-off, but never before the exit.
    const lead = exit.estimated ? (exit.delaySec ?? 0) * SECOND : 0;
    return isWithin(time, exit.time - Math.max(lead, ROUNDING), exit.time + ROUNDING);
  });
}

export function insertExit(exits: Exit[], exit: Exit): Exit {
  const next = exits.findIndex(({ time }) => (time ?? -Infinity) > (exit.time ?? Infinity));
  exits.splice(next < 0 ? exits.length : next, 0, exit);
  return exit;
}

/** Adds the exits that a status records, or makes exact those already known. */
export function addStatus(exits: Exit[], status: Status): void {
  const { terminations, evidence } = status;
  const blank = { estimated: false, delaySec: null, delayComputed: false, evidence };
  terminations.forEach((termination, index) => {
    const time = termination.finished;
    const known = time === null ? exits.at(-1) : exitAt(exits, time);
    const exit = known ?? insertExit(exits, { ...blank, time });
    // A row of `kubectl get pods` gives only an age.
    if (status.container === null) exit.estimated ||= !known && time !== null;
    else if (time !== null) Object.assign(exit, { time, estimated: false, termination });
    exit.termination ??= termination;
    if (index < terminations.length - 1) return;
    if (status.delaySec !== undefined && (exit.delaySec === null || exit.delayComputed)) {
      Object.assign(exit, { delaySec: status.delaySec, delayComputed: false });
    } else if (exit.delaySec === null && status.state !== 'done') {
      Object.assign(exit, { delaySec: computeDelay(status, termination), delayComputed: true });
    }
  });
  if (exits.length === 0 && status.state === 'backing-off') {
    const delaySec = status.delaySec ?? computeDelay(status);
    exits.push({ ...blank, time: null, delaySec, delayComputed: status.delaySec === undefined });
  }
}

/** The kubelet's default, supposing that it has not forgotten the back-off on the way. */
function computeDelay({ restarts, state, runningSince }: Status, last?: Termination): number {
  const { started = null, finished = null } = last ?? {};
  if (started !== null && finished !== null && finished - started > RESET_SEC * SECOND) return 0;
  const earlierRestarts = Math.max(
    restarts - Number(state === 'running'),
    Number(state === 'backing-off'),
  );
  // It cannot have been held back for longer than it was down.
  const downSec =
    runningSince && finished ? (runningSince - finished + ROUNDING) / SECOND : Infinity;
  const delays = Array.from({ length: Math.min(earlierRestarts, 6) }, (_, index) =>
    Math.min(MAX_DELAY_SEC, FIRST_DELAY_SEC * 2 ** index),
  );
  return delays.findLast((delay) => delay <= downSec) ?? 0;
}
