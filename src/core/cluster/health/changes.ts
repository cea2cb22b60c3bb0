import { stringAt } from '../../model/collections';
import type { Instant } from '../../model/records';
import type { Store } from '../../store/store';
import type { ApiRequest, ClusterObjects, ClusterObject, ObjectBody } from '../cluster';
import { findWorkload } from './fields';

/** Writes this close together are one piece of work. */
const BURST_MS = 5000;
/** A pod that comes this soon after an edit is taken to come of it. */
const ROLLOUT_MS = 15_000;

/**
 * The client's write that last made `holds` true before `time`. Where the audit log kept no
 * bodies, `manager` is the field manager under which kubectl makes such a change.
 */
export async function findChange(
  object: ClusterObject,
  holds: (body: ObjectBody) => boolean,
  time: Instant,
  store: Store,
  manager?: string,
): Promise<ApiRequest | null> {
  const writes = (await object.writes()).filter(
    (write) => !write.byController && write.time <= time && write.verb !== 'delete',
  );
  const bodiless: { write: ApiRequest; manager: string | undefined }[] = [];
  let change: ApiRequest | null = null;
  for (const write of writes) {
    const { request, response } = await write.detail();
    const body = withReplicas((response ?? request) as ObjectBody | null | undefined);
    // A patch alone does not show what it leaves as it was, so the last to say so counts.
    const isWhole = !!response || write.verb !== 'patch';
    if (body && holds(body)) change = isWhole ? (change ?? write) : write;
    else if (body) change = isWhole ? null : change;
    else if (write.verb !== 'create')
      bodiless.push({ write, manager: await readManager(write, store) });
  }
  if (change || bodiless.length === 0) return change;
  const declared = bodiless.findLast((each) => manager && each.manager === manager);
  if (declared) return declared.write;
  const open = bodiless.filter(
    (each) =>
      !/^kubectl-(?:label|annotate|taint)$/.test(each.manager ?? '') &&
      !each.write.agent.startsWith('kubeadm'),
  );
  const [first, last] = [open[0]?.write, open.at(-1)?.write];
  return first && last && last.time - first.time <= BURST_MS ? last : null;
}

/** A Scale leaves out a count of zero. */
function withReplicas(body: ObjectBody | null | undefined): ObjectBody | null | undefined {
  return body?.kind === 'Scale'
    ? { ...body, spec: { replicas: 0, ...(body.spec as object) } }
    : body;
}

/** When a workload was last scaled to zero, as its Events tell. */
export async function findScaleToZero(workload: ClusterObject): Promise<Instant | null> {
  return (
    (await workload.events()).findLast(({ message }) => /^Scaled down .* to 0\b/.test(message))
      ?.last ?? null
  );
}

/** A client's last edit, just before the pod was made, of its workload or of the configuration that it uses. */
export async function findEditBefore(
  pod: ClusterObject,
  cluster: ClusterObjects,
  store: Store,
): Promise<ApiRequest | undefined> {
  const { created } = await pod.life();
  if (created === null) return undefined;
  const sources = [await findWorkload(pod)];
  for (const { kind, target } of await pod.needs()) {
    const source = (kind === 'config-map' || kind === 'secret') && (await cluster.find(target));
    if (source) sources.push(source);
  }
  const edits: ApiRequest[] = [];
  for (const write of (await Promise.all(sources.map((source) => source.writes()))).flat()) {
    const { verb, subresource, byController, time } = write;
    const isEdit = (verb === 'patch' || verb === 'update') && !subresource && !byController;
    if (!isEdit || time > created + 1000 || time < created - ROLLOUT_MS) continue;
    // These change nothing that the pod runs with.
    if (!/^kubectl-(?:rollout|label|annotate)$/.test((await readManager(write, store)) ?? ''))
      edits.push(write);
  }
  return edits.sort((a, b) => a.time - b.time).at(-1);
}

async function readManager({ file, line }: ApiRequest, store: Store): Promise<string | undefined> {
  const [record] = await store.readLines(file, line, line);
  return /[?&]fieldManager=([\w.-]+)/.exec(stringAt(record?.fields, 'requestURI') ?? '')?.[1];
}

/** The request with which a client, not a controller, deleted or evicted the object. */
export async function findDeletion(object: ClusterObject): Promise<ApiRequest | undefined> {
  return (await object.writes()).find(
    ({ verb, subresource, byController }) =>
      !byController && (verb.startsWith('delete') || subresource === 'eviction'),
  );
}
