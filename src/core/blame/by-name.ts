import type { Cluster } from '../cluster';
import { WORKLOAD_KINDS } from '../cluster/identity/kinds';
import { groupBy } from '../model/collections';
import { describeSubject, type Subject } from '../model/subjects';
import { isSameSubject } from '../model/subjects';
import { escapeRegExp } from '../model/text';
import type { FailedTest } from '../tests/failure/failed-test';
import { isDistinctive } from '../tests/words';
import { derivedNameLinks } from './by-derived-name';
import { PLAIN_KINDS, WORKLOAD_ALIASES } from './kinds';
import { direct, type Link } from './link';
import type { Scope } from './scope';
import type { Alias, TracedFault } from './traced-fault';
import { heldWhenFailed, isDuring } from './timing';

/** Joins a test to the faults in what its failure names. */
export class NameLinks {
  private readonly byName: Map<string, { alias: Alias; traced: TracedFault }[]>;

  constructor(
    private readonly tracedFaults: readonly TracedFault[],
    private readonly cluster: Cluster,
    private readonly scope: Scope,
  ) {
    const aliases = tracedFaults.flatMap((traced) =>
      traced.aliases.map((alias) => ({ alias, traced })),
    );
    this.byName = groupBy(aliases, ({ alias }) => spokenName(alias.subject));
  }

  async find(failed: FailedTest): Promise<Link[]> {
    if (!failed.foundUnwell) return [];
    const links: Link[] = [];
    const said = new Set([...failed.objects.map(({ name }) => name), ...failed.words]);
    for (const word of said) {
      for (const { alias, traced } of this.byName.get(word) ?? []) {
        if (!this.isNamed(alias.subject, traced, failed)) continue;
        if (await this.meansOtherWorkload(alias.subject, failed)) continue;
        if (!(await this.scope.means(failed, alias, traced))) continue;
        const through = alias.through
          ? `, which ${alias.through.kind === 'Unit' ? 'runs' : 'owns'} ${describeSubject(alias.through)}`
          : '';
        links.push(...link(traced, failed, `${describeSubject(alias.subject)}${through}`));
      }
    }
    links.push(...(await this.behindServices(failed)));
    return links.length > 0
      ? links
      : derivedNameLinks(failed, this.tracedFaults, this.cluster, this.scope);
  }

  private isNamed(subject: Subject, traced: TracedFault, failed: FailedTest): boolean {
    const stated = failed.objects.filter(({ name }) => name === subject.name);
    if (stated.length > 0) return stated.some(({ kind }) => kindsAgree(kind, subject.kind));
    if (subject.kind === 'Unit') return true;
    // Failures mention the node of a pod, and their namespace, in passing.
    if (subject.kind === 'Node')
      return (
        !failed.objects.length &&
        (failed.speaksOf.nodes || (failed.waited && isDistinctive(subject.name)))
      );
    if (subject.kind === 'Namespace') return false;
    // `the web deployment`, and `operators not settled: ingress`.
    const kindAfter = new RegExp(`\\b${escapeRegExp(subject.name)} ${subject.kind}\\b`, 'i');
    const kindBefore = new RegExp(
      `\\b${subject.kind} ${escapeRegExp(subject.name)}(?![\\w/-])`,
      'i',
    );
    if (kindAfter.test(failed.statement)) return true;
    if (!PLAIN_KINDS.has(subject.kind) && kindBefore.test(failed.statement)) return true;
    if (subject.kind === 'ClusterOperator')
      return failed.speaksOf.operators && !failed.objects.length;
    // A plain word such as `web` may be no name at all, unless the test made the thing.
    return (
      isDistinctive(subject.name) ||
      this.scope.madeBy(traced, failed) ||
      (isDuring(traced.born, failed.test) && !/^(?:test|pod|job|default)s?$/.test(subject.name))
    );
  }

  /** A loose word for a workload is taken at its word where the run has one of that very kind. */
  private async meansOtherWorkload(subject: Subject, { objects }: FailedTest): Promise<boolean> {
    const stated = objects.filter(({ name }) => name === subject.name).map(({ kind }) => kind);
    if (!WORKLOAD_KINDS.includes(subject.kind) || stated.includes(subject.kind)) return false;
    return (await this.cluster.named(subject.name)).some(
      ({ kind, namespace }) =>
        namespace === subject.namespace && WORKLOAD_KINDS.includes(kind) && stated.includes(kind),
    );
  }

  private async behindServices(failed: FailedTest): Promise<Link[]> {
    const links: Link[] = [];
    const named = failed.objects.filter(({ kind }) => kind === 'Service' || kind === 'Endpoints');
    for (const { name, namespace } of named) {
      const services = (await this.cluster.named(name)).filter(
        (each) => each.kind === 'Service' && (!namespace || each.namespace === namespace),
      );
      if (services.length !== 1) continue;
      for (const { target } of await services[0]!.needs()) {
        for (const { alias, traced } of this.byName.get(target.name) ?? []) {
          if (!isSameSubject(alias.subject, target)) continue;
          if (!namespace && this.scope.belongsToAnother(traced, failed)) continue;
          const what = `${describeSubject(services[0]!)}, which selects ${describeSubject(target)}`;
          links.push(...link(traced, failed, what));
        }
      }
    }
    return links;
  }
}

function link(traced: TracedFault, { test }: FailedTest, named: string): Link[] {
  return direct(traced, 'name', `names ${named}`, test, heldWhenFailed(traced.fault, test));
}

function spokenName({ kind, name }: Subject): string {
  return kind === 'Unit' ? name.replace(/\.service$/, '') : name;
}

function kindsAgree(stated: string | null, actual: string): boolean {
  if (stated === null || stated.toLowerCase() === actual.toLowerCase()) return true;
  return WORKLOAD_ALIASES.has(stated) && (WORKLOAD_ALIASES.has(actual) || actual === 'Unit');
}
