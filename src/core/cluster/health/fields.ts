import { listAt, valueAt } from '../../model/collections';
import type { ClusterObject, ObjectBody, Snapshot } from '../cluster';
import { WORKLOAD_KINDS } from '../identity/kinds';

/** Init containers first. */
export function containerStatuses(body: ObjectBody | undefined): unknown[] {
  return ['initContainerStatuses', 'containerStatuses'].flatMap((key) =>
    listAt(body, 'status', key),
  );
}

/** The last body that has this field: a table's row may be newer than the dump that has it. */
export async function lastWith(
  object: ClusterObject,
  ...keys: string[]
): Promise<Snapshot | undefined> {
  return (await object.snapshots()).findLast(({ body }) => valueAt(body, ...keys) !== undefined);
}

/** A pod's spec, from the pod or else from its owner's template. */
export async function findPodSpec(pod: ClusterObject): Promise<unknown> {
  const own = (await pod.snapshots()).filter(({ body }) => valueAt(body, 'spec', 'containers'));
  const whole = own.findLast(({ partial }) => !partial);
  if (whole) return whole.body.spec;
  for (const owner of await pod.owners()) {
    const template = await lastWith(owner, 'spec', 'template', 'spec', 'containers');
    if (template && !template.partial) return valueAt(template.body, 'spec', 'template', 'spec');
  }
  return own.at(-1)?.body.spec;
}

/** The topmost owner that is a workload, or the pod itself. */
export async function findWorkload(object: ClusterObject): Promise<ClusterObject> {
  const owners = await object.owners();
  return owners.findLast(({ kind }) => WORKLOAD_KINDS.includes(kind)) ?? object;
}

export async function findNodeName(pod: ClusterObject): Promise<string | null> {
  return (await pod.needs()).find(({ kind }) => kind === 'node')?.target.name ?? null;
}

/** Whether labels satisfy a plain selector, as a Service's or a node selector. */
export function selects(selector: unknown, labels: unknown): boolean {
  const wanted = Object.entries((selector ?? {}) as object);
  return wanted.every(([key, value]) => valueAt(labels, key) === value);
}
