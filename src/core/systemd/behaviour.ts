import type { SettingName } from './settings';

/** What a service's processes do each time it is started. */
export interface Behaviour {
  /** Seconds until it says that it is ready. Never, when left out. */
  readyAfterSec?: number;
  /** An exit status, or the name of a fatal signal such as `SEGV`. It runs on, when left out. */
  exit?: { afterSec: number; status: number | string };
  /** It stops feeding the watchdog as soon as it has started. */
  missesWatchdog?: boolean;
  /** Signals that the main process outlives, such as `TERM`; `all` is all but SIGKILL. */
  outlives?: readonly string[] | 'all';
  /** It leaves a child that only SIGKILL ends. */
  leavesChild?: boolean;
  /** A command that hangs until it gets a signal. */
  hungCommand?: 'ExecStartPre' | 'ExecStartPost' | 'ExecStop' | 'ExecStopPost';
}

/** A stretch of a cycle. */
export interface Phase {
  /** Such as `start timeout`. */
  label: string;
  kind: 'start' | 'run' | 'stop' | 'delay';
  sec: number;
  /** The setting whose timer ends it; null when the service itself does. */
  setting: SettingName | null;
}

export type Result = 'success' | 'exit-code' | 'signal' | 'timeout' | 'watchdog' | 'protocol';
