import type { Evidence } from '../../../model/findings';

export type CauseVerdict = 'supported' | 'ruled-out' | 'unknown';

export interface Judgement {
  verdict: CauseVerdict;
  /** One sentence. */
  reason: string;
  evidence: Evidence[];
  /** What to change or, for an unknown, the file that would settle it. */
  nextStep: string | null;
}

export function supported(reason: string, nextStep: string, evidence: Evidence[] = []): Judgement {
  return { verdict: 'supported', reason, nextStep, evidence };
}

export function ruledOut(reason: string, evidence: Evidence[] = []): Judgement {
  return { verdict: 'ruled-out', reason, nextStep: null, evidence };
}

export function unknown(reason: string, nextStep: string, evidence: Evidence[] = []): Judgement {
  return { verdict: 'unknown', reason, nextStep, evidence };
}
