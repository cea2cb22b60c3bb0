import { type Cluster, type ClusterObject, openCluster } from '../../cluster';
import { oncePerRun, type OpenRun } from '../../cluster/once';
import { findOverviews } from '../../cluster/overview';
import { entryFor } from '../../model/collections';
import type { Finding } from '../../model/findings';
import type { ObjectAddress } from '../../model/subjects';
import type { Store } from '../../store/store';
import type { Analysis } from '../analysis';

/** What every answer about objects starts from. */
export interface AnalysedRun extends Pick<Analysis, 'job' | 'findings' | 'tests'> {
  store: Store;
  cluster: Cluster;
}

export async function analysedRun(asked: {
  store: Store;
  analysis(signal?: AbortSignal): Promise<Analysis>;
  signal?: AbortSignal;
}): Promise<AnalysedRun> {
  const { job, findings, tests } = await asked.analysis(asked.signal);
  return { store: asked.store, cluster: openCluster(asked.store), job, findings, tests };
}

export async function toAddress(object: ClusterObject): Promise<ObjectAddress> {
  const { kind, namespace, name, cluster, group, uid } = object;
  return {
    ...{ kind, namespace, name },
    ...(cluster && { cluster }),
    ...(group && { group }),
    // A bearer whose creation is not on record is the first.
    ...(uid ? { uid } : { time: (await object.life()).created ?? 0 }),
  };
}

export const lastOverviews = oncePerRun(({ cluster }: OpenRun) => findOverviews(cluster));

/** A finding about a pod is also one about its Deployment. */
export const findingsByObject = oncePerRun(async ({ cluster, findings }: AnalysedRun) => {
  const byObject = new Map<ClusterObject, Finding[]>();
  for (const finding of findings) {
    const objects = new Set<ClusterObject>();
    for (const subject of finding.subjects) {
      const object = await cluster.find(subject, finding.range?.from);
      if (!object) continue;
      objects.add(object);
      for (const owner of await object.owners()) if (owner.kind !== 'Node') objects.add(owner);
    }
    for (const object of objects) entryFor(byObject, object, () => []).push(finding);
  }
  return byObject;
});
