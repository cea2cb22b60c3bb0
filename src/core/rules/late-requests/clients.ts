import {
  AFTER_CLOSE_MS,
  fullestFile,
  type LateTraffic,
  LOG_SOURCES,
  type Shutdown,
} from '../../cluster/api-servers';
import { groupBy } from '../../model/collections';
import type { FullRecord, Row, TimeRange } from '../../model/records';
import type { Store } from '../../store/store';

/** What the clients' own logs say around a shutdown. */
export interface ClientLogs {
  minuteBefore: TimeRange;
  /** These may have left a proxy with a stale list of endpoints. Most first. */
  watchFailures: { client: string; count: number; first: FullRecord }[];
  /** Once the listener had closed, for the paths that the late requests had asked for, or the server's probe. */
  refusals: FullRecord[];
}

export const WATCH_PHRASES = [
  'Failed to watch',
  'watch ended with error',
  'ended with: an error on the server',
  'ended with: very short watch',
];
export const REFUSAL_PHRASES = ['connection refused', 'ECONNREFUSED'];

export async function readClientLogs(store: Store, traffic: LateTraffic): Promise<ClientLogs> {
  const { shutdown, requests, busyAtClose } = traffic;
  const to = shutdown.lateEvent?.time ?? shutdown.lateFrom;
  const minuteBefore = { from: to - 60_000, to };
  const ids = await store.select({ source: LOG_SOURCES, ...minuteBefore, phrases: WATCH_PHRASES });
  const watchFailures: ClientLogs['watchFailures'] = [];
  for (const [client, copies] of groupBy(
    ids.map((id) => store.row(id)),
    writerName,
  )) {
    const own = fullestFile(copies);
    const [first] = await store.read([own[0]!.id]);
    watchFailures.push({ client, count: own.length, first: first! });
  }
  const paths = new Set(requests.map(({ path }) => path));
  const refusals = busyAtClose ? await refusalsAfter(store, shutdown) : [];
  const isOwn = ({ text }: FullRecord): boolean =>
    paths.has(/\/apis?\/[\w./-]+/.exec(text)?.[0] ?? '/');
  const clientFiles = new Set(refusals.filter(isOwn).map(({ file }) => file));
  return {
    minuteBefore,
    watchFailures: watchFailures.sort((a, b) => b.count - a.count),
    refusals: refusals.filter(
      (each) => isOwn(each) || (clientFiles.has(each.file) && each.text.includes('/readyz')),
    ),
  };
}

function refusalsAfter(store: Store, { closed }: Shutdown): Promise<FullRecord[]> {
  return store.find({
    source: LOG_SOURCES,
    phrases: REFUSAL_PHRASES,
    from: closed,
    to: closed + AFTER_CLOSE_MS,
  });
}

function writerName({ pod, container, unit, program, node, file }: Row): string {
  if (pod) return container ? `${pod} (${container})` : pod;
  const name = unit ?? program;
  return name ? [name, node].filter(Boolean).join(' on ') : file;
}
