import type { Cluster } from '../cluster';
import { describeSubject, type Subject } from '../model/subjects';
import type { NamedObject } from '../tests/run-test';
import { isDistinctive } from '../tests/words';
import { PLAIN_KINDS } from './kinds';
import { medium, type Link } from './link';
import type { Scope } from './scope';
import type { Suspect } from './suspect';
import { heldWhenFailed, isDuring } from './timing';
import type { Victim } from './victim';

/** `Kafka: ledger`, which may be anything until a `ledger-kafka-0` bears it out. */
const KIND_AND_NAME = /\b([A-Z][a-z]\w{1,40}):? "?([a-z][a-z\d-]{1,62})\b/g;

/** An operator names what it makes after the resource that it serves. */
export async function derivedNameLinks(
  victim: Victim,
  suspects: readonly Suspect[],
  cluster: Cluster,
  scope: Scope,
): Promise<Link[]> {
  const { test, statement } = victim;
  const parents = await findParents(victim, cluster);
  const pairs = Array.from(statement.matchAll(KIND_AND_NAME), ([, kind, name]) => ({
    kind: kind!,
    name: name!,
    namespace: null,
  }));
  return suspects.flatMap((suspect) => {
    if (heldWhenFailed(suspect.fault, test) === false) return [];
    const isOwn = !scope.belongsToAnother(suspect, victim);
    const isNew =
      test.start === null || isDuring(suspect.born ?? suspect.fault.range?.from ?? null, test);
    const isChild = ({ name, namespace }: Subject, parent: NamedObject): boolean =>
      `-${name}-`.includes(`-${parent.name}-`) &&
      (namespace === parent.namespace ||
        (isOwn && isNew && (isDistinctive(parent.name) || scope.madeBy(suspect, victim))));
    for (const child of suspect.fault.subjects) {
      const parent =
        parents.find((each) => isChild(child, each)) ??
        pairs.find(
          ({ kind, name }) => isOwn && child.name.startsWith(`${name}-${kind.toLowerCase()}-`),
        );
      if (!parent) continue;
      const named = [parent.kind, parent.name].join(' ').trim();
      return medium(
        suspect,
        'derived-name',
        `The failure names ${named}, and ${describeSubject(child)} is named after it.`,
      );
    }
    return [];
  });
}

/** The custom resources that a failure names, and generated names that belong to no plain object. */
async function findParents({ objects, words }: Victim, cluster: Cluster): Promise<NamedObject[]> {
  const bare = [...(objects.length > 0 ? [] : words)].map((name) => ({
    kind: null,
    namespace: null,
    name,
  }));
  const parents: NamedObject[] = [];
  for (const named of [...objects, ...bare]) {
    const isCustom = named.kind
      ? !PLAIN_KINDS.has(named.kind)
      : /-[a-z]*\d/.test(named.name) &&
        !(await cluster.named(named.name)).some(({ kind }) => PLAIN_KINDS.has(kind));
    if (isCustom) parents.push(named);
  }
  return parents;
}
