import type { Cause } from '../model/tests';
import type { Suspect } from './suspect';

/** A fault that may lie behind a failed test. */
export interface Link {
  suspect: Suspect;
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

export function medium(suspect: Suspect, basis: Link['basis'], grounds: string): Link {
  return { suspect, confidence: 'medium', basis, grounds };
}
