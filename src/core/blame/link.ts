import type { Cause } from '../model/tests';
import type { RunTest } from '../tests/run-test';
import type { TracedFault } from './traced-fault';

/** A fault that may lie behind a failed test. */
export interface Link {
  traced: TracedFault;
  confidence: Cause['confidence'];
  basis: (typeof BASES)[number];
  grounds: string;
}

/** The surest first. */
export const BASES = [
  'symptom',
  'name',
  'derived-name',
  'footprint',
  'namespace',
  'controller',
  'time',
] as const;

export const CONFIDENCES = ['high', 'medium', 'low'] as const;

export function medium(traced: TracedFault, basis: Link['basis'], grounds: string): Link {
  return { traced, confidence: 'medium', basis, grounds };
}

/** The failure points at the fault, as `how` says. That is sure only if the fault is known to have `held`. */
export function direct(
  traced: TracedFault,
  basis: Link['basis'],
  how: string,
  test: RunTest,
  held: boolean | null,
): Link[] {
  if (held === false) return [];
  const grounds = held
    ? `The failure ${how}, and the fault held when the ${test.kind} failed.`
    : `The failure ${how}. The run does not say whether the fault held just then.`;
  return [{ traced, confidence: held ? 'high' : 'medium', basis, grounds }];
}
