import { LOG_SOURCES, withoutCopies } from '../../../cluster/api-servers';
import type { FullRecord, TimeRange } from '../../../model/records';
import { parseGoDuration } from '../../../model/time';
import type { Store } from '../../../store/store';

export interface ServerFlag {
  value: string;
  record: FullRecord;
}

/** A stretch in which etcd, by its own log, kept requests waiting. */
export interface EtcdDelay extends TimeRange {
  kind: 'sync' | 'request';
  record: FullRecord;
}

/** What the logs of the API server and etcd say of themselves. */
export interface ControlPlane {
  /** Every start logs its flags again. */
  flags(name: string): ServerFlag[];
  etcdDelays: EtcdDelay[];
  etcdLogs: string[];
  /** Null if no etcd log goes back to its start. */
  etcdPorts: Set<string> | null;
}

const FLAG_PHRASES = ['FLAG: --delete-collection-workers=', 'FLAG: --etcd-servers'];
const SYNC_PHRASES = ['slow fdatasync', 'wal: sync duration of'];
const REQUEST_PHRASES = ['request took too long', 'took too long (', 'ReadIndex response took too'];
const LISTEN_PHRASES = ['serving client traffic', 'client requests on'];
export const CONTROL_PLANE_PHRASES = [
  ...FLAG_PHRASES,
  ...SYNC_PHRASES,
  ...REQUEST_PHRASES,
  ...LISTEN_PHRASES,
];

const TOOK = /(?:took="|retry-timeout="|too long \(|sync duration of )([\w.µμ]+)/;
/** A range over this many objects is slow for its size, not for the state of etcd. */
const LARGE_RANGE = /range_response_count:(?:[5-9]\d\d|\d{4})/;

export async function readControlPlane(store: Store): Promise<ControlPlane> {
  const find = async (phrases: string[]): Promise<FullRecord[]> =>
    withoutCopies(await store.find({ source: LOG_SOURCES, phrases }));
  const flagLines = await store.find({ source: LOG_SOURCES, phrases: FLAG_PHRASES });
  const etcdDelays = [
    ...(await find(SYNC_PHRASES)).flatMap((record) => readDelay(record, 'sync')),
    ...(await find(REQUEST_PHRASES)).flatMap((record) => readDelay(record, 'request')),
  ];
  const listening = await find(LISTEN_PHRASES);
  const ports = listening.flatMap(({ message }) => /:(\d{2,5})\b/.exec(message)?.[1] ?? []);
  const named = store.files
    .filter(({ source, path }) => source === 'log' && /etcd[^/]*$|\/etcd\//.test(path))
    .map(({ path }) => path)
    .filter((path) => !/operator|guard|backup/.test(path));
  const written = [...listening, ...etcdDelays.map(({ record }) => record)].map(({ file }) => file);
  return {
    flags: (name) =>
      flagLines.flatMap((record) => {
        const [, flag, value = ''] = /FLAG: --([\w-]+)="([^"]*)"/.exec(record.message) ?? [];
        return flag === name ? [{ value, record }] : [];
      }),
    etcdDelays,
    etcdLogs: [...new Set([...named, ...written])],
    etcdPorts: ports.length > 0 ? new Set(ports) : null,
  };
}

function readDelay(record: FullRecord, kind: EtcdDelay['kind']): EtcdDelay[] {
  const seconds = parseGoDuration(TOOK.exec(record.message)?.[1] ?? '');
  if (seconds === null || record.time === null || LARGE_RANGE.test(record.message)) return [];
  return [{ kind, record, from: record.time - seconds * 1000, to: record.time }];
}

/** As the last server to start before the calls had it. */
export function flagInForce(
  plane: ControlPlane,
  name: string,
  calls: TimeRange | null,
): ServerFlag | undefined {
  const all = plane.flags(name);
  return all.findLast(({ record }) => (record.time ?? 0) <= (calls?.from ?? Infinity)) ?? all[0];
}

/** The etcd that holds one resource. */
export interface Storage {
  /** Whether another resource is in the same one. */
  holds(resource: string): boolean;
  logs: string[];
  delays: EtcdDelay[];
  urls: string[];
  flag: FullRecord | null;
}

/** Large clusters keep Events in an etcd of their own. */
export function findStorage(
  plane: ControlPlane,
  resource: string,
  range: TimeRange | null,
): Storage {
  const overrides = flagInForce(plane, 'etcd-servers-overrides', range);
  const eventUrls = /\/events#([^,\]]+)/.exec(overrides?.value ?? '')?.[1];
  const isEventLog = (file: string): boolean => /etcd-events/.test(file);
  const split = eventUrls !== undefined || plane.etcdLogs.some(isEventLog);
  const holds = (other: string): boolean =>
    !split || (other === 'events') === (resource === 'events');
  const servesEvents = (file: string): boolean =>
    isEventLog(file) ||
    plane.etcdDelays.some(
      ({ record }) => record.file === file && record.message.includes('/registry/events/'),
    );
  const logs = plane.etcdLogs.filter(
    (file) => !split || (resource === 'events' ? servesEvents(file) : !isEventLog(file)),
  );
  const overridden = split && resource === 'events';
  const flag = overridden ? overrides : flagInForce(plane, 'etcd-servers', range);
  const urls = (overridden ? eventUrls : flag?.value)?.match(/[a-z]+:\/\/[^,;\s]*[^,;\s\]]/g) ?? [];
  const delays = plane.etcdDelays.filter(({ record }) => logs.includes(record.file));
  return { holds, logs, delays, urls, flag: flag?.record ?? null };
}
