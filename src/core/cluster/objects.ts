import { LRUCache } from 'lru-cache';
import { toKubeEvent, ownerIn } from '../formats/documents';
import { entryFor, stringAt } from '../model/collections';
import type { Instant } from '../model/records';
import type { Subject } from '../model/subjects';
import { requestAt } from './audit/requests';
import type {
  ApiRequest,
  ClusterObjects,
  ClusterEvent,
  ClusterObject,
  Relation,
  Snapshot,
} from './cluster';
import { mergeEvents } from './history/events';
import { type History, readHistory } from './history/history';
import { findRemoval } from './history/life';
import { lastStampIn } from './history/order';
import { type Bearer, bearerShown, findBearers, type Sign } from './identity/bearers';
import type { Catalogue } from './identity/catalogue';
import { isGenerated, likelyOwners } from './identity/generated-names';
import { builtInKind, kindKey, NAMESPACE, POD } from './identity/kinds';
import type { Mentions } from './identity/mentions';
import { findNeeds, nodeNamed } from './needs';
import { apiEvent, earliest, latest, type Reference, type SeenEvent } from './observations';

/** Parsed bodies that are kept, in all. */
const CACHED_BODIES = 10_000;
const CACHED_EVENTS = 100_000;
const MAX_OWNERS = 10;
const NODE_USER = 'system:node:';

/** Makes each object once. */
export class Objects {
  readonly histories = new LRUCache<ClusterObject, History>({
    maxSize: CACHED_BODIES,
    sizeCalculation: ({ snapshots }) => Math.min(snapshots.length + 1, CACHED_BODIES / 2),
  });
  readonly events = new LRUCache<ClusterObject, ClusterEvent[]>({
    maxSize: CACHED_EVENTS,
    sizeCalculation: ({ length }) => Math.min(length + 1, CACHED_EVENTS / 2),
  });
  private readonly made = new Map<Mentions, Promise<KnownObject[]>>();
  private readonly children = new Map<string, Promise<Map<ClusterObject, KnownObject[]>>>();

  constructor(
    readonly catalogue: Catalogue,
    readonly cluster: ClusterObjects,
  ) {}

  /** Oldest first. */
  bearing(mentions: Mentions): Promise<KnownObject[]> {
    return entryFor(this.made, mentions, async () => {
      const bearers = await findBearers(this.catalogue, mentions);
      return bearers.map((bearer) => new KnownObject(this, mentions, bearers, bearer));
    });
  }

  async bearingAny(names: Iterable<Mentions>): Promise<KnownObject[]> {
    const objects: KnownObject[] = [];
    for (const mentions of names) objects.push(...(await this.bearing(mentions)));
    return objects;
  }

  async shown(mentions: Mentions, sign: Sign): Promise<KnownObject> {
    return (await this.bearing(mentions)).find((object) => object.holds(sign))!;
  }

  async referred(about: Reference, cluster: string, time: Instant | null): Promise<KnownObject> {
    return this.shown(await this.catalogue.lookUpOrAdd(about, cluster), { ...about, time });
  }

  /** What each object owns directly among those of a namespace. */
  ownedIn(namespace: string | null): Promise<Map<ClusterObject, KnownObject[]>> {
    return entryFor(this.children, namespace ?? '', async () => {
      const owned = new Map<ClusterObject, KnownObject[]>();
      for (const key of this.catalogue.indexedKinds()) {
        const index = await this.catalogue.index(key);
        const names =
          namespace === null ? index.all().filter(mayHaveGlobalOwner) : index.within(namespace);
        for (const object of await this.bearingAny(names)) {
          const owner = await object.owner();
          if (owner) entryFor(owned, owner, () => []).push(object);
        }
      }
      return owned;
    });
  }
}

function mayHaveGlobalOwner({ namespace, dumps }: Mentions): boolean {
  return namespace === null || (dumps?.some(({ data }) => data.owner) ?? false);
}

/** Its own fields are those of a `Subject`, so it can be spread or turned into JSON as one. */
export class KnownObject implements ClusterObject {
  readonly kind: string;
  readonly namespace: string | null;
  readonly name: string;
  readonly cluster: string;
  readonly group: string;
  readonly uid?: string;
  readonly node?: string;
  readonly #objects: Objects;
  readonly #mentions: Mentions;
  readonly #bearers: Bearer[];
  readonly #bearer: Bearer;
  #owner?: Promise<KnownObject | null>;

  constructor(objects: Objects, mentions: Mentions, bearers: Bearer[], bearer: Bearer) {
    this.#objects = objects;
    this.#mentions = mentions;
    this.#bearers = bearers;
    this.#bearer = bearer;
    const builtIn = builtInKind(mentions.key);
    this.kind = builtIn?.kind ?? objects.catalogue.kinds().get(mentions.key)!;
    this.namespace = mentions.namespace;
    this.name = mentions.name;
    this.cluster = mentions.cluster;
    this.group = bearer.group ?? builtIn?.group ?? '';
    this.uid = bearer.uid;
    if (mentions.key === POD) this.node = this.#indexedNode();
  }

  holds(sign: Sign): boolean {
    return bearerShown(this.#bearers, sign) === this.#bearer;
  }

  async life(): Promise<{ created: Instant | null; deleted: Instant | null }> {
    const placements = this.#own(this.#mentions.placements);
    const next = this.#bearers
      .slice(this.#bearers.indexOf(this.#bearer) + 1)
      .find(({ group = this.group }) => group === this.group);
    const created = this.#bearer.created ?? (await this.#estimateCreation());
    const deleted =
      findRemoval(await this.#history(), placements) ??
      earliest([next?.since, await this.#namespaceRemoval(created)]);
    return { created, deleted };
  }

  async snapshot(at: Instant | null = null): Promise<Snapshot | null> {
    const { snapshots } = await this.#history();
    if (at === null) return snapshots.at(-1) ?? null;
    const later = snapshots.findIndex(({ time }) => time !== null && time > at);
    return (
      (later < 0 ? snapshots : snapshots.slice(0, later)).findLast(
        ({ time, body }) => time !== null || (lastStampIn(body) ?? at) <= at,
      ) ?? null
    );
  }

  async snapshots(): Promise<Snapshot[]> {
    return [...(await this.#history()).snapshots];
  }

  async events(): Promise<ClusterEvent[]> {
    const events = this.#objects.events.get(this) ?? (await this.#readEvents());
    this.#objects.events.set(this, events);
    return [...events];
  }

  async #readEvents(): Promise<ClusterEvent[]> {
    const { catalogue } = this.#objects;
    const { eventIds = [], events = [] } = this.#mentions;
    const seen: SeenEvent[] = [...events];
    for (const record of await catalogue.store.read(eventIds)) {
      const event = apiEvent(toKubeEvent(record), record);
      if (event && kindKey(event.about.kind, event.about.group) === this.#mentions.key)
        seen.push(event);
    }
    for (const event of await catalogue.auditedEvents.about(this.name)) {
      const about = await catalogue.lookUp(event.about, catalogue.clusterOfFile(event.file));
      if (about === this.#mentions) seen.push(event);
    }
    const own = seen.filter(({ about, last }) => this.holds({ ...about, time: last }));
    return mergeEvents(this, own);
  }

  async writes(): Promise<ApiRequest[]> {
    const { writes } = await this.#history();
    return writes.map(({ id }) => requestAt(this.#objects.catalogue, id));
  }

  async owners(): Promise<ClusterObject[]> {
    const owners: KnownObject[] = [];
    let owner = await this.owner();
    for (; owner && owner !== this && owners.length < MAX_OWNERS; owner = await owner.owner()) {
      if (owners.includes(owner)) break;
      owners.push(owner);
    }
    return owners;
  }

  async owned(): Promise<ClusterObject[]> {
    const owned = new Set<ClusterObject>([this]);
    for (const owner of owned) {
      const children = (await this.#objects.ownedIn(owner.namespace)).get(owner);
      for (const child of children ?? []) owned.add(child);
    }
    return [...owned].slice(1);
  }

  needs(): Promise<Relation[]> {
    return findNeeds(this.#objects.cluster, this);
  }

  owner(): Promise<KnownObject | null> {
    return (this.#owner ??= this.#findOwner());
  }

  async #findOwner(): Promise<KnownObject | null> {
    const objects = this.#objects;
    const { namespace, cluster } = this;
    const { since } = this.#bearer;
    const dump = this.#mentions.dumps?.findLast(({ data }) => this.holds({ ...data, time: null }));
    const snapshots = dump ? [] : await this.snapshots();
    const owning = snapshots.findLast(({ body }) => ownerIn(body));
    const reference = dump?.data.owner ?? ownerIn(owning?.body);
    if (reference) return objects.referred({ ...reference, namespace }, cluster, since);
    if (dump?.data.uid || snapshots.some(({ partial }) => !partial)) return null;
    for (const likely of likelyOwners(this.kind, this.name)) {
      const mentions = await objects.catalogue.lookUp({ ...likely, namespace }, cluster);
      if (mentions) return objects.shown(mentions, { time: since });
    }
    return null;
  }

  async #history(): Promise<History> {
    const { histories, catalogue } = this.#objects;
    let history = histories.get(this);
    if (!history) {
      const holds = (sign: Sign): boolean => this.holds(sign);
      history = await readHistory(catalogue, {
        object: this,
        mentions: this.#mentions,
        created: this.#bearer.created,
        holds,
      });
      histories.set(this, history);
    }
    return history;
  }

  #own<Seen extends { about: Reference; time: Instant | null }>(seen: Seen[] = []): Seen[] {
    return seen.filter(({ about, time }) => this.holds({ ...about, time }));
  }

  #indexedNode(): string | undefined {
    const { dumps = [], bodies, placements, events = [] } = this.#mentions;
    const node =
      dumps.findLast(({ data }) => data.node && this.holds({ ...data, time: null }))?.data.node ??
      [
        ...this.#own(bodies).map(({ body }) => stringAt(body, 'spec', 'nodeName')),
        ...this.#own(placements).map((placement) => placement.node),
        ...events.filter(({ about, last }) => this.holds({ ...about, time: last })).map(nodeNamed),
      ].find(Boolean) ??
      this.#writingKubelet();
    return node ? this.#objects.catalogue.nodeNames().canonical(node) : undefined;
  }

  /** Only a pod's own kubelet writes to it as a node. */
  #writingKubelet(): string | undefined {
    for (const id of this.#mentions.writeIds ?? []) {
      const { user, time } = requestAt(this.#objects.catalogue, id);
      if (user.startsWith(NODE_USER) && this.holds({ time })) return user.slice(NODE_USER.length);
    }
    return undefined;
  }

  async #estimateCreation(): Promise<Instant | null> {
    const { catalogue, cluster } = this.#objects;
    const aged = this.#own(this.#mentions.bodies).find(({ age, time }) => age != null && time);
    if (aged) return aged.time! - aged.age!;
    if (this.#mentions.key === NAMESPACE) {
      // Each new namespace is given this account at once.
      const account = {
        kind: 'ServiceAccount',
        namespace: this.name,
        name: 'default',
        cluster: this.cluster,
      };
      const found = await cluster.find(account);
      return found instanceof KnownObject && found.namespace ? found.#bearer.created : null;
    }
    const first = (await this.#history()).writes[0]?.time;
    if (first === undefined || !isGenerated(this.name)) return null;
    const { namelessCreates } = await catalogue.index(this.#mentions.key);
    const creates = namelessCreates.get(`${this.cluster}/${this.namespace ?? ''}`) ?? [];
    return latest(
      creates.map((id) => requestAt(catalogue, id).time).filter((time) => time <= first),
    );
  }

  async #namespaceRemoval(created: Instant | null): Promise<Instant | null> {
    if (this.namespace === null || this.#mentions.key === NAMESPACE) return null;
    const home: Subject = { kind: 'Namespace', namespace: null, name: this.namespace };
    const namespace = await this.#objects.cluster.find({ ...home, cluster: this.cluster }, created);
    return (await namespace?.life())?.deleted ?? null;
  }
}
