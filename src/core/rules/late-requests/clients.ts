import {
  AFTER_CLOSE_MS,
  fullestFile,
  type LateTraffic,
  LOG_SOURCES,
} from '../../cluster/api-servers';
import { groupBy } from '../../model/collections';
import type { FullRecord, Row, TimeRange } from '../../model/records';
import type { RuleContext } from '../rule';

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

export async function readClientLogs(
  { store }: RuleContext,
  traffic: LateTraffic,
): Promise<ClientLogs> {
  const { shutdown, requests, busyAtClose } = traffic;
  const to = shutdown.lateEvent?.time ?? shutdown.lateFrom;
  const minuteBefore = { from: to - 60_000, to };
  const ids = await store.select({ source: LOG_SOURCES, ...minuteBefore, phrases: WATCH_PHRASES });
  const watchFailures: ClientLogs['watchFailures'] = [];
  const rows = ids.map((id) => store.row(id));
  for (const [client, copies] of groupBy(rows, writerName)) {
    const own = fullestFile(copies);
    const [first] = await store.read([own[0]!.id]);
    watchFailures.push({ client, count: own.length, first: first! });
  }
  const paths = new Set(requests.map(({ path }) => path));
  const afterClose = { from: shutdown.closed, to: shutdown.closed + AFTER_CLOSE_MS };
  const refusals = busyAtClose
    ? await store.find({ source: LOG_SOURCES, ...afterClose, phrases: REFUSAL_PHRASES })
    : [];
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

function writerName({ pod, container, unit, program, node, file }: Row): string {
  if (pod) return container ? `${pod} (${container})` : pod;
  const name = unit ?? program;
  return name ? [name, node].filter(Boolean).join(' on ') : file;
}
