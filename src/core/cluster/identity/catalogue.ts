import { type ObjectDigest, objectDocuments } from '../../formats/documents';
import { entryFor, groupBy, listAt, once, stringAt } from '../../model/collections';
import type { RunDocument } from '../../model/files';
import type { RecordId } from '../../model/records';
import type { Segment, Store } from '../../store/store';
import { GeneratedNames, rowTest, rowValue, writesOfKind } from '../audit/audit-log';
import { AuditedEvents } from '../audit/audited-events';
import type { AuditedNames } from '../audit/audited-names';
import type { Observations, Reference } from '../observations';
import { likelyOwners } from './generated-names';
import { builtInKind, guessKind, kindKey, NODE, POD } from './kinds';
import { type Mentions, NameIndex } from './mentions';
import { NodeNames } from './node-names';

/** The kinds whose objects' names tell of an owner of each kind. */
const NAMED_AFTER = new Map([
  [kindKey('ReplicaSet'), 'Pod'],
  [kindKey('Deployment'), 'ReplicaSet'],
  [kindKey('Job'), 'Pod'],
  [kindKey('CronJob'), 'Job'],
]);

/** Which names the run holds, and where. It reads columns and digests, a kind at a time. */
export class Catalogue {
  readonly generatedNames: GeneratedNames;
  readonly auditedEvents: AuditedEvents;
  readonly dumps = once(() =>
    groupBy(this.store.documents(objectDocuments), ({ data }) => kindKey(data.kind, data.group)),
  );
  readonly nodeNames = once(() => this.findNodeNames());
  /** Each kind's spelling, by its key. */
  readonly kinds = once(() => this.findKinds());
  private readonly segments = once(() => this.store.segments());
  private readonly indexes = new Map<string, Promise<NameIndex>>();
  private readonly owners = once(() =>
    groupBy(
      this.store.documents(objectDocuments).filter(({ data }) => data.owner),
      ({ data }) => kindKey(data.owner!.kind),
    ),
  );

  constructor(
    readonly store: Store,
    readonly observed: Observations,
    readonly clusterOfFile: (file: string) => string,
    readonly audited: AuditedNames,
  ) {
    this.generatedNames = new GeneratedNames(store);
    this.auditedEvents = new AuditedEvents(store);
  }

  /** The keys of the kinds on record, and of those that other objects' names may tell of. */
  indexedKinds(): string[] {
    return [...new Set([...this.kinds().keys(), NODE, ...NAMED_AFTER.keys()])];
  }

  /** As in `kind:`. */
  spell(spelling: string): string {
    const key = kindKey(spelling);
    return builtInKind(key)?.kind ?? this.kinds().get(key) ?? guessKind(spelling);
  }

  segmentHolding(id: RecordId): Segment {
    const segments = this.segments();
    let [low, high] = [0, segments.length - 1];
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if (segments[middle]!.firstId <= id) low = middle;
      else high = middle - 1;
    }
    return segments[low]!;
  }

  async hasNameStarting(namePrefix: string): Promise<boolean> {
    const { store, observed } = this;
    const starts = (named?: { name: string }): boolean => !!named?.name.startsWith(namePrefix);
    const lists = [observed.bodies, observed.events, observed.placements];
    if (lists.some((list) => list.some(({ about }) => starts(about)))) return true;
    const dumps = store.documents(objectDocuments);
    if (dumps.some(({ data }) => starts(data) || starts(data.owner))) return true;
    const source = ['event', 'audit'] as const;
    return (await store.selectInFileOrder({ source, namePrefix, limit: 1 })).length > 0;
  }

  index(key: string): Promise<NameIndex> {
    return entryFor(this.indexes, key, () => this.buildIndex(key));
  }

  async lookUp(about: Reference, cluster: string): Promise<Mentions | undefined> {
    const index = await this.index(kindKey(about.kind, about.group));
    return index.find(cluster, ...this.place(index.key, about.namespace, about.name));
  }

  /** For a name that the run holds in a place that is not indexed. */
  async lookUpOrAdd(about: Reference, cluster: string): Promise<Mentions> {
    const index = await this.index(kindKey(about.kind, about.group));
    const place = this.place(index.key, about.namespace, about.name);
    if (!this.kinds().has(index.key)) this.kinds().set(index.key, guessKind(about.kind));
    return index.find(cluster, ...place) ?? index.note(cluster, ...place);
  }

  private place(key: string, namespace: string | null, name: string): [string | null, string] {
    if (key === NODE) return [null, this.nodeNames().canonical(name)];
    // An Event about something with no namespace is itself kept in one.
    const dumped = this.dumps().get(key)?.[0]?.data;
    const hasNamespace = builtInKind(key)?.hasNamespace ?? (!dumped?.uid || !!dumped.namespace);
    return [(hasNamespace && namespace) || null, name];
  }

  private async buildIndex(key: string): Promise<NameIndex> {
    const index = new NameIndex(key);
    const note = (file: string, namespace: string | null | undefined, name: string): Mentions =>
      index.note(this.clusterOfFile(file), ...this.place(key, namespace ?? null, name));
    for (const dump of this.dumps().get(key) ?? []) {
      (note(dump.file, dump.data.namespace, dump.data.name).dumps ??= []).push(dump);
    }
    for (const list of ['bodies', 'events', 'placements'] as const) {
      for (const seen of this.observed[list]) {
        const { kind, group, namespace, name } = seen.about;
        if (kindKey(kind, group) !== key) continue;
        (note(seen.file, namespace, name)[list] ??= []).push(seen as never);
      }
    }
    for (const segment of this.store.segments({ source: 'event' })) {
      const isOwn = (kind: string): boolean => kindKey(kind || 'Pod') === key;
      if (!segment.text('kind').values.some(isOwn)) continue;
      const isOfKind = rowTest(segment, 'kind', isOwn);
      const [nameAt, namespaceAt] = [rowValue(segment, 'name'), rowValue(segment, 'namespace')];
      for (let row = 0; row < segment.count; row++) {
        if (!isOfKind(row) || !nameAt(row)) continue;
        const mentions = note(segment.file, namespaceAt(row), nameAt(row));
        (mentions.eventIds ??= []).push(segment.firstId + row);
      }
    }
    for (const segment of await this.store.selectColumns(writesOfKind(key))) {
      const rows = Array.from({ length: segment.count }, (_, row) => row);
      const [nameAt, namespaceAt] = [rowValue(segment, 'name'), rowValue(segment, 'namespace')];
      const isSweep = rowTest(segment, 'verb', (verb) => verb === 'deletecollection');
      const hasAnswer = rowTest(segment, 'level', (level) => level === 'RequestResponse');
      const unnamed = rows.filter((row) => !nameAt(row) && !isSweep(row) && hasAnswer(row));
      await this.generatedNames.read(unnamed.map((row) => segment.idAt(row)));
      for (const row of rows) {
        const id = segment.idAt(row);
        const name = nameAt(row) || this.generatedNames.get(id);
        if (name) (note(segment.file, namespaceAt(row), name).writeIds ??= []).push(id);
        else {
          const place = `${this.clusterOfFile(segment.file)}/${namespaceAt(row)}`;
          entryFor(isSweep(row) ? index.sweeps : index.namelessCreates, place, () => []).push(id);
        }
      }
    }
    for (const { file, data } of this.owners().get(key) ?? []) {
      note(file, data.namespace, data.owner!.name);
    }
    if (key === NODE) for (const { file, node } of this.podNodes()) note(file, null, node);
    await this.noteOwnersByName(index);
    index.settle();
    return index;
  }

  /** A pod called `web-6d9c8b7f54-x2x8v` shows that there is a ReplicaSet, and so a Deployment. */
  private async noteOwnersByName(index: NameIndex): Promise<void> {
    const kind = NAMED_AFTER.get(index.key);
    if (!kind) return;
    for (const { cluster, namespace, name, dumps } of (await this.index(kindKey(kind))).all()) {
      const owner = dumps ? undefined : likelyOwners(kind, name).find((each) => each.isCertain);
      if (owner && kindKey(owner.kind) === index.key) index.note(cluster, namespace, owner.name);
    }
  }

  private podNodes(): { file: string; node: string }[] {
    const { bodies, placements } = this.observed;
    const pods: RunDocument<ObjectDigest>[] = this.dumps().get(POD) ?? [];
    return [
      ...pods.map(({ file, data }) => ({ file, node: data.node })),
      ...bodies.map(({ file, body }) => ({ file, node: stringAt(body, 'spec', 'nodeName') })),
      ...placements,
    ].flatMap(({ file, node }) => (node ? { file, node } : []));
  }

  private findNodeNames(): NodeNames {
    const names = new NodeNames();
    for (const { data } of this.dumps().get(NODE) ?? []) names.add(data.name, data.addresses, true);
    for (const { about, body } of this.observed.bodies) {
      if (kindKey(about.kind, about.group) !== NODE) continue;
      const addresses = listAt(body, 'status', 'addresses');
      names.add(
        about.name,
        addresses.flatMap((each) => stringAt(each, 'address') ?? []),
        true,
      );
    }
    for (const name of this.audited.nodes) names.add(name, [], true);
    for (const node of new Set(this.podNodes().map((pod) => pod.node))) names.add(node);
    for (const { body } of this.observed.bodies) {
      const [node, address] = [
        stringAt(body, 'spec', 'nodeName'),
        stringAt(body, 'status', 'hostIP'),
      ];
      if (node && address) names.add(node, [address]);
    }
    const writers = this.store.segments({ source: ['log', 'journal', 'audit'] });
    for (const host of new Set(writers.flatMap((segment) => segment.text('node').values))) {
      if (host) names.add(host);
    }
    return names;
  }

  private findKinds(): Map<string, string> {
    const kinds = new Map<string, string>();
    const add = (spelling: string, group?: string): void => {
      const key = kindKey(spelling, group);
      const isBetter = /^[A-Z]/.test(spelling) && !builtInKind(key);
      if (isBetter || !kinds.has(key))
        kinds.set(key, builtInKind(key)?.kind ?? guessKind(spelling));
    };
    for (const [{ data }] of this.dumps().values() as Iterable<[RunDocument<ObjectDigest>]>) {
      add(data.kind, data.group);
    }
    for (const [first] of this.owners().values()) add(first!.data.owner!.kind);
    const { bodies, events, placements } = this.observed;
    for (const { about } of [...bodies, ...events, ...placements]) add(about.kind, about.group);
    for (const segment of this.store.segments({ source: 'event' })) {
      for (const kind of segment.text('kind').values) if (kind) add(kind);
    }
    for (const kind of this.audited.kinds) add(kind);
    kinds.delete(kindKey('Event'));
    return kinds;
  }
}
