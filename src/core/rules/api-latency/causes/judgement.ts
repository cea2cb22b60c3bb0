import type { ApiServer } from '../../../cluster/api-servers';
import type { Storage } from '../../../cluster/etcd';
import type { SlowRow } from '../../../cluster/measurements';
import { citeEach, type Labelled } from '../../../model/cite';
import type { Evidence } from '../../../model/findings';
import type { Stretches } from '../../../model/stretches';
import type { Store } from '../../../store/store';

/** A slow row, with the etcd and the API servers of its cluster. */
export interface RowInCluster extends SlowRow, Pick<ApiServer, 'flags' | 'starts'> {
  store: Store;
  storage: Storage;
  /** While any of its slow calls ran. */
  running: Stretches;
}

export interface Judgement {
  verdict: 'supported' | 'ruled-out' | 'unknown';
  /** One sentence. */
  reason: string;
  evidence: Evidence[];
  /** What to change or, for an unknown, the file that would settle it. */
  nextStep: string;
}

export function supported(reason: string, nextStep: string, ...lines: Labelled[]): Judgement {
  return { verdict: 'supported', reason, nextStep, evidence: citeEach(lines) };
}

export function ruledOut(reason: string, ...lines: Labelled[]): Judgement {
  return { verdict: 'ruled-out', reason, nextStep: 'Nothing to do.', evidence: citeEach(lines) };
}

export function unknown(reason: string, nextStep: string, ...lines: Labelled[]): Judgement {
  return { verdict: 'unknown', reason, nextStep, evidence: citeEach(lines) };
}
