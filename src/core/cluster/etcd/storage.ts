import type { FullRecord, Instant, TimeRange } from '../../model/records';
import { agree } from '../../model/subjects';
import { parseGoDuration } from '../../model/time';
import type { Store } from '../../store/store';
import { flagInForce, type ServerFlag } from '../api-servers/flags';
import { LOG_SOURCES, withoutCopies } from '../api-servers/identity';
import { clusterOfFile } from '../identity/clusters';
import { oncePerRun } from '../once';

/** The etcd that holds one resource in one cluster. */
export interface Storage {
  /** Whether another resource is in the same one. */
  holds(resource: string): boolean;
  isLogged: boolean;
  /** The stretches in which, by its own log, it kept requests waiting. */
  delays: (TimeRange & { isSync: boolean; record: FullRecord })[];
  /** Where the API server reaches it, and the line that says so. */
  urls: string[];
  flag: FullRecord | undefined;
  /** The cluster's etcd logs show other ports than those. */
  listensElsewhere: boolean;
}

const SYNC_PHRASES = ['slow fdatasync', 'wal: sync duration of'];
const DELAY_PHRASES = [
  ...SYNC_PHRASES,
  'request took too long',
  'took too long (',
  'ReadIndex response took too',
];
const LISTEN_PHRASES = ['serving client traffic', 'client requests on'];
export const STORAGE_PHRASES = [...DELAY_PHRASES, ...LISTEN_PHRASES];

const TOOK = /(?:took="|retry-timeout="|too long \(|sync duration of )([\w.µμ]+)/;
/** A range over this many objects is slow for its size, not for the state of etcd. */
const LARGE_RANGE = /range_response_count:(?:[5-9]\d\d|\d{4})/;
const LOG_PATH = /^(?!.*(?:operator|guard|backup)).*(?:etcd[^/]*$|\/etcd\/)/;

const readLogs = oncePerRun(async ({ store }: { store: Store }) => {
  const slow = await store.find({ source: LOG_SOURCES, phrases: DELAY_PHRASES });
  const delays = withoutCopies(slow).flatMap((record) => {
    const { message, time: to } = record;
    const seconds = parseGoDuration(TOOK.exec(message)?.[1] ?? '');
    if (seconds === null || to === null || LARGE_RANGE.test(message)) return [];
    const isSync = SYNC_PHRASES.some((phrase) => message.includes(phrase));
    return { isSync, record, from: to - seconds * 1000, to };
  });
  const listening = await store.find({ source: LOG_SOURCES, phrases: LISTEN_PHRASES });
  const files = new Set([
    ...store.files.flatMap(({ source, path }) =>
      source === 'log' && LOG_PATH.test(path) ? path : [],
    ),
    ...[...listening, ...delays.map(({ record }) => record)].map(({ file }) => file),
  ]);
  return { delays, listening, files: [...files] };
});

/** The stretches in which any etcd, by its own log, kept requests waiting. */
export async function findDelays(store: Store): Promise<Storage['delays']> {
  return (await readLogs({ store })).delays;
}

/** Large clusters keep Events in an etcd of their own, as the API servers' `flags` say. */
export async function findStorage(
  store: Store,
  { cluster, resource, time }: { cluster: string; resource: string; time: Instant | undefined },
  flags: readonly ServerFlag[],
): Promise<Storage> {
  const { delays, listening, files } = await readLogs({ store });
  const own = files.filter((file) => agree(clusterOfFile(store, file), cluster));
  const overrides = flagInForce(flags, 'etcd-servers-overrides', time);
  const eventUrls = /\/events#([^,\]]+)/.exec(overrides?.value ?? '')?.[1];
  const isEventLog = (file: string): boolean => file.includes('etcd-events');
  const isSplit = eventUrls !== undefined || own.some(isEventLog);
  const isApart = isSplit && resource === 'events';
  const servesEvents = (file: string): boolean =>
    isEventLog(file) ||
    delays.some(
      ({ record }) => record.file === file && record.message.includes('/registry/events/'),
    );
  const logs = own.filter((file) => (isApart ? servesEvents(file) : !isEventLog(file)));
  const flag = isApart ? overrides : flagInForce(flags, 'etcd-servers', time);
  const urls = (isApart ? eventUrls : flag?.value)?.match(/[a-z]+:\/\/[^,;\s]*[^,;\s\]]/g) ?? [];
  const ports = listening
    .filter(({ file }) => own.includes(file))
    .flatMap(({ message }) => /:\d{2,5}\b/.exec(message)?.[0] ?? []);
  const isUnheard = (url: string): boolean =>
    /:\d+$/.test(url) && !ports.some((port) => url.endsWith(port));
  return {
    holds: (other) => !isSplit || (other === 'events') === isApart,
    isLogged: logs.length > 0,
    delays: delays.filter(({ record }) => logs.includes(record.file)),
    urls,
    flag: flag?.record,
    listensElsewhere: logs.length > 0 && ports.length > 0 && urls.some(isUnheard),
  };
}
