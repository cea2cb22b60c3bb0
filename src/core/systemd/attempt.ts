import type { Behaviour, Phase, Result } from './behaviour';
import type { Settings } from './settings';
import { stopService, type StopEntry } from './stop';
import { roundToMicroseconds } from './timespan';

/** One run of a service, from its start until it is down again. */
export interface Attempt {
  /** A phase of infinite length is the last. */
  phases: Phase[];
  /** Seconds until it counts as started; null if the start fails or hangs. */
  startedAfterSec: number | null;
  result: Result;
  next: 'restart' | 'rest' | 'hang';
}

/** An idle manager fires its timers on a grid of this pitch, so each may be that late. */
export const TIMER_SLACK_SEC = 0.25;
/** Allowed for starting a process. */
export const SPAWN_SEC = 0.01;

const RESTARTS_AFTER: Record<string, Result[]> = {
  always: ['success', 'exit-code', 'signal', 'timeout', 'protocol', 'watchdog'],
  'on-success': ['success'],
  'on-failure': ['exit-code', 'signal', 'timeout', 'protocol', 'watchdog'],
  'on-abnormal': ['signal', 'timeout', 'protocol', 'watchdog'],
  'on-abort': ['signal'],
  'on-watchdog': ['watchdog'],
};
const CLEAN_SIGNALS = ['HUP', 'INT', 'TERM', 'PIPE'];

interface Ending {
  phases: Phase[];
  startedAfterSec: number | null;
  result: Result;
  entry: StopEntry;
  mainIsAlive: boolean;
  /** Of the main process, where it ended by itself. */
  status?: string;
}

export function attempt(settings: Settings, behaviour: Behaviour): Attempt {
  const ending = runUntilEnd(settings, behaviour);
  const stop = stopService(settings, behaviour, ending.entry, ending.mainIsAlive);
  const { startedAfterSec, status = '' } = ending;
  const phases = [...ending.phases, ...stop.phases];
  const endless = phases.findIndex((phase) => phase.sec === Infinity);
  if (endless >= 0) {
    return {
      phases: phases.slice(0, endless + 1),
      startedAfterSec,
      result: 'success',
      next: 'hang',
    };
  }

  const result = ending.result === 'success' && stop.phases.length > 0 ? 'timeout' : ending.result;
  const restarts =
    !stop.abandoned &&
    !settings.RestartPreventExitStatus.includes(status) &&
    (settings.RestartForceExitStatus.includes(status) ||
      RESTARTS_AFTER[settings.Restart]?.includes(result));
  return { phases, startedAfterSec, result, next: restarts ? 'restart' : 'rest' };
}

/** The wait before automatic restart number `count`, from 1. */
export function restartDelay(settings: Settings, count: number): number {
  const { RestartSec: first, RestartMaxDelaySec: last, RestartSteps: steps } = settings;
  if (steps === 0 || first === 0 || last === Infinity) return first;
  return roundToMicroseconds(first * (last / first) ** Math.min(1, (count - 1) / steps));
}

/** Whether systemd waits for the main process before it calls the unit started. */
export function awaitsReadiness(settings: Settings): boolean {
  return !['simple', 'exec', 'idle'].includes(settings.Type);
}

function runUntilEnd(settings: Settings, behaviour: Behaviour): Ending {
  const { hungCommand, exit } = behaviour;
  const exitSec = exit?.afterSec ?? Infinity;
  const timedOut = (label: string, mainIsAlive: boolean, before: Phase[] = []): Ending => ({
    phases: [
      ...before,
      { label, kind: 'start', sec: settings.TimeoutStartSec, setting: 'TimeoutStartSec' },
    ],
    startedAfterSec: null,
    result: 'timeout',
    entry: settings.TimeoutStartFailureMode as StopEntry,
    mainIsAlive,
  });
  if (hungCommand === 'ExecStartPre' && settings.ExecStartPre.length > 0) {
    return timedOut('ExecStartPre timeout', false);
  }

  const readySec = readyAfter(settings, behaviour);
  if (Math.min(readySec, exitSec) > settings.TimeoutStartSec || (!exit && readySec === Infinity)) {
    return timedOut('start timeout', true);
  }
  if (exit && exitSec < readySec) {
    const ending = exited(settings, exit.status, ownPhase('start-up', 'start', exitSec), null);
    return { ...ending, result: ending.result === 'success' ? 'protocol' : ending.result };
  }

  const startUp = ownPhase('start-up', 'start', readySec);
  if (hungCommand === 'ExecStartPost' && settings.ExecStartPost.length > 0) {
    return timedOut('ExecStartPost timeout', true, startUp);
  }
  const watchdogSec = behaviour.missesWatchdog ? settings.WatchdogSec : Infinity;
  const limitSec = Math.min(watchdogSec, settings.RuntimeMaxSec);
  if (exit && exitSec - readySec <= limitSec) {
    const phases = [...startUp, ...ownPhase('run', 'run', exitSec - readySec)];
    return exited(settings, exit.status, phases, readySec);
  }
  const running = { startedAfterSec: readySec, mainIsAlive: true };
  if (watchdogSec < settings.RuntimeMaxSec) {
    const phase: Phase = { label: 'watchdog', kind: 'run', sec: limitSec, setting: 'WatchdogSec' };
    return { ...running, phases: [...startUp, phase], result: 'watchdog', entry: 'abort' };
  }
  const phase: Phase = {
    label: 'run-time limit',
    kind: 'run',
    sec: limitSec,
    setting: 'RuntimeMaxSec',
  };
  return { ...running, phases: [...startUp, phase], result: 'timeout', entry: 'stop' };
}

function readyAfter(settings: Settings, { readyAfterSec = Infinity, exit }: Behaviour): number {
  if (!awaitsReadiness(settings)) return 0;
  const cleanExitSec =
    exit && attemptResult(settings, exit.status) === 'success' ? exit.afterSec : Infinity;
  if (settings.Type === 'oneshot') return cleanExitSec;
  return settings.Type === 'forking' ? Math.min(readyAfterSec, cleanExitSec) : readyAfterSec;
}

function exited(
  settings: Settings,
  status: number | string,
  phases: Phase[],
  startedAfterSec: number | null,
): Ending {
  const result = attemptResult(settings, status);
  const clean = result === 'success' && startedAfterSec !== null;
  const remains = clean && settings.RemainAfterExit;
  return {
    phases: [...phases, ...(remains ? ownPhase('stays active', 'run', Infinity) : [])],
    startedAfterSec,
    result,
    entry: clean ? 'stop' : 'terminate',
    mainIsAlive: false,
    status: String(status),
  };
}

function attemptResult(settings: Settings, status: number | string): Result {
  const ignored = settings.ExecStart.every((command) => /^[@:+!|]*-/.test(command));
  if (status === 0 || ignored || settings.SuccessExitStatus.includes(String(status)))
    return 'success';
  if (typeof status === 'number') return 'exit-code';
  return settings.Type !== 'oneshot' && CLEAN_SIGNALS.includes(status) ? 'success' : 'signal';
}

function ownPhase(label: string, kind: Phase['kind'], sec: number): Phase[] {
  return sec > 0 ? [{ label, kind, sec, setting: null }] : [];
}
