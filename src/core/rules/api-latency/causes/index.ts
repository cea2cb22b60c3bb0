import type { Store } from '../../../store/store';
import type { SlowRow } from '../slow-row';
import { judgeContention } from './contention';
import { type ControlPlane, findStorage } from './control-plane';
import { judgeEtcd, findStalls, type Stall } from './etcd';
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
export type LatencyCause = keyof typeof CAUSES;

export interface Diagnosis {
  causes: Record<LatencyCause, Judgement>;
  stalls: Stall[];
}

export async function diagnose(
  store: Store,
  slowRow: SlowRow,
  plane: ControlPlane,
): Promise<Diagnosis> {
  const storage = findStorage(plane, slowRow.row.resource, slowRow.range);
  const stalls = findStalls(slowRow, storage);
  const etcd = judgeEtcd(store, slowRow, storage, stalls);
  const volume = judgeVolume(store, slowRow, etcd);
  const causes = {
    etcd,
    network: judgeNetwork(store, slowRow, plane, storage, etcd),
    volume,
    handling: judgeHandling(slowRow, plane, volume),
    contention: await judgeContention(store, slowRow, plane, etcd),
  };
  return { causes, stalls };
}

export function withVerdict({ causes }: Diagnosis, verdict: Judgement['verdict']): LatencyCause[] {
  return (Object.keys(CAUSES) as LatencyCause[]).filter(
    (cause) => causes[cause].verdict === verdict,
  );
}
