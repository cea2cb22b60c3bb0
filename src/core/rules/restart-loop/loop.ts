import { median } from '../../model/collections';
import {
  endedByItself,
  followLives,
  type History,
  isLooping,
  type Life,
  type Track,
  upMs,
} from '../../cluster/units';
import type { Fault } from '../../model/faults';
import { commonMode, type Mode } from './modes';

type LoopOutcome = 'stopped-by-limit' | 'recovered' | 'looping';

export interface Loop extends Track, History {
  /** The starts that belong to the loop, without the steady running before and after it. */
  looped: Life[];
  cycleSec: number | null;
  mode: Mode;
  example: Life | null;
  outcome: LoopOutcome;
  /** The start after the loop that stayed up, or finished its work. */
  recovery: Life | null;
  ending: Fault['ending'];
  /** Restarts that systemd's counter shows to have come before the journal begins. */
  unseenRestarts: number;
}

/** A start that lasts this long, and this many times the usual cycle, is no part of the loop. */
const STEADY_MS = 60_000;
const STEADY_CYCLES = 10;
const RECOVERY_CYCLES = 2;
const RECOVERY_MS = 10_000;

export function findLoop(track: Track): Loop | null {
  const history = followLives(track.events);
  const { lives, refusals, automaticRestarts } = history;
  if (!isLooping(history)) return null;

  const gaps = new Map<Life, number>();
  const wasRestartedByHand = refusals.length > 0 && automaticRestarts.length === 0;
  const lastRefused = lives.findLastIndex((life) => life.refusals.length > 0);
  lives.forEach((life, index) => {
    const next = lives[index + 1];
    const isCycle = endedByItself(life) || (wasRestartedByHand && index < lastRefused);
    if (next && isCycle && life.refusals.length === 0)
      gaps.set(life, next.start.clock - life.start.clock);
  });
  const sorted = [...gaps.values()].sort((a, b) => a - b);
  const usualMs = sorted[Math.floor((sorted.length - 1) / 2)] ?? 0;
  const steadyMs = Math.max(STEADY_MS, STEADY_CYCLES * usualMs);
  const cycles = sorted.filter((gap) => gap <= steadyMs);

  const isCycle = (life?: Life): boolean => !!life && (gaps.get(life) ?? Infinity) <= steadyMs;
  const recovery = findRecovery(lives, cycles.at(-1) ?? 0, track.seenUntil);
  const looped = lives.filter(
    (life, index) =>
      isCycle(life) ||
      life.refusals.length > 0 ||
      (isCycle(lives[index - 1]) && life !== recovery && upMs(life, track.seenUntil) <= steadyMs),
  );
  const endsRefused = refusals.length > 0 && (lives.at(-1)?.refusals.length ?? 1) > 0;
  const cycleMs = track.seenUntil > 0 ? median(cycles) : null;
  const last = lives.at(-1);
  const isCutOff = track.beforeBoot || (!endsRefused && !!last?.stopRequest);
  const mayHold = !endsRefused && !!last && !last.end && !last.automatic;
  return {
    ...track,
    ...history,
    ...commonMode(looped.length > 0 ? looped : lives),
    looped,
    cycleSec: cycleMs === null ? null : toSeconds(cycleMs),
    outcome: endsRefused ? 'stopped-by-limit' : recovery ? 'recovered' : 'looping',
    recovery: endsRefused ? null : recovery,
    ending:
      recovery && !endsRefused
        ? 'recovered'
        : isCutOff
          ? 'removed'
          : mayHold
            ? 'unknown'
            : 'lasted',
    unseenRestarts: Math.max(0, Number(automaticRestarts[0]?.detail ?? 0) - 1),
  };
}

export function describeEnding({ outcome, ending, beforeBoot, lives }: Loop): string {
  if (outcome !== 'looping')
    return outcome === 'recovered' ? 'then recovered' : 'stopped by the limit';
  if (lives.at(-1)?.stopRequest) return 'until it was stopped';
  if (beforeBoot) return 'until a reboot';
  return ending === 'unknown' ? 'then started again' : 'still looping';
}

/** systemd's timers tick four times a second, so in a long cycle one tick is noise. */
function toSeconds(cycleMs: number): number {
  const ticked = Math.round(cycleMs / 250) / 4;
  const isNearlyWhole = cycleMs > 10_000 && Math.abs(ticked - Math.round(ticked)) <= 0.25;
  return isNearlyWhole ? Math.round(ticked) : Math.round(cycleMs) / 1000;
}

function findRecovery(lives: Life[], longestCycleMs: number, seenUntil: number): Life | null {
  const neededMs = Math.max(RECOVERY_MS, RECOVERY_CYCLES * longestCycleMs);
  const staysUp = (life: Life): boolean => upMs(life, seenUntil) > neededMs;
  // One crash after steady running does not undo the recovery, if the unit came back from it.
  const lastBad = lives.findLastIndex(
    (life, index) =>
      life.refusals.length > 0 ||
      (endedByItself(life) && (!staysUp(life) || index === lives.length - 1)),
  );
  const didItsJob = (life: Life): boolean =>
    life.ready?.kind === 'finished' ||
    (life.end?.kind === 'succeeded' && !life.stopRequest && lives[lastBad]?.end?.kind === 'failed');
  return lives.slice(lastBad + 1).find((life) => staysUp(life) || didItsJob(life)) ?? null;
}
