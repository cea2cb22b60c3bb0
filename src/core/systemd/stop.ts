import type { Behaviour, Phase } from './behaviour';
import type { Settings } from './settings';

/** The state in which systemd begins to take a service down. */
export type StopEntry = 'stop' | 'terminate' | 'abort' | 'kill';

export interface Stop {
  /** The states that ran to their timeout. */
  phases: Phase[];
  /** Processes outlived the last stage, which rules out a restart. */
  abandoned: boolean;
}

/** Walks the stop states, adding a timeout for each whose signal leaves a process alive. */
export function stopService(
  settings: Settings,
  behaviour: Behaviour,
  entry: StopEntry,
  mainIsAlive: boolean,
): Stop {
  const { KillMode, TimeoutStopSec, TimeoutAbortSec, TimeoutStopFailureMode } = settings;
  const phases: Phase[] = [];
  const wait = (label: string, setting: 'TimeoutStopSec' | 'TimeoutAbortSec'): void => {
    const sec = setting === 'TimeoutStopSec' ? TimeoutStopSec : TimeoutAbortSec;
    phases.push({ label, kind: 'stop', sec, setting });
  };
  let main = mainIsAlive && KillMode !== 'none';
  let child = behaviour.leavesChild === true && KillMode === 'control-group';

  const anyOutlives = (signal: string): boolean => {
    const { outlives = [] } = behaviour;
    main &&= signal !== 'KILL' && (outlives === 'all' || outlives.includes(signal));
    child &&= signal !== 'KILL';
    return main || child;
  };
  const escalate = (from: string): void => {
    let stage = from;
    if (stage === 'terminate') {
      if (!anyOutlives(settings.KillSignal)) return;
      wait('stop timeout', 'TimeoutStopSec');
      stage = TimeoutStopFailureMode;
    }
    if (stage === 'abort') {
      if (!anyOutlives(settings.WatchdogSignal)) return;
      wait('abort timeout', 'TimeoutAbortSec');
    }
    if (settings.SendSIGKILL) anyOutlives('KILL');
  };
  const runsToTimeout = (command: 'ExecStop' | 'ExecStopPost'): boolean => {
    const hangs = behaviour.hungCommand === command && settings[command].length > 0;
    if (hangs) wait(`${command} timeout`, 'TimeoutStopSec');
    return hangs;
  };

  if (entry !== 'stop') escalate(entry);
  else escalate(runsToTimeout('ExecStop') ? TimeoutStopFailureMode : 'terminate');
  escalate(runsToTimeout('ExecStopPost') ? TimeoutStopFailureMode : 'terminate');
  return { phases, abandoned: main || child };
}
