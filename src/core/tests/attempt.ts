import type { Outcome } from '../formats/documents';
import type { Instant, Position } from '../model/records';
import type { Account } from './account';

export interface Timing {
  start: Instant | null;
  end: Instant | null;
  estimated: boolean;
  /** For an estimate, how much earlier it may really have been. */
  driftMs?: number;
}

export const UNTIMED: Timing = { start: null, end: null, estimated: false };

/** One try at a test, as one file tells of it. */
export interface Attempt extends Position, Account {
  name: string;
  /** A test unless it says otherwise. */
  kind?: 'step';
  classname?: string;
  suite?: string | null;
  outcome: Outcome | 'flaky';
  informing?: boolean;
  durationSec?: number;
  timing: Timing;
  definedAt?: Position;
}

/** Fills in whichever end the duration gives. */
export function deriveTiming(
  start: Instant | null | undefined,
  end: Instant | null | undefined,
  durationSec: number | undefined,
  estimated = false,
): Timing {
  const length = durationSec === undefined ? null : durationSec * 1000;
  if (start == null && end == null) return UNTIMED;
  return {
    start: start ?? (end != null && length !== null ? end - length : null),
    end: end ?? (start != null && length !== null ? start + length : null),
    estimated,
  };
}

/** The kuttl test that a step belongs to, or any other name as it is. */
export function withoutStep(name: string): string {
  return name.replace(/\/(?:setup|step \d+\S*)$/, '');
}
