import { KUBE_APISERVER } from '../../../cluster/api-servers';
import { findStorage } from '../../../cluster/etcd';
import type { SlowRow } from '../../../cluster/measurements';
import { Stretches } from '../../../model/stretches';
import { agree } from '../../../model/subjects';
import type { RuleContext } from '../../rule';
import { judgeContention } from './contention';
import { judgeEtcd, findStalls, type Stall } from './etcd';
import type { Judgement } from './judgement';
import { judgeNetwork } from './network';
import { judgeHandling, judgeVolume } from './volume';

export interface DiagnosedRow extends SlowRow {
  /** In the order in which a supported one leads: those that are measured come first. */
  causes: (Judgement & { id: string; name: string })[];
  stalls: Stall[];
}

export async function diagnose(
  { store, cluster, job }: RuleContext,
  slowRow: SlowRow,
): Promise<DiagnosedRow> {
  const servers = (await cluster.apiServers(job)).filter(
    (server) => server.program === KUBE_APISERVER && agree(server.cluster, slowRow.cluster),
  );
  const flags = servers.flatMap((server) => server.flags);
  const starts = servers.flatMap((server) => server.starts);
  const place = {
    cluster: slowRow.cluster,
    resource: slowRow.row.resource,
    time: slowRow.range?.from,
  };
  const storage = await findStorage(store, place, flags);
  const row = { ...slowRow, store, flags, starts, storage, running: new Stretches(slowRow.slow) };
  const stalls = findStalls(row);
  const etcd = judgeEtcd(row, stalls);
  const didStall = etcd.verdict === 'supported';
  const volume = judgeVolume(row, didStall);
  const causes = [
    { id: 'etcd', name: 'Slow etcd', ...etcd },
    { id: 'network', name: 'Network to etcd', ...judgeNetwork(row, didStall) },
    { id: 'volume', name: 'Number of objects', ...volume },
    { id: 'handling', name: 'Handling in the server', ...judgeHandling(row, volume) },
    { id: 'contention', name: 'Contention', ...(await judgeContention(row, didStall)) },
  ];
  return { ...slowRow, causes, stalls: didStall ? stalls : [] };
}

export function withVerdict(
  { causes }: DiagnosedRow,
  verdict: Judgement['verdict'],
): DiagnosedRow['causes'] {
  return causes.filter((cause) => cause.verdict === verdict);
}
