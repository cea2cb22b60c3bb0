import { toKubeEvent, intervalDocuments } from '../../formats/documents';
import { groupBy, uniqueBy } from '../../model/collections';
import type { FullRecord, Instant, Position } from '../../model/records';
import { agree } from '../../model/subjects';
import { parseInstant } from '../../model/time';
import type { Store } from '../../store/store';
import { clusterOfFile } from '../identity/clusters';
import {
  KUBE_APISERVER,
  KUBE_NAMESPACE,
  sameServer,
  type ServerId,
  serverNamedBy,
} from './identity';

/** An Event that an API server sent about itself, or origin's copy of it among its intervals. */
export interface ServerEvent extends Position {
  server: ServerId;
  reason: string;
  message: string;
  time: Instant;
  from: 'event' | 'interval';
  /** As written, since origin's monitors read these and nothing else. */
  written: { namespace?: string; pod?: string; node?: string; lastTimestamp?: Instant | null };
  uid?: string;
  /** The uid of the Event that began its shutdown, where the build records one. */
  related?: string;
}

/** How far apart two sources may date one moment. */
export const SAME_MOMENT_MS = 2000;

/** Each Event with one of `reasons` once, in time order. */
export async function serverEvents(
  store: Store,
  reasons: readonly string[],
): Promise<ServerEvent[]> {
  const namesakes = groupBy(await store.find({ source: 'event', reason: reasons }), (record) => {
    const { metadata, involvedObject, reason } = toKubeEvent(record);
    return `${metadata.namespace}/${metadata.name}/${involvedObject.name}/${reason}/${record.time}`;
  });
  const events = [...namesakes.values()].flatMap((records) => {
    const all = records.flatMap((record) => fromRecord(store, record) ?? []);
    // A copy that lies in no cluster's folder is one of those that do.
    const placed = all.filter(({ server }) => server.cluster);
    return uniqueBy(placed.length > 0 ? placed : all, ({ server }) => server.cluster);
  });
  for (const { data, file, line } of store.documents(intervalDocuments)) {
    const { reason, message, from: time, locator: written } = data;
    const server = reasons.includes(reason)
      ? sender(clusterOfFile(store, file), reason, written)
      : null;
    if (!server) continue;
    const copy = { server, reason, message, time, from: 'interval', written, file, line } as const;
    if (!events.some((known) => isCopy(known, copy))) events.push(copy);
  }
  return events.sort((a, b) => a.time - b.time);
}

/** origin's monitors list the Events of one namespace. */
export function isMonitored({ written }: ServerEvent): boolean {
  return (written.namespace ?? KUBE_NAMESPACE) === KUBE_NAMESPACE;
}

function isCopy(a: ServerEvent, b: ServerEvent): boolean {
  if (a.reason !== b.reason || Math.abs(a.time - b.time) > SAME_MOMENT_MS) return false;
  if (!agree(a.server.cluster, b.server.cluster)) return false;
  return sameServer(a.server, b.server) || a.written.pod === b.written.pod || !b.written.pod;
}

function fromRecord(store: Store, record: FullRecord): ServerEvent | null {
  const { reason = '', message, time, file, line } = record;
  const { involvedObject, metadata, source, related, lastTimestamp } = toKubeEvent(record);
  const written = {
    namespace: metadata.namespace ?? involvedObject.namespace,
    pod: (involvedObject.kind ?? 'Pod') === 'Pod' ? involvedObject.name : undefined,
    node: source.host,
    lastTimestamp: parseInstant(lastTimestamp),
  };
  const server = sender(clusterOfFile(store, file), reason, written);
  if (!server || time === null) return null;
  const links = { uid: metadata.uid, related: related?.uid };
  return { server, reason, message, time, from: 'event', written, file, line, ...links };
}

function sender(cluster: string, reason: string, written: ServerEvent['written']): ServerId | null {
  // The monitor judges this Event whichever pod of the namespace it names.
  const isJudged = reason === 'LateConnections' && written.namespace === KUBE_NAMESPACE;
  const onHost = { cluster, program: KUBE_APISERVER, node: written.node ?? null, pod: null };
  return serverNamedBy(cluster, written) ?? (isJudged ? onHost : null);
}
