import { uniqueBy } from '../../model/collections';
import { agree } from '../../model/subjects';
import { oncePerRun, type OpenRun } from '../once';
import { CONTROLLER_PHRASES, readClusterLogs } from './controller-log';
import { findUnready, readMachines } from './machines';
import { clusterEvents, MEMBER_PHRASES } from './member-log';
import type { EtcdCluster } from './members';

export const ETCD_PHRASES = [...CONTROLLER_PHRASES, ...MEMBER_PHRASES];

export const findEtcdClusters = oncePerRun(async ({ store, cluster: objects }: OpenRun) => {
  const allMachines = await readMachines(objects);
  const waiting = allMachines.flatMap(({ candidate, namespace, cluster: name, controlPlane }) =>
    candidate ? { namespace, name, controlPlane, passes: [] } : [],
  );
  const logs = uniqueBy(
    [...(await readClusterLogs(store)), ...waiting],
    ({ namespace, name }) => `${namespace}/${name}`,
  );
  if (logs.length === 0) return [];
  const lines = await store.find({ source: ['log', 'journal'], phrases: MEMBER_PHRASES });
  const clusters = logs.map(async (log): Promise<EtcdCluster> => {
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
    // Its Machines are in the management cluster, but its nodes are in the folder of its own name.
    const home = objects.names.includes(log.name) ? log.name : '';
    const isLocal = (file: string): boolean => agree(objects.clusterOfFile(file), home);
    const events = clusterEvents(lines, log, [...names], isLocal, logs.length === 1);
    return { ...log, machines, events, unready: await findUnready(objects, home, [...names]) };
  });
  return Promise.all(clusters);
});
