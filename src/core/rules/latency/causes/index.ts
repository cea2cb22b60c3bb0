import type { RuleContext } from '../../unported';
import type { Case } from '../case';
import { judgeContention } from './contention';
import { controlPlaneOf, storageOf } from './control-plane';
import { judgeEtcd, stallsOf, type Stall } from './etcd';
import type { Judgement } from './judgement';
import { judgeNetwork } from './network';
import { judgeHandling, judgeVolume } from './volume';

/** In the order in which a supported cause leads: those that are measured come first. */
export const CAUSES = {
  etcd: 'Slow etcd',
  network: 'Network to etcd',
  volume: 'Number of objects',
  handling: 'Handling in the server',
  contention: 'Contention',
} as const;
export type Cause = keyof typeof CAUSES;

export interface Diagnosis {
  causes: Record<Cause, Judgement>;
  stalls: Stall[];
}

export async function diagnose(context: RuleContext, subject: Case): Promise<Diagnosis> {
  const { store } = context;
  const plane = await context.shared(controlPlaneOf);
  const storage = storageOf(plane, subject.row.resource, subject.range);
  const stalls = stallsOf(subject, storage);
  const etcd = judgeEtcd(store, subject, storage, stalls);
  const volume = judgeVolume(store, subject, etcd);
  const causes = {
    etcd,
    network: judgeNetwork(store, subject, plane, storage, etcd),
    volume,
    handling: judgeHandling(subject, plane, volume),
    contention: await judgeContention(context, subject, plane, etcd),
  };
  return { causes, stalls };
}

export function withVerdict({ causes }: Diagnosis, verdict: Judgement['verdict']): Cause[] {
  return (Object.keys(CAUSES) as Cause[]).filter((cause) => causes[cause].verdict === verdict);
}
