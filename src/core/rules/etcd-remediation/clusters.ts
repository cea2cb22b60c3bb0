import { uniqueBy } from '../../model/collections';
import type { RuleContext } from '../rule';
import { readClusterLogs, type ClusterLog } from './controller-log';
import { findUnready, readMachines } from './machines';
import { clusterEvents, readMemberLines } from './member-log';
import type { EtcdCluster } from './members';

/** The clusters in which a Machine needed remediation. */
export async function readClusters({ store, cluster }: RuleContext): Promise<EtcdCluster[]> {
  const allMachines = await readMachines(cluster);
  const waiting = allMachines
    .filter((machine) => machine.candidate)
    .map(({ namespace, cluster, controlPlane }): ClusterLog => ({
      namespace,
      name: cluster,
      controlPlane,
      passes: [],
    }));
  const logs = uniqueBy(
    [...(await readClusterLogs(store)), ...waiting],
    ({ namespace, name }) => `${namespace}/${name}`,
  );
  if (logs.length === 0) return [];
  const lines = await readMemberLines(store);
  const clusters = logs.map(async (log) => {
    const machines = allMachines.filter(
      ({ cluster, namespace }) =>
        cluster === log.name && namespace === (log.namespace ?? namespace),
    );
    const projected = log.passes.flatMap((pass) => pass.projection?.members ?? []);
    const names = new Set([
      ...machines.flatMap(({ name, node }) => [name, node ?? name]),
      ...log.passes.flatMap((pass) => pass.members?.names ?? []),
      ...projected.flatMap(({ machine }) => machine ?? []),
    ]);
    const events = clusterEvents(lines, log, [...names], logs.length === 1);
    return { ...log, machines, events, unready: await findUnready(cluster, [...names]) };
  });
  return Promise.all(clusters);
}
