import { stringAt } from '../../model/collections';
import type { FullRecord, Instant } from '../../model/records';

export type EventKind =
  | 'starting'
  | 'started'
  | 'finished'
  | 'not-started'
  | 'stopping'
  | 'stopped'
  | 'exited'
  | 'timed-out'
  | 'stop-timed-out'
  | 'watchdog'
  | 'out-of-memory'
  | 'failed'
  | 'succeeded'
  | 'scheduled'
  | 'refused';

/** Something that systemd said of a service. */
export interface UnitEvent {
  kind: EventKind;
  /** Null where the line gives only a description. */
  unit: string | null;
  /** The description in a job's line; else the result, status, state or counter that it gives. */
  detail: string;
  /** The record's time; without one, milliseconds since boot; without that, 0. */
  clock: Instant;
  record: FullRecord;
}

export const RESTART_PHRASES = [
  'Scheduled restart job',
  'scheduling restart',
  'request repeated too quickly',
];

const JOBS: Record<string, EventKind> = {
  Starting: 'starting',
  Started: 'started',
  Finished: 'finished',
  'Failed to start': 'not-started',
  Stopping: 'stopping',
  Stopped: 'stopped',
};
const JOB = /^(Starting|Started|Finished|Failed to start|Stopping|Stopped) (.*?)(?:\.\.\.|\.)?$/;
const NAMED_JOB = /^(\S+\.(?:service|scope|slice|mount|socket|timer|target|path))(?: - |$)/;
const ABOUT_UNIT = /^(\S+\.service):? (.*)/;
const OLD_REFUSAL = /^start request repeated too quickly for (\S+\.service)/;
const STATEMENTS: [EventKind, RegExp][] = [
  ['scheduled', /^Scheduled restart job.{0,40} is at (\d+)|scheduling restart/],
  ['refused', /^start request repeated too quickly/i],
  ['exited', /^((?:Main|Control) process exited, code=.*)/i],
  ['failed', /^Failed with result '([\w-]+)'|^failed\.$/],
  ['succeeded', /^(?:Succeeded|Deactivated successfully)/],
  ['timed-out', /^(start|start-pre|start-post|condition) operation timed out/i],
  ['timed-out', /^Service reached (runtime) time limit/],
  ['stop-timed-out', /^State '([\w-]+)' timed out/],
  ['watchdog', /^watchdog timeout/i],
  ['out-of-memory', /killed by the OOM killer/],
];

/** Null for any other line of the manager's. */
export function parseUnitEvent(record: FullRecord): UnitEvent | null {
  const clock =
    record.time ?? (Number(stringAt(record.fields, '__MONOTONIC_TIMESTAMP')) / 1000 || 0);
  const isUserManager = (record.fields.pid ?? 1) !== 1;
  if (isUserManager) return null;
  const said = statementIn(record.message.split('\n', 1)[0]!.trim());
  if (!said) return null;
  return { ...said, unit: said.unit ?? stringAt(record.fields, 'UNIT') ?? null, clock, record };
}

function statementIn(message: string): Pick<UnitEvent, 'kind' | 'unit' | 'detail'> | null {
  const [, verb, subject = ''] = JOB.exec(message) ?? [];
  if (verb)
    return { kind: JOBS[verb]!, unit: NAMED_JOB.exec(subject)?.[1] ?? null, detail: subject };
  const refusedUnit = OLD_REFUSAL.exec(message)?.[1];
  if (refusedUnit) return { kind: 'refused', unit: refusedUnit, detail: '' };
  const [, unit, rest = ''] = ABOUT_UNIT.exec(message) ?? [];
  for (const [kind, pattern] of unit ? STATEMENTS : []) {
    const match = pattern.exec(rest);
    if (match) return { kind, unit: unit!, detail: match[1] ?? '' };
  }
  return null;
}

/** `localdns` for `localdns.service`. */
export function shortUnitName(unit: string): string {
  return unit.replace(/\.service$/, '');
}
