import type { ObjectDigest } from '../../formats/documents';
import { entryFor, groupBy } from '../../model/collections';
import type { RunDocument } from '../../model/files';
import type { RecordId } from '../../model/records';
import type { Placement, SeenBody, SeenEvent } from '../observations';

/** Every place that names one kind, namespace and name. Several objects may have borne it. */
export interface Mentions {
  key: string;
  cluster: string;
  namespace: string | null;
  name: string;
  dumps?: RunDocument<ObjectDigest>[];
  bodies?: SeenBody[];
  events?: SeenEvent[];
  placements?: Placement[];
  eventIds?: RecordId[];
  writeIds?: RecordId[];
}

const LISTS = ['dumps', 'bodies', 'events', 'placements', 'eventIds', 'writeIds'] as const;

const FEW_NAMESAKES = 16;

/** The names of one kind. */
export class NameIndex {
  /** `deletecollection` requests, by cluster and namespace. */
  readonly sweeps = new Map<string, RecordId[]>();
  /** Creates whose generated name was not logged, likewise. */
  readonly namelessCreates = new Map<string, RecordId[]>();
  private readonly byName = new Map<string, Mentions[]>();
  /** The later bearers of a name that every namespace has, such as `default`. */
  private readonly namesakes = new Map<string, Mentions>();
  private byNamespace: Map<string | null, Mentions[]> | undefined;

  constructor(readonly key: string) {}

  note(cluster: string, namespace: string | null, name: string): Mentions {
    const named = entryFor(this.byName, name, () => []);
    let mentions = this.findExact(named, cluster, namespace);
    if (!mentions) {
      named.push((mentions = { key: this.key, cluster, namespace, name }));
      if (named.length > FEW_NAMESAKES)
        this.namesakes.set(`${cluster}/${namespace}/${name}`, mentions);
      this.byNamespace = undefined;
    }
    return mentions;
  }

  all(): Mentions[] {
    return [...this.byName.values()].flat();
  }

  within(namespace: string): readonly Mentions[] {
    this.byNamespace ??= groupBy(this.all(), (mentions) => mentions.namespace);
    return this.byNamespace.get(namespace) ?? [];
  }

  named(name: string): readonly Mentions[] {
    return this.byName.get(name) ?? [];
  }

  /** An empty cluster or namespace fits any, if that leaves one answer. */
  find(cluster: string, namespace: string | null, name: string): Mentions | undefined {
    const named = this.named(name);
    const exact = this.findExact(named, cluster, namespace);
    if (exact) return exact;
    const fitting = named.filter(
      (m) =>
        (!namespace || !m.namespace || m.namespace === namespace) &&
        (!cluster || !m.cluster || m.cluster === cluster),
    );
    return fitting.length === 1 ? fitting[0] : undefined;
  }

  /** Gives what was said with no namespace or cluster to the one name that it can be about. */
  settle(): void {
    for (const named of this.byName.values()) {
      if (named.length < 2) continue;
      for (const isVague of [(m: Mentions) => !m.namespace, (m: Mentions) => !m.cluster]) {
        if (named.every(isVague)) continue;
        for (const vague of named.filter(isVague)) {
          const fitting = named.filter((m) => !isVague(m) && narrows(m, vague));
          if (fitting.length !== 1) continue;
          for (const list of LISTS) {
            if (vague[list])
              fitting[0]![list] = [...(fitting[0]![list] ?? []), ...vague[list]] as [];
          }
          named.splice(named.indexOf(vague), 1);
          this.namesakes.delete(`${vague.cluster}/${vague.namespace}/${vague.name}`);
        }
      }
    }
  }

  private findExact(
    named: readonly Mentions[],
    cluster: string,
    namespace: string | null,
  ): Mentions | undefined {
    for (let at = 0; at < Math.min(named.length, FEW_NAMESAKES); at++) {
      if (named[at]!.namespace === namespace && named[at]!.cluster === cluster) return named[at];
    }
    return named[0] && this.namesakes.get(`${cluster}/${namespace}/${named[0].name}`);
  }
}

function narrows(exact: Mentions, vague: Mentions): boolean {
  return (
    (!vague.namespace || vague.namespace === exact.namespace) &&
    (!vague.cluster || vague.cluster === exact.cluster)
  );
}
