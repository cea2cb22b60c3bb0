/** The settings that bear on restarts. Times are seconds, and may be `Infinity`. */
export interface Settings {
  Type: string;
  Restart: string;
  RestartSec: number;
  RestartSteps: number;
  RestartMaxDelaySec: number;
  RestartMode: string;
  TimeoutStartSec: number;
  TimeoutStopSec: number;
  TimeoutAbortSec: number;
  TimeoutStartFailureMode: string;
  TimeoutStopFailureMode: string;
  StartLimitIntervalSec: number;
  StartLimitBurst: number;
  StartLimitAction: string;
  SuccessAction: string;
  KillMode: string;
  KillSignal: string;
  WatchdogSignal: string;
  SendSIGKILL: boolean;
  /** `Infinity` when it is off. */
  WatchdogSec: number;
  RuntimeMaxSec: number;
  RemainAfterExit: boolean;
  BusName: string;
  OnFailure: string[];
  ExecCondition: string[];
  ExecStartPre: string[];
  ExecStart: string[];
  ExecStartPost: string[];
  ExecStop: string[];
  ExecStopPost: string[];
  SuccessExitStatus: string[];
  RestartPreventExitStatus: string[];
  RestartForceExitStatus: string[];
}

export type SettingName = keyof Settings;
export type SettingValue = Settings[SettingName];

/** The version that brought back-off, `RestartMode=`, and `OnFailure=` after every failed run. */
export const RESTART_REWORK_VERSION = 254;

export function builtInSettings(timeoutSec: number): Settings {
  return {
    Type: 'simple',
    Restart: 'no',
    RestartSec: 0.1,
    RestartSteps: 0,
    RestartMaxDelaySec: Infinity,
    RestartMode: 'normal',
    TimeoutStartSec: timeoutSec,
    TimeoutStopSec: timeoutSec,
    TimeoutAbortSec: timeoutSec,
    TimeoutStartFailureMode: 'terminate',
    TimeoutStopFailureMode: 'terminate',
    StartLimitIntervalSec: 10,
    StartLimitBurst: 5,
    StartLimitAction: 'none',
    SuccessAction: 'none',
    KillMode: 'control-group',
    KillSignal: 'TERM',
    WatchdogSignal: 'ABRT',
    SendSIGKILL: true,
    WatchdogSec: Infinity,
    RuntimeMaxSec: Infinity,
    RemainAfterExit: false,
    BusName: '',
    OnFailure: [],
    ExecCondition: [],
    ExecStartPre: [],
    ExecStart: [],
    ExecStartPost: [],
    ExecStop: [],
    ExecStopPost: [],
    SuccessExitStatus: [],
    RestartPreventExitStatus: [],
    RestartForceExitStatus: [],
  };
}

export function isLimited(settings: Settings): boolean {
  return settings.StartLimitIntervalSec > 0 && settings.StartLimitBurst > 0;
}

/** Whether `OnFailure=` fires after each failed run, not only when systemd gives up. */
export function firesOnEveryFailure(settings: Settings, version: number): boolean {
  return version >= RESTART_REWORK_VERSION && settings.RestartMode !== 'direct';
}
