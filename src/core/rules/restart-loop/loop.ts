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
import type { Ending } from '../../model/health';
import type { TimeRange } from '../../model/records';
import { commonMode, type Mode } from './modes';

export interface Loop extends Track, History {
  /** The starts that belong to the loop, without the steady running before and after it. */
  looped: Life[];
  cycleSec: number | null;
  mode: Mode;
  example: Life | null;
  outcome: 'stopped-by-limit' | 'recovered' | 'looping';
  ending: Ending;
  /** The end in a few words, such as `until a reboot`. */
  howItEnded: string;
  /** The start after the loop that stayed up, or finished its work. */
  recovery: Life | null;
  /** Null where the journal has no dates. */
  range: TimeRange | null;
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
  const endings: [unknown, Loop['outcome'], Ending, string][] = [
    [
      endsRefused,
      'stopped-by-limit',
      track.beforeBoot ? 'removed' : 'lasted',
      'stopped by the limit',
    ],
    [recovery, 'recovered', 'recovered', 'then recovered'],
    [last?.stopRequest, 'looping', 'removed', 'until it was stopped'],
    [track.beforeBoot, 'looping', 'removed', 'until a reboot'],
    [last && !last.end && !last.automatic, 'looping', 'unknown', 'then started again'],
    [true, 'looping', 'lasted', 'still looping'],
  ];
  const [, outcome, ending, howItEnded] = endings.find(([holds]) => holds)!;
  const loop = {
    ...{ ...track, ...history, looped, outcome, ending, howItEnded },
    ...commonMode(looped.length > 0 ? looped : lives),
    cycleSec: cycleMs === null ? null : toSeconds(cycleMs),
    recovery: endsRefused ? null : recovery,
    unseenRestarts: Math.max(0, Number(automaticRestarts[0]?.detail ?? 0) - 1),
  };
  return { ...loop, range: findRange(loop) };
}

function findRange(loop: Omit<Loop, 'range'>): TimeRange | null {
  const { looped, refusals, automaticRestarts, recovery, seenUntil } = loop;
  const [first, last] = [looped[0], looped.at(-1)];
  const signs = [first?.start, last?.start, last?.end, ...refusals, recovery?.start];
  const times = (first || refusals[0] ? signs : automaticRestarts)
    .flatMap((event) => event?.record.time ?? [])
    .sort((a, b) => a - b);
  if (times.length === 0) return null;
  const unseenMs = loop.unseenRestarts * (loop.cycleSec ?? 0) * 1000;
  const isOpen = !recovery && refusals.length === 0 && last?.end === null;
  return { from: times[0]! - unseenMs, to: isOpen ? seenUntil : times.at(-1)! };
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
