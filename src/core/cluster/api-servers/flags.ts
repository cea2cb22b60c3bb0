import type { FullRecord, Instant } from '../../model/records';
import type { Store } from '../../store/store';
import { LOG_SOURCES, type ServerId, serverThatWrote } from './identity';

const NAMES = [
  'shutdown-delay-duration',
  'delete-collection-workers',
  'etcd-servers',
  'etcd-servers-overrides',
] as const;
export const FLAG_PHRASES = NAMES.map((name) => `FLAG: --${name}=`);

/** A server logs its flags at every start. */
export interface ServerFlag {
  server: ServerId;
  name: (typeof NAMES)[number];
  value: string;
  record: FullRecord;
}

export async function readFlags(store: Store): Promise<ServerFlag[]> {
  return (await store.find({ source: LOG_SOURCES, phrases: FLAG_PHRASES })).flatMap((record) => {
    const [, logged, value = ''] = /FLAG: --([\w-]+)="?([^"\n]*)/.exec(record.message) ?? [];
    const [server, name] = [serverThatWrote(store, record), NAMES.find((each) => each === logged)];
    return server && name ? { server, name, value, record } : [];
  });
}

/** As the last server to start by `time` had it, or else the first. */
export function flagInForce(
  flags: readonly ServerFlag[],
  name: ServerFlag['name'],
  time: Instant = Infinity,
): ServerFlag | undefined {
  const loggedAt = ({ record }: ServerFlag): Instant => record.time ?? 0;
  const all = flags.filter((flag) => flag.name === name).sort((a, b) => loggedAt(a) - loggedAt(b));
  return all.findLast((flag) => loggedAt(flag) <= time) ?? all[0];
}
