import { stringAt } from '../model/collections';
import { hasRestarted, isUnwell } from '../model/health';
import { Flag, type RecordId } from '../model/records';
import type { Store } from '../store/store';
import { readInBatches, WITH_BODY, writesOfKind } from './audit/audit-log';
import type { ClusterObject } from './cluster';
import type { Catalogue } from './identity/catalogue';
import { kindKey, NAMESPACE, NODE, POD } from './identity/kinds';
import type { Objects } from './objects';
import type { Reference } from './observations';

/** In an audited body, these show trouble that may have passed before its last write. */
const PASSING_TROUBLE =
  /"reason":"(?:\w*BackOff|Err\w+|\w*Error|Unschedulable|OOMKilled|Evicted)"|"type":"DisruptionTarget"/;

export async function suspectKinds(catalogue: Catalogue): Promise<Set<string>> {
  const audited = await catalogue.auditedEvents.all();
  return new Set([
    ...catalogue.kinds().keys(),
    ...audited.map(({ about }) => kindKey(about.kind, about.group)),
  ]);
}

export async function findSuspects(objects: Objects, key: string): Promise<ClusterObject[]> {
  const { catalogue } = objects;
  const { store, observed } = catalogue;
  const suspects = new Set<ClusterObject>();
  const add = async (about: Reference, file: string, time: number | null): Promise<void> =>
    void suspects.add(await objects.referred(about, catalogue.clusterOfFile(file), time));
  const isOfKind = ({ kind, group }: Reference): boolean => kindKey(kind, group) === key;

  for (const { file, data } of catalogue.dumps().get(key) ?? []) {
    if (data.suspect) await add({ ...data, namespace: data.namespace ?? null }, file, null);
  }
  for (const { about, file, time, body } of observed.bodies) {
    if (isOfKind(about) && (isUnwell(body) || hasRestarted(body))) await add(about, file, time);
  }
  for (const event of [...observed.events, ...(await catalogue.auditedEvents.all())]) {
    if (event.warning && isOfKind(event.about)) await add(event.about, event.file, event.last);
  }
  const kind = (value: string): boolean => kindKey(value || 'Pod') === key;
  for (const id of await store.selectInFileOrder({ source: 'event', level: 'warning', kind })) {
    const { kind = 'Pod', namespace = null, name, file, time } = store.row(id);
    if (name) await add({ kind, namespace, name }, file, time);
  }
  for (const id of await unwellWrites(catalogue, key)) {
    const { resource = '', namespace = null, name = '', file, time } = store.row(id);
    await add(
      { kind: resource, namespace, name: name || catalogue.generatedNames.get(id) },
      file,
      time,
    );
  }
  return [...suspects];
}

/** The audited writes that show an object unwell. A healthy object's start and end are not such. */
async function unwellWrites(catalogue: Catalogue, key: string): Promise<RecordId[]> {
  const { store } = catalogue;
  const writes = writesOfKind(key);
  const unwell = key === POD ? await unwellWithoutBodies(store) : [];
  if (key !== NODE && !catalogue.audited.withStatus.has(key)) return unwell;
  const statuses = { ...writes, level: WITH_BODY, ...(key !== NODE && { subresource: 'status' }) };
  // The index shows which pods' bodies may hold trouble.
  const anyFlag = key === POD ? Flag.troubleInBody : undefined;
  const withBodies = await store.selectInFileOrder({ ...statuses, anyFlag });
  const lastWrites = new Map<string, { id: RecordId; time: number; isBad: boolean }>();
  for await (const records of readInBatches(store, withBodies)) {
    for (const { id, file, namespace, name, time, fields, text } of records) {
      const body = fields.responseObject ?? fields.requestObject;
      const isEnding = stringAt(body, 'metadata', 'deletionTimestamp') !== undefined;
      const place = `${catalogue.clusterOfFile(file)}/${namespace}/${name}`;
      const hasTrouble =
        key === NODE ? isUnwell(body) : key === POD && !isEnding && PASSING_TROUBLE.test(text);
      if (hasTrouble || hasRestarted(body)) unwell.push(id);
      else if ((!isEnding || key === NAMESPACE) && time! >= (lastWrites.get(place)?.time ?? 0)) {
        lastWrites.set(place, { id, time: time!, isBad: isUnwell(body) });
      }
    }
  }
  const isAnyBad = [...lastWrites.values()].some(({ isBad }) => isBad);
  for (const id of isAnyBad && anyFlag ? await store.selectInFileOrder(statuses) : []) {
    const { file, namespace, name, time, flags } = store.row(id);
    if (flags & anyFlag!) continue;
    const place = `${catalogue.clusterOfFile(file)}/${namespace}/${name}`;
    if (time! >= (lastWrites.get(place)?.time ?? Infinity)) lastWrites.delete(place);
  }
  return [...unwell, ...[...lastWrites.values()].flatMap(({ id, isBad }) => (isBad ? id : []))];
}

/** A scheduler writes a pod's status only to say that it found no node. */
async function unwellWithoutBodies(store: Store): Promise<RecordId[]> {
  const pods = writesOfKind(POD);
  const unplaced = { ...pods, subresource: 'status', user: 'system:kube-scheduler' };
  return [
    ...(await store.selectInFileOrder({ ...pods, subresource: 'eviction' })),
    ...(await store.selectInFileOrder(unplaced)),
  ].sort((a, b) => a - b);
}
