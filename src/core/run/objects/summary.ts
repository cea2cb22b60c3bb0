import type { ClusterObject } from '../../cluster';
import { columnsFor, looksUnwell } from '../../cluster/columns';
import { stateAt } from '../../cluster/overview';
import type { ObjectReply, ObjectSummary } from '../../model/objects';
import type { Instant } from '../../model/records';
import { type AnalysedRun, findingsByObject } from './context';

export async function summarise(
  object: ClusterObject,
  at: Instant | null,
  run: AnalysedRun,
): Promise<ObjectSummary> {
  const { kind, namespace, name, uid = null, cluster } = object;
  const state = await stateAt(object, at);
  const body = state?.body;
  const life = await object.life();
  return {
    ...{ kind, namespace, name, uid, cluster, ...life },
    unwell: (at !== null || life.deleted === null) && !!state && looksUnwell(kind, state),
    columns: body
      ? columnsFor(kind, body)
      : object.node && at === null
        ? { NODE: object.node }
        : {},
    findings: ((await findingsByObject(run)).get(object) ?? []).map(({ id }) => id),
  };
}

export function findingsNamedBy(
  objects: ObjectSummary[],
  { findings }: AnalysedRun,
): ObjectReply['findings'] {
  const named = new Set(objects.flatMap((object) => object.findings));
  return findings
    .filter(({ id }) => named.has(id))
    .map(({ id, severity, title, range }) => ({ id, severity, title, time: range?.from ?? null }));
}
