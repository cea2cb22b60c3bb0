import { sum } from '../model/collections';
import { attempt, awaitsReadiness, restartDelay, SPAWN_SEC, TIMER_SLACK_SEC } from './attempt';
import type { Behaviour, Phase, Result } from './behaviour';
import { isLimited, type Settings } from './settings';
import { roundToMicroseconds } from './timespan';

export type ModeVerdict = 'fails' | 'marginal' | 'loops' | 'no-restart' | 'hangs';

/** What becomes of a service that behaves the same way at every start. */
export interface Outcome {
  verdict: ModeVerdict;
  /** The first cycle; it ends in the restart delay if there is a restart. */
  phases: Phase[];
  /** The plain sum of the first cycle. Null without a restart. */
  cycleSec: number | null;
  /** The cycle once back-off has reached its cap; the same as `cycleSec` without back-off. */
  finalCycleSec: number | null;
  /** How much late timers can add to each cycle. */
  slackSec: number;
  /** From the first start to the one after the burst: the plain sum, and with all the slack. */
  burstSec: { least: number; most: number } | null;
  /** Until the unit stays `failed`. Null if it may never. */
  failedAfterSec: { least: number; most: number } | null;
  /** How each run ends. */
  result: Result;
}

export interface FailureMode {
  mode: string;
  label: string;
  /** What goes wrong, as a sentence. */
  description: string;
  /** A budget is expected to stop the primary modes; the others are rarer or take two faults. */
  primary: boolean;
  behaviour: Behaviour;
}

export interface ModeOutcome extends FailureMode, Outcome {}

export const FAST_EXIT: Behaviour = { exit: { afterSec: 0, status: 1 } };
export const HUNG_START: Behaviour = { outlives: 'all', missesWatchdog: true };

export function predictModes(settings: Settings): ModeOutcome[] {
  return failureModes(settings).map((mode) => ({ ...mode, ...predict(settings, mode.behaviour) }));
}

/** The verdict on one behaviour, with its sum and the time until `failed`. */
export function predict(settings: Settings, behaviour: Behaviour): Outcome {
  const run = attempt(settings, behaviour);
  const restarts = run.next === 'restart' && settings.RestartSec < Infinity;
  const delay: Phase = {
    label: 'restart delay',
    kind: 'delay',
    sec: settings.RestartSec,
    setting: 'RestartSec',
  };
  const phases = run.next === 'restart' ? [...run.phases, delay] : run.phases;
  const runSec = sum(run.phases.map((phase) => phase.sec));
  const slackSec = phases.filter((phase) => phase.setting).length * TIMER_SLACK_SEC + SPAWN_SEC;
  const withSlack = (sec: number, cycles: number): { least: number; most: number } => ({
    least: roundToMicroseconds(sec),
    most: roundToMicroseconds(sec + cycles * slackSec),
  });
  const common = { phases, slackSec, result: run.result };

  if (!restarts) {
    const rests = run.next === 'rest';
    return {
      ...common,
      verdict: rests ? 'no-restart' : 'hangs',
      cycleSec: null,
      finalCycleSec: null,
      burstSec: null,
      failedAfterSec: rests && run.result !== 'success' ? withSlack(runSec, 1) : null,
    };
  }
  const burst = settings.StartLimitBurst;
  const burstSec = withSlack(burst * runSec + totalDelay(settings, burst), burst);
  const verdict = verdictOn(settings, burstSec);
  return {
    ...common,
    verdict,
    cycleSec: roundToMicroseconds(runSec + settings.RestartSec),
    finalCycleSec: roundToMicroseconds(runSec + restartDelay(settings, Infinity)),
    burstSec,
    failedAfterSec: verdict === 'fails' ? burstSec : null,
  };
}

/** Cycles never shrink, so if the first window does not stop them, none will. */
function verdictOn(settings: Settings, burstSec: { least: number; most: number }): ModeVerdict {
  if (!isLimited(settings) || burstSec.least >= settings.StartLimitIntervalSec) return 'loops';
  return burstSec.most < settings.StartLimitIntervalSec ? 'fails' : 'marginal';
}

/** Of the first `restarts` delays. Those that grow form a geometric series. */
function totalDelay(settings: Settings, restarts: number): number {
  const [first, last] = [settings.RestartSec, restartDelay(settings, Infinity)];
  if (first === last) return restarts * first;
  const growing = Math.min(restarts, settings.RestartSteps);
  const ratio = (last / first) ** (1 / settings.RestartSteps);
  return (first * (ratio ** growing - 1)) / (ratio - 1) + (restarts - growing) * last;
}

function failureModes(settings: Settings): FailureMode[] {
  const timesOut = awaitsReadiness(settings) && settings.TimeoutStartSec < Infinity;
  const watched = settings.WatchdogSec < Infinity && settings.Type !== 'oneshot';
  const frozen: Behaviour = { readyAfterSec: 0, missesWatchdog: true };
  const modes: (Omit<FailureMode, 'primary'> & { applies: boolean; primary?: boolean })[] = [
    {
      mode: 'fast-exit',
      label: 'fast exit',
      description: 'Exits at once with status 1.',
      applies: true,
      primary: true,
      behaviour: FAST_EXIT,
    },
    {
      mode: 'hung-start',
      label: 'hung start',
      description: 'Never becomes ready, and outlives every signal but SIGKILL.',
      applies: true,
      primary: true,
      behaviour: HUNG_START,
    },
    {
      mode: 'never-ready',
      label: 'start timeout',
      description: 'Never becomes ready, but stops when told to.',
      applies: timesOut,
      behaviour: {},
    },
    {
      mode: 'hung-start-pre',
      label: 'hung ExecStartPre',
      description: 'An ExecStartPre= command hangs until it is told to stop.',
      applies: settings.ExecStartPre.length > 0,
      behaviour: { hungCommand: 'ExecStartPre' },
    },
    {
      mode: 'hung-stop-post',
      label: 'hung ExecStopPost',
      description: `After a ${timesOut ? 'hung start' : 'fast exit'}, an ExecStopPost= command hangs too.`,
      applies: settings.ExecStopPost.length > 0,
      behaviour: { ...(timesOut ? HUNG_START : FAST_EXIT), hungCommand: 'ExecStopPost' },
    },
    {
      mode: 'watchdog',
      label: 'watchdog timeout',
      description: 'Becomes ready at once, never feeds the watchdog, and dies on SIGABRT.',
      applies: watched,
      behaviour: frozen,
    },
    {
      mode: 'slow-start-then-watchdog',
      label: 'slow start plus watchdog',
      description: 'Becomes ready at the last moment, misses the watchdog, and outlives SIGABRT.',
      applies: watched && timesOut,
      behaviour: { ...frozen, readyAfterSec: settings.TimeoutStartSec, outlives: 'all' },
    },
  ];
  return modes.flatMap(({ applies, primary = false, ...mode }) =>
    applies ? [{ ...mode, primary }] : [],
  );
}
