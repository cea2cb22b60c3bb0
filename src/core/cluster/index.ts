import { toKubeEvent } from '../formats/documents';
import { entryFor, groupBy, once } from '../model/collections';
import type { Job } from '../model/files';
import type { Filter, Store } from '../store/store';
import { type ApiServer, findApiServers } from './api-servers/servers';
import { readInBatches } from './audit/audit-log';
import { findAuditedNames } from './audit/audited-names';
import { findRequests, readAnswers } from './audit/requests';
import type {
  ClusterEvent,
  ClusterObject,
  ClusterObjects,
  EventFilter,
  ObjectName,
} from './cluster';
import { observeComponents } from './component-lines';
import { containerHistories, type ContainerHistory } from './containers/history';
import { findEtcdClusters } from './etcd/clusters';
import type { EtcdCluster } from './etcd/members';
import { byAge, mergeEvents } from './history/events';
import { Catalogue } from './identity/catalogue';
import * as clusters from './identity/clusters';
import { builtInKind, kindKey, NODE } from './identity/kinds';
import { KnownObject, Objects } from './objects';
import { apiEvent, type Observations, type SeenEvent } from './observations';
import { observePrintouts } from './printed';
import { findSuspects, suspectKinds } from './suspects';
import { findTracks, type Track } from './units/tracks';

export type * from './cluster';

/**
 * What existed in a run's clusters and what happened to it. All that it gives knows its cluster.
 * What takes a new search of the raw records, such as a shutdown's late requests or a container's
 * last words, is no part of it: those are functions of these answers, in the same folders.
 */
export interface Cluster extends ClusterObjects {
  /** One for each container that a status, a back-off line or a back-off Event names. */
  containers(pod: ClusterObject): Promise<ContainerHistory[]>;
  /** Those seen starting or stopping. Where none states its shutdown delay, the job's platform decides. */
  apiServers(job: Job): Promise<ApiServer[]>;
  /** The etcd of each cluster in which Cluster API had a control plane Machine to remediate. */
  etcd(): Promise<EtcdCluster[]>;
  /** The whole tracks of the services about which systemd wrote a line that matches. */
  units(filter: Filter): Promise<Track[]>;
}

const models = new WeakMap<Store, Cluster>();

/** One store has one model, however often it is asked for. */
export function openCluster(store: Store): Cluster {
  if (!models.has(store)) models.set(store, createCluster(store));
  return models.get(store)!;
}

function createCluster(store: Store): Cluster {
  const clusterOfFile = (file: string): string => clusters.clusterOfFile(store, file);
  const names = once(() =>
    [...new Set(store.files.map(({ path }) => clusterOfFile(path)))].filter(Boolean),
  );
  const open = once(async () => {
    const [observed, audited] = [await observeText(store), await findAuditedNames(store)];
    const catalogue = new Catalogue(store, observed, clusterOfFile, audited);
    return new Objects(catalogue, cluster);
  });
  const podsByNode = once(async () => groupBy(await cluster.list('Pod'), ({ node }) => node));
  const suspects = new Map<string, Promise<ClusterObject[]>>();
  const cluster: Cluster = {
    get names() {
      return names();
    },
    clusterOfFile,
    containers: (pod) => containerHistories(pod, { store, cluster }),
    apiServers: (job) => findApiServers({ store, cluster, job }),
    etcd: () => findEtcdClusters({ store, cluster }),
    units: (filter) => findTracks(store, filter),
    kinds: async () => [...new Set((await open()).catalogue.kinds().values())].sort(),

    everyName: once(async () => {
      const { catalogue } = await open();
      const names: ObjectName[] = [];
      for (const key of catalogue.indexedKinds()) {
        const kind = builtInKind(key)?.kind ?? catalogue.kinds().get(key)!;
        const group = key.split('.').slice(1).join('.');
        for (const { cluster, namespace, name } of (await catalogue.index(key)).all()) {
          names.push({ kind, namespace, name, cluster, ...(group && { group }) });
        }
      }
      return names;
    }),

    async list(kind, namespace) {
      const objects = await open();
      const index = await objects.catalogue.index(kindKey(kind));
      return objects.bearingAny(namespace === undefined ? index.all() : index.within(namespace));
    },

    async find(subject, at = null) {
      if (subject instanceof KnownObject) return subject;
      const objects = await open();
      const mentions = await objects.catalogue.lookUp(subject, subject.cluster ?? '');
      return mentions ? objects.shown(mentions, { ...subject, time: at }) : null;
    },

    hasNameStarting: async (prefix) => (await open()).catalogue.hasNameStarting(prefix),

    async bearers(kind, name) {
      const objects = await open();
      const index = await objects.catalogue.index(kindKey(kind));
      const own = index.key === NODE ? objects.catalogue.nodeNames().canonical(name) : name;
      return objects.bearingAny(index.named(own));
    },

    podsOn: async ({ name, cluster: home }) =>
      ((await podsByNode()).get(name) ?? []).filter(
        (pod) => !pod.cluster || !home || pod.cluster === home,
      ),

    async named(name) {
      const objects = await open();
      const found: ClusterObject[] = [];
      for (const key of objects.catalogue.indexedKinds()) {
        const index = await objects.catalogue.index(key);
        found.push(...(await objects.bearingAny(index.named(name))));
      }
      return found;
    },

    async suspects(kind) {
      const objects = await open();
      const found: ClusterObject[][] = [];
      for (const key of kind ? [kindKey(kind)] : await suspectKinds(objects.catalogue)) {
        found.push(await entryFor(suspects, key, () => findSuspects(objects, key)));
      }
      return found.flat();
    },

    events: async (filter) => findEvents(await open(), filter),
    requests: async (filter) => findRequests((await open()).catalogue, filter),
    answers: async (requests) => readAnswers((await open()).catalogue, requests),
    nodeNames: async (name) => (await open()).catalogue.nodeNames().all(name),
  };
  return cluster;
}

async function observeText(store: Store): Promise<Observations> {
  const observed: Observations = { bodies: [], events: [], placements: [] };
  await observePrintouts(store, observed);
  await observeComponents(store, observed);
  return observed;
}

async function findEvents(objects: Objects, filter: EventFilter): Promise<ClusterEvent[]> {
  const { catalogue } = objects;
  const { reasons, kind, warning } = filter;
  const isOfKind = (spelling: string, group?: string): boolean =>
    kind === undefined || kindKey(spelling || 'Pod', group) === kindKey(kind);
  const byObject = new Map<ClusterObject, SeenEvent[]>();
  const add = async (event: SeenEvent | null): Promise<void> => {
    if (!event || !isOfKind(event.about.kind, event.about.group)) return;
    if (reasons?.includes(event.reason) === false || event.warning === !(warning ?? event.warning))
      return;
    const object = await objects.referred(
      event.about,
      catalogue.clusterOfFile(event.file),
      event.last,
    );
    entryFor(byObject, object, () => []).push(event);
  };
  const level = warning === undefined ? undefined : warning ? 'warning' : 'info';
  const ids = await catalogue.store.selectInFileOrder({
    source: 'event',
    reason: reasons,
    kind: (value) => isOfKind(value),
    level,
  });
  for await (const records of readInBatches(catalogue.store, ids)) {
    for (const record of records) await add(apiEvent(toKubeEvent(record), record));
  }
  for (const event of await catalogue.auditedEvents.all()) await add(event);
  for (const event of catalogue.observed.events) await add(event);
  return [...byObject].flatMap(([object, seen]) => mergeEvents(object, seen)).sort(byAge);
}
