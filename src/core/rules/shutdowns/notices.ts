import { groupBy } from '../../model/collections';
import type { Evidence } from '../../model/findings';
import type { FullRecord, Instant } from '../../model/records';
import { shorten } from '../../model/text';
import { parseInstant } from '../../model/time';
import { eventOf, type Interval, intervalDocuments } from '../../formats/documents';
import type { RunDocument } from '../../model/files';
import type { Store } from '../../store/store';
import { type Instance, instanceOfSubject, KUBE_APISERVER, sameInstance } from './servers';

/** An event about an API server, from a list of events or from origin's copy of it. */
export interface Notice {
  reason: string;
  message: string;
  time: Instant;
  instance: Instance;
  /** As written, since the tests read these and nothing else. */
  namespace: string | undefined;
  subject: string | undefined;
  host: string | undefined;
  lastTimestamp: Instant | null;
  /** The uid of the event that began its shutdown, where the build records one. */
  related: string | undefined;
  uid: string | undefined;
  from: 'event' | 'interval';
  file: string;
  line: number;
}

/** Intervals keep whole seconds. */
const COPY_WITHIN_MS = 2000;

/** Each event with one of `reasons` once, in time order. */
export async function readNotices(store: Store, reasons: readonly string[]): Promise<Notice[]> {
  const records = await store.find({ source: 'event', reason: reasons });
  const copies = groupBy(records, (record) => {
    const { metadata, involvedObject, reason } = eventOf(record);
    return `${metadata.namespace}/${metadata.name}/${involvedObject.name}/${reason}/${record.time}`;
  });
  const notices = [...copies.values()].flatMap(([record]) => (record && fromEvent(record)) ?? []);
  for (const document of store.documents(intervalDocuments)) {
    const notice = reasons.includes(document.data.reason) ? fromInterval(document) : null;
    if (notice && !notices.some((known) => isCopy(known, notice))) notices.push(notice);
  }
  return notices.sort((a, b) => a.time - b.time);
}

export function citeNotice({ file, line, time, message }: Notice, label: string): Evidence {
  return { file, line, time, label, excerpt: shorten(message, 300) };
}

function isCopy(a: Notice, b: Notice): boolean {
  if (a.reason !== b.reason || Math.abs(a.time - b.time) > COPY_WITHIN_MS) return false;
  return sameInstance(a.instance, b.instance) || a.subject === b.subject || !b.subject;
}

function fromEvent(record: FullRecord): Notice | null {
  const { involvedObject, metadata, source, related, lastTimestamp } = eventOf(record);
  const namespace = metadata.namespace ?? involvedObject.namespace;
  const pod = (involvedObject.kind ?? 'Pod') === 'Pod' ? involvedObject.name : undefined;
  const instance = instanceOf(record.reason ?? '', namespace, pod, source.host);
  if (!instance || record.time === null) return null;
  return {
    reason: record.reason ?? '',
    message: record.message,
    time: record.time,
    instance,
    namespace,
    subject: involvedObject.name,
    host: source.host,
    lastTimestamp: parseInstant(lastTimestamp),
    related: related?.uid,
    uid: metadata.uid,
    from: 'event',
    file: record.file,
    line: record.line,
  };
}

function fromInterval({ data, file, line }: RunDocument<Interval>): Notice | null {
  const { namespace, pod, node } = data.locator;
  const instance = instanceOf(data.reason, namespace, pod, node);
  if (!instance) return null;
  return {
    reason: data.reason,
    message: data.message,
    time: data.from,
    instance,
    namespace,
    subject: pod,
    host: node,
    lastTimestamp: data.from,
    related: undefined,
    uid: undefined,
    from: 'interval',
    file,
    line,
  };
}

function instanceOf(
  reason: string,
  namespace: string | undefined,
  pod: string | undefined,
  host: string | undefined,
): Instance | null {
  const instance = instanceOfSubject(namespace, pod, host);
  // The test judges this event whichever pod of the namespace it names.
  if (instance || reason !== 'LateConnections' || !namespace?.endsWith(KUBE_APISERVER)) {
    return instance;
  }
  return { server: KUBE_APISERVER, node: host ?? null, pod: null };
}
