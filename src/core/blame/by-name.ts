import type { Cluster } from '../cluster';
import { groupBy } from '../model/collections';
import { describeSubject, type Subject } from '../model/subjects';
import { isSameSubject } from '../model/subjects';
import { escapeRegExp } from '../model/text';
import { isDistinctive } from '../tests/words';
import { derivedNameLinks } from './by-derived-name';
import { WORKLOAD_KINDS } from './kinds';
import type { Link } from './link';
import type { Scope } from './scope';
import type { Face, Suspect } from './suspect';
import { heldWhenFailed, isDuring } from './timing';
import type { Victim } from './victim';

/** Joins a test to the faults in what its failure names. */
export class NameLinks {
  private readonly byName: Map<string, { face: Face; suspect: Suspect }[]>;

  constructor(
    private readonly suspects: readonly Suspect[],
    private readonly cluster: Cluster,
    private readonly scope: Scope,
  ) {
    const faces = suspects.flatMap((suspect) => suspect.faces.map((face) => ({ face, suspect })));
    this.byName = groupBy(faces, ({ face }) => spokenName(face.subject));
  }

  async find(victim: Victim): Promise<Link[]> {
    if (!victim.foundUnwell) return [];
    const links: Link[] = [];
    const said = new Set([...victim.objects.map(({ name }) => name), ...victim.words]);
    for (const word of said) {
      for (const { face, suspect } of this.byName.get(word) ?? []) {
        if (!this.isNamed(face.subject, suspect, victim)) continue;
        if (!(await this.scope.means(victim, face, suspect))) continue;
        const through = face.through
          ? `, which ${face.through.kind === 'Unit' ? 'runs' : 'owns'} ${describeSubject(face.through)}`
          : '';
        links.push(...link(suspect, victim, `${describeSubject(face.subject)}${through}`));
      }
    }
    links.push(...(await this.behindServices(victim)));
    return links.length > 0
      ? links
      : derivedNameLinks(victim, this.suspects, this.cluster, this.scope);
  }

  private isNamed(subject: Subject, suspect: Suspect, victim: Victim): boolean {
    const stated = victim.objects.filter(({ name }) => name === subject.name);
    if (stated.length > 0) return stated.some(({ kind }) => kindsAgree(kind, subject.kind));
    if (subject.kind === 'Unit') return true;
    // Failures mention the node of a pod, and their namespace, in passing.
    if (subject.kind === 'Node')
      return (
        !victim.objects.length &&
        (/\bnodes?\b/i.test(victim.statement) || (victim.waited && isDistinctive(subject.name)))
      );
    if (subject.kind === 'Namespace') return false;
    // `the web deployment`, and `operators not settled: ingress`.
    const kindAfter = new RegExp(`\\b${escapeRegExp(subject.name)} ${subject.kind}\\b`, 'i');
    if (kindAfter.test(victim.statement)) return true;
    if (subject.kind === 'ClusterOperator')
      return /operators?\b/i.test(victim.statement) && !victim.objects.length;
    // A plain word such as `web` may be no name at all, unless the test made the thing.
    return (
      isDistinctive(subject.name) ||
      this.scope.madeBy(suspect, victim) ||
      (isDuring(suspect.born, victim.test) && !/^(?:test|pod|job|default)s?$/.test(subject.name))
    );
  }

  private async behindServices(victim: Victim): Promise<Link[]> {
    const links: Link[] = [];
    const hosts = victim.statement.matchAll(
      /\b([a-z][a-z\d-]{0,62})\.([a-z][a-z\d-]{0,62})\.svc\b/g,
    );
    const named = [
      ...victim.objects.filter(({ kind }) => kind === 'Service' || kind === 'Endpoints'),
      ...Array.from(hosts, ([, name, namespace]) => ({ name: name!, namespace: namespace! })),
    ];
    for (const { name, namespace } of named) {
      const services = (await this.cluster.named(name)).filter(
        (each) => each.kind === 'Service' && (!namespace || each.namespace === namespace),
      );
      if (services.length !== 1) continue;
      for (const { target } of await services[0]!.needs()) {
        for (const { face, suspect } of this.byName.get(target.name) ?? []) {
          if (!isSameSubject(face.subject, target)) continue;
          if (!namespace && this.scope.belongsToAnother(suspect, victim)) continue;
          const what = `${describeSubject(services[0]!)}, which selects ${describeSubject(target)}`;
          links.push(...link(suspect, victim, what));
        }
      }
    }
    return links;
  }
}

function link(suspect: Suspect, { test }: Victim, named: string): Link[] {
  const held = heldWhenFailed(suspect.fault, test);
  if (held === false) return [];
  const grounds = held
    ? `The failure names ${named}, and the fault held when the ${test.kind} failed.`
    : `The failure names ${named}. The run does not say whether the fault held just then.`;
  return [{ suspect, confidence: held ? 'high' : 'medium', basis: 'name', grounds }];
}

function spokenName({ kind, name }: Subject): string {
  return kind === 'Unit' ? name.replace(/\.service$/, '') : name;
}

function kindsAgree(stated: string | null, actual: string): boolean {
  if (stated === null || stated.toLowerCase() === actual.toLowerCase()) return true;
  return WORKLOAD_KINDS.has(stated) && (WORKLOAD_KINDS.has(actual) || actual === 'Unit');
}
