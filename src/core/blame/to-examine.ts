import type { Cluster, ClusterObject } from '../cluster';
import { fullUnitName } from '../systemd';
import type { FailedTest } from '../tests/failure/failed-test';

/** The objects on record, and the possible units, that bear a name which some failure holds. */
export async function subjectsToExamine(
  failures: readonly FailedTest[],
  cluster: Cluster,
): Promise<{ objects: ClusterObject[]; units: string[] }> {
  const names = new Set(
    failures.flatMap(({ objects, words }) => [...objects.map(({ name }) => name), ...words]),
  );
  const objects = new Set<ClusterObject>();
  for (const name of names) for (const object of await cluster.named(name)) objects.add(object);
  return { objects: [...objects], units: [...names].map(fullUnitName) };
}
