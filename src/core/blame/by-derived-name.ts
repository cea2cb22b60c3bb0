import type { Cluster } from '../cluster';
import { describeSubject, type Subject } from '../model/subjects';
import type { FailedTest } from '../tests/failure/failed-test';
import type { NamedObject } from '../tests/run-test';
import { isDistinctive } from '../tests/words';
import { PLAIN_KINDS } from './kinds';
import { medium, type Link } from './link';
import type { Scope } from './scope';
import type { TracedFault } from './traced-fault';
import { heldWhenFailed, isDuring } from './timing';

/** An operator names what it makes after the resource that it serves. */
export async function derivedNameLinks(
  failed: FailedTest,
  tracedFaults: readonly TracedFault[],
  cluster: Cluster,
  scope: Scope,
): Promise<Link[]> {
  const { test, possibleObjects } = failed;
  const parents = await findParents(failed, cluster);
  return tracedFaults.flatMap((traced) => {
    if (heldWhenFailed(traced.fault, test) === false) return [];
    const isOwn = !scope.belongsToAnother(traced, failed);
    const isNew =
      test.start === null || isDuring(traced.born ?? traced.fault.range?.from ?? null, test);
    const isChild = ({ name, namespace }: Subject, parent: NamedObject): boolean =>
      `-${name}-`.includes(`-${parent.name}-`) &&
      (namespace === parent.namespace ||
        (isOwn && isNew && (isDistinctive(parent.name) || scope.madeBy(traced, failed))));
    for (const child of traced.fault.subjects) {
      const parent =
        parents.find((each) => isChild(child, each)) ??
        possibleObjects.find(
          ({ kind, name }) => isOwn && child.name.startsWith(`${name}-${kind.toLowerCase()}-`),
        );
      if (!parent) continue;
      const named = [parent.kind, parent.name].join(' ').trim();
      return medium(
        traced,
        'derived-name',
        `The failure names ${named}, and ${describeSubject(child)} is named after it.`,
      );
    }
    return [];
  });
}

/** The custom resources that a failure names, and generated names that belong to no plain object. */
async function findParents(
  { objects, words }: FailedTest,
  cluster: Cluster,
): Promise<NamedObject[]> {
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
