import type { Cause } from '../model/tests';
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
