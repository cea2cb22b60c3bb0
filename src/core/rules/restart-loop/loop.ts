import { median } from '../../model/collections';
import { downAt, endedByItself, historyOf, type History, type Life } from './lives';
import { commonMode, type Mode } from './modes';
import type { Track } from './tracks';

export type LoopOutcome = 'stopped-by-limit' | 'recovered' | 'looping';

export interface Loop extends Track, History {
  /** The starts that belong to the loop, without the steady running before and after it. */
  looped: Life[];
  cycleSec: number | null;
  mode: Mode;
  example: Life | null;
  outcome: LoopOutcome;
  /** The start after the loop that stayed up, or finished its work. */
  recovery: Life | null;
}

/** A start that lasts this long, and this many times the usual cycle, is no part of the loop. */
const STEADY_MS = 60_000;
const STEADY_CYCLES = 10;
const RECOVERY_CYCLES = 2;
const RECOVERY_MS = 10_000;

/** Null unless a start was refused or the unit was restarted automatically more than once. */
export function loopOf(track: Track): Loop | null {
  const history = historyOf(track.events);
  const { lives, refusals, automaticRestarts } = history;
  if (refusals.length === 0 && automaticRestarts.length < 2) return null;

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
  const recovery = recoveryOf(lives, cycles.at(-1) ?? 0, track.seenUntil);
  const looped = lives.filter(
    (life, index) =>
      isCycle(life) ||
      life.refusals.length > 0 ||
      (isCycle(lives[index - 1]) && life !== recovery && upMs(life, track.seenUntil) <= steadyMs),
  );
  const endsRefused = refusals.length > 0 && (lives.at(-1)?.refusals.length ?? 1) > 0;
  const cycleMs = median(cycles);
  return {
    ...track,
    ...history,
    ...commonMode(looped.length > 0 ? looped : lives),
    looped,
    cycleSec: cycleMs === null ? null : Math.round(cycleMs) / 1000,
    outcome: endsRefused ? 'stopped-by-limit' : recovery ? 'recovered' : 'looping',
    recovery: endsRefused ? null : recovery,
  };
}

/** How long the journal shows it up. */
export function upMs(life: Life, seenUntil: number): number {
  return life.ready ? (downAt(life) ?? seenUntil) - life.ready.clock : 0;
}

function recoveryOf(lives: Life[], longestCycleMs: number, seenUntil: number): Life | null {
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
