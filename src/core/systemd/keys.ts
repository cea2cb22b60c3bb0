import { RESTART_REWORK_VERSION, type SettingName, type SettingValue } from './settings';
import type { Directive } from './syntax';
import { parseTimeSpan } from './timespan';

/** How systemd reads one key. */
export interface Key {
  sets: SettingName[];
  sections: string[];
  /** The first version that knows it. */
  since: number;
  type: ValueType;
}

export interface ValueType {
  kind: 'time' | 'number' | 'choice' | 'text' | 'list' | 'command';
  choices?: string[];
  /** Undefined where systemd rejects the value; null where it unsets the setting. */
  parse(value: string): SettingValue | null | undefined;
}

// From sysexits.h, starting at 64.
const EXIT_NAMES =
  'USAGE DATAERR NOINPUT NOUSER NOHOST UNAVAILABLE SOFTWARE OSERR OSFILE CANTCREAT IOERR TEMPFAIL PROTOCOL NOPERM CONFIG';
const EXIT_STATUSES = new Map([
  ['SUCCESS', 0],
  ['FAILURE', 1],
  ...EXIT_NAMES.split(' ').map((name, index) => [name, 64 + index] as const),
]);
const SIGNALS: Record<string, string> = { 2: 'INT', 3: 'QUIT', 6: 'ABRT', 9: 'KILL', 15: 'TERM' };

const time: ValueType = { kind: 'time', parse: parseTimeSpan };
const timeout: ValueType = {
  kind: 'time',
  parse: (value) => (parseTimeSpan(value) === 0 ? Infinity : parseTimeSpan(value)),
};
const unsettableTime: ValueType = {
  kind: 'time',
  parse: (value) => (value ? parseTimeSpan(value) : null),
};
const count: ValueType = { kind: 'number', parse: parseUnsigned };
const text: ValueType = { kind: 'text', parse: (value) => value };
const signal: ValueType = {
  kind: 'text',
  parse: (value) => SIGNALS[Number(value)] ?? /^(?:SIG)?([A-Z\d+-]+)$/.exec(value)?.[1],
};
const flag: ValueType = {
  kind: 'choice',
  choices: ['yes', 'no'],
  parse(value) {
    if (/^(?:1|y|yes|t|true|on)$/i.test(value)) return true;
    return /^(?:0|n|no|f|false|off)$/i.test(value) ? false : undefined;
  },
};
const command: ValueType = { kind: 'command', parse: (value) => (value ? [value] : null) };
// An empty line does not clear a list of dependencies.
const units: ValueType = { kind: 'list', parse: words };
const statuses: ValueType = {
  kind: 'list',
  parse: (value) =>
    value
      ? words(value).map((word) => String(EXIT_STATUSES.get(word) ?? word.replace(/^SIG/, '')))
      : null,
};
const failureMode = enumerated('terminate abort kill');

const UNIT = ['Unit'];
const SERVICE = ['Service'];
const EITHER = ['Unit', 'Service'];
const MANAGER = ['Manager'];

export const KEYS: ReadonlyMap<string, Key> = new Map([
  key('StartLimitIntervalSec', UNIT, time),
  alias('StartLimitInterval', EITHER, time, 'StartLimitIntervalSec'),
  key('StartLimitBurst', EITHER, count),
  key('StartLimitAction', EITHER, text),
  key('SuccessAction', UNIT, text),
  key('OnFailure', UNIT, units),
  key('Type', SERVICE, enumerated('simple exec forking oneshot dbus notify notify-reload idle')),
  key(
    'Restart',
    SERVICE,
    enumerated('no always on-success on-failure on-abnormal on-abort on-watchdog'),
  ),
  key('RestartSec', SERVICE, time),
  key('RestartSteps', SERVICE, count, RESTART_REWORK_VERSION),
  key('RestartMaxDelaySec', SERVICE, time, RESTART_REWORK_VERSION),
  key('RestartMode', SERVICE, enumerated('normal direct debug'), RESTART_REWORK_VERSION),
  alias('TimeoutSec', SERVICE, timeout, 'TimeoutStartSec', 'TimeoutStopSec'),
  key('TimeoutStartSec', SERVICE, timeout),
  key('TimeoutStopSec', SERVICE, timeout),
  key('TimeoutAbortSec', SERVICE, unsettableTime, 243),
  key('TimeoutStartFailureMode', SERVICE, failureMode, 246),
  key('TimeoutStopFailureMode', SERVICE, failureMode, 246),
  key('KillMode', SERVICE, enumerated('control-group mixed process none', { emptyUnsets: true })),
  key('KillSignal', SERVICE, signal),
  key('WatchdogSignal', SERVICE, signal, 240),
  key('SendSIGKILL', SERVICE, flag),
  key('WatchdogSec', SERVICE, timeout),
  key('RuntimeMaxSec', SERVICE, time),
  key('RemainAfterExit', SERVICE, flag),
  key('BusName', SERVICE, text),
  key('ExecCondition', SERVICE, command, 243),
  key('ExecStartPre', SERVICE, command),
  key('ExecStart', SERVICE, command),
  key('ExecStartPost', SERVICE, command),
  key('ExecStop', SERVICE, command),
  key('ExecStopPost', SERVICE, command),
  key('SuccessExitStatus', SERVICE, statuses),
  key('RestartPreventExitStatus', SERVICE, statuses),
  key('RestartForceExitStatus', SERVICE, statuses),
  alias('DefaultTimeoutStartSec', MANAGER, timeout, 'TimeoutStartSec'),
  alias('DefaultTimeoutStopSec', MANAGER, timeout, 'TimeoutStopSec'),
  alias('DefaultTimeoutAbortSec', MANAGER, unsettableTime, 'TimeoutAbortSec'),
  alias('DefaultRestartSec', MANAGER, time, 'RestartSec'),
  alias('DefaultStartLimitIntervalSec', MANAGER, time, 'StartLimitIntervalSec'),
  alias('DefaultStartLimitInterval', MANAGER, time, 'StartLimitIntervalSec'),
  alias('DefaultStartLimitBurst', MANAGER, count, 'StartLimitBurst'),
]);

/** The key of a directive that stands in a section where systemd looks for it. */
export function findKey(directive: Directive): Key | undefined {
  const known = KEYS.get(directive.key);
  return known?.sections.includes(directive.section ?? '') ? known : undefined;
}

/** A value that a build step fills in: `{{ x }}`, `${X}`, `$X`, `@X@`, `__X__` or `<%= x %>`. */
export function isPlaceholder(value: string): boolean {
  return /\{[{%]|\$[{(\w]|@[A-Z_]{1,80}@|__[A-Z]|<%/.test(value);
}

function key(name: SettingName, sections: string[], type: ValueType, since = 0): [string, Key] {
  return [name, { sets: [name], sections, since, type }];
}

function alias(
  name: string,
  sections: string[],
  type: ValueType,
  ...sets: SettingName[]
): [string, Key] {
  return [name, { sets, sections, since: 0, type }];
}

function enumerated(names: string, { emptyUnsets = false } = {}): ValueType {
  const choices = words(names);
  return {
    kind: 'choice',
    choices,
    parse: (value) => (emptyUnsets && !value ? null : choices.find((choice) => choice === value)),
  };
}

function words(value: string): string[] {
  return value.split(/\s+/).filter(Boolean);
}

/** As in C, a leading 0 means octal and 0x hexadecimal. */
function parseUnsigned(value: string): number | undefined {
  if (!/^\+?(?:0[0-7]*|[1-9]\d*|0[xX][\da-fA-F]+)$/.test(value)) return undefined;
  const digits = value.replace('+', '');
  const number = /^0\d/.test(digits) ? parseInt(digits, 8) : Number(digits);
  return number < 2 ** 32 ? number : undefined;
}
