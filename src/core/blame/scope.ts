import type { Cluster } from '../cluster';
import { mayBeSameNode } from '../model/node-names';
import type { Instant } from '../model/records';
import type { Subject } from '../model/subjects';
import { escapeRegExp } from '../model/text';
import type { FailedTest } from '../tests/failure/failed-test';
import { areKin, type Footprints } from '../tests/footprint';
import { isDistinctive, ownLines, wordsIn } from '../tests/words';
import type { Link } from './link';
import type { Alias, TracedFault } from './traced-fault';
import { isDuring } from './timing';

/** Cluster API's own kinds, and its providers'. */
const MANAGED_KIND =
  /^(?:Machine(?:Set|Deployment|Pool)?|Cluster|\w+ControlPlane|(?:AWS|Azure|Docker|GCP|Metal3|OpenStack|VSphere)\w*(?:Cluster|Machine))$/;

/** Keeps a test from being joined to a namesake in another namespace, cluster or test. */
export class Scope {
  constructor(
    private readonly cluster: Cluster,
    private readonly footprints: Footprints,
  ) {}

  madeBy({ makers }: TracedFault, { test }: FailedTest): boolean {
    return makers.some((maker) => areKin(maker.test, test));
  }

  /** In another test's own namespace, or on another test's own node. */
  belongsToAnother(traced: TracedFault, failed: FailedTest): boolean {
    const isPrivate = traced.makers.some(({ by }) => by === 'namespace' || by === 'folder');
    return isPrivate && failed.test.kind === 'test' && !this.madeBy(traced, failed);
  }

  worksIn(failed: FailedTest, namespace: string | null): boolean {
    if (!namespace) return false;
    const { objects, test } = failed;
    return (
      objects.some((o) => o.namespace === namespace) || this.footprints.worksIn(test, namespace)
    );
  }

  ranAloneAt({ test }: FailedTest, time: Instant): boolean {
    return this.footprints.aloneAt(time) === test;
  }

  /**
   * Every link passes here. A test that names some clusters, or what only one has, has no business in
   * the rest. A namespace that several have does not say which of them the test worked in.
   */
  async isInOtherCluster(
    { traced: { home, fault }, basis }: Link,
    failed: FailedTest,
  ): Promise<boolean> {
    const [subject] = fault.subjects;
    // What describes a workload cluster lives in the one that manages it.
    if (!home || MANAGED_KIND.test(subject?.kind ?? '')) return false;
    const named = this.clustersNamedBy(failed);
    const own = named.length > 0 ? named : await this.clustersHolding(failed);
    if (named.length > 0 || own.length === 1) return !own.includes(home);
    // Each cluster has its own controllers.
    if (basis === 'controller') return true;
    if (!subject?.namespace || (basis !== 'footprint' && basis !== 'namespace')) return false;
    const { namespace } = subject;
    const users = [
      ...(await this.cluster.bearers('Namespace', namespace)),
      ...(await this.cluster.list('Pod', namespace)),
    ];
    return users.some(({ cluster }) => cluster && cluster !== home);
  }

  /** The failure speaks of a namesake of the fault's subject, or of other nodes than its own. */
  async meansAnother({ fault }: TracedFault, { objects, words }: FailedTest): Promise<boolean> {
    const isOfNamesake = fault.subjects.some(({ name, namespace }) => {
      const places = objects.flatMap((each) => (each.name === name && each.namespace) || []);
      return namespace && places.length > 0 && !places.includes(namespace);
    });
    const own = [...fault.subjects, ...(fault.affects ?? [])].flatMap(
      ({ kind, name, node }) => (kind === 'Node' ? name : kind === 'Unit' && node) || [],
    );
    if (isOfNamesake || own.length === 0) return isOfNamesake;
    const nodes = new Set(objects.filter(({ kind }) => kind === 'Node').map(({ name }) => name));
    for (const word of [...words].filter((each) => /\d/.test(each))) {
      const node = await this.cluster.find({ kind: 'Node', namespace: null, name: word });
      if (node) nodes.add(node.name);
    }
    return (
      nodes.size > 0 && ![...nodes].some((node) => own.some((each) => mayBeSameNode(node, each)))
    );
  }

  /** Whether the failure, in saying this name, means this bearer of it. */
  async means(failed: FailedTest, { subject }: Alias, traced: TracedFault): Promise<boolean> {
    const stated = failed.objects.find(({ name }) => name === subject.name)?.namespace;
    if (stated && subject.namespace && stated !== subject.namespace) return false;
    if (!stated && this.belongsToAnother(traced, failed)) return false;

    const namedClusters = this.clustersNamedBy(failed);
    const twins = (await this.cluster.named(subject.name)).filter(
      (other) =>
        other.kind === subject.kind &&
        (isElsewhere(other, subject, 'cluster')
          ? namedClusters.length === 0 || namedClusters.includes(other.cluster)
          : !stated && isElsewhere(other, subject, 'namespace')),
    );
    if (twins.some((twin) => isElsewhere(twin, subject, 'cluster'))) return false;
    if (stated || this.madeBy(traced, failed) || this.worksIn(failed, subject.namespace))
      return true;
    for (const twin of twins) {
      if (this.worksIn(failed, twin.namespace)) return false;
      const maker = await this.footprints.maker(twin);
      if (maker && !areKin(maker.test, failed.test)) continue;
      const { created } = await twin.life();
      const isRival = maker || created === null || isDuring(created, failed.test);
      if (isRival || !isDuring(traced.born, failed.test)) return false;
    }
    return true;
  }

  private async clustersHolding({ objects }: FailedTest): Promise<string[]> {
    const homes = new Set<string>();
    for (const { kind, namespace, name } of objects) {
      for (const object of await this.cluster.named(name)) {
        if (object.kind === kind && (namespace ?? object.namespace) === object.namespace)
          homes.add(object.cluster);
      }
    }
    return homes.has('') ? [] : [...homes];
  }

  private clustersNamedBy({ test, words }: FailedTest): string[] {
    const { names } = this.cluster;
    if (names.length < 2) return [];
    // Output holds many plain words, such as `kind`, that are no cluster's name there.
    const isInOutput = (name: string): boolean => {
      const asCluster = new RegExp(
        `\\b(?:cluster|context|in|on)\\W{1,3}${escapeRegExp(name)}\\b|\\b${escapeRegExp(name)}\\W{1,2}cluster`,
        'i',
      );
      return (
        this.footprints.words(test).has(name) &&
        (isDistinctive(name) || ownLines(test).some((line) => asCluster.test(line)))
      );
    };
    for (const says of [
      (name: string) => words.has(name),
      (name: string) => wordsIn(test.name).has(name),
      isInOutput,
      (name: string) => wordsIn(test.file).has(name),
    ]) {
      const named = names.filter(says);
      if (named.length > 0) return named;
    }
    return [];
  }
}

function isElsewhere(a: Subject, b: Subject, field: 'cluster' | 'namespace'): boolean {
  return !!a[field] && !!b[field] && a[field] !== b[field];
}
