import { agree } from '../model/subjects';
import { someFiles } from '../store/some-files';
import type { Store } from '../store/store';
import type { Cluster, ClusterObject } from '.';
import { KnownObject } from './objects';

/**
 * One of a run's clusters, as if there were no other. Its objects are the whole model's own, which
 * has already given each what files outside the clusters' folders say of it. Those files stay in
 * sight. The name '' gives the objects that could not be placed, and every file.
 */
export function oneCluster(
  { store, cluster: whole }: { store: Store; cluster: Cluster },
  home: string,
): { store: Store; cluster: Cluster } {
  const own = async <Item extends { cluster: string }>(all: Promise<Item[]>): Promise<Item[]> =>
    (await all).filter(({ cluster }) => cluster === home);
  const inSight = async <Item extends { cluster: string }>(all: Promise<Item[]>): Promise<Item[]> =>
    (await all).filter(({ cluster }) => agree(cluster, home));
  const isInSight = (file: string): boolean => agree(whole.clusterOfFile(file), home);
  const cluster: Cluster = {
    names: whole.names,
    clusterOfFile: (file) => whole.clusterOfFile(file),
    kinds: () => whole.kinds(),
    hasNameStarting: (prefix) => whole.hasNameStarting(prefix),
    nodeNames: (name) => whole.nodeNames(name),
    answers: (requests) => whole.answers(requests),
    containers: (pod) => whole.containers(pod),
    podsOn: (node) => own(whole.podsOn(node)),
    everyName: () => own(whole.everyName()),
    list: (kind, namespace) => own(whole.list(kind, namespace)),
    bearers: (kind, name) => own(whole.bearers(kind, name)),
    named: (name) => own(whole.named(name)),
    suspects: (kind) => own(whole.suspects(kind)),
    find: async (subject, at): Promise<ClusterObject | null> =>
      subject instanceof KnownObject
        ? subject
        : whole.find({ ...subject, cluster: subject.cluster || home }, at),
    events: async (filter) =>
      (await whole.events(filter)).filter(({ object }) => object.cluster === home),
    requests: async (filter) =>
      (await whole.requests(filter)).filter(({ file }) => isInSight(file)),
    apiServers: (job) => inSight(whole.apiServers(job)),
    units: (filter) => inSight(whole.units(filter)),
    etcd: () => whole.etcd(),
  };
  return { store: someFiles(store, isInSight), cluster };
}
