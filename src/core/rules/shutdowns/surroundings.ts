import { type Interval, intervalDocuments } from '../../formats/documents';
import { groupBy, uniqueBy } from '../../model/collections';
import type { RunDocument } from '../../model/files';
import type { FullRecord, Row, TimeRange } from '../../model/records';
import type { Store } from '../../store/store';
import { fullestFile, LOG_SOURCES } from './servers';
import type { Shutdown } from './shutdowns';

export interface WatchFailures {
  client: string;
  count: number;
  first: FullRecord;
}

/** What may have left a load balancer or an in-cluster path with a stale view. */
export interface MinuteBefore {
  range: TimeRange;
  /** Most first. */
  watchFailures: WatchFailures[];
  otherShutdowns: Shutdown[];
}

export const WATCH_PHRASES = [
  'Failed to watch',
  'watch ended with error',
  'ended with: an error on the server',
  'ended with: very short watch',
];
const MINUTE_MS = 60_000;
/** A load balancer that still sends to a closed port gives up within a few health checks. */
const AFTER_CLOSE_MS = 30_000;
const BROKEN_CONNECTION = /connection refused|connection reset/i;

export async function findMinuteBefore(
  store: Store,
  shutdown: Shutdown,
  all: readonly Shutdown[],
): Promise<MinuteBefore> {
  const to = shutdown.lateEvent?.time ?? shutdown.lateFrom;
  const range = { from: to - MINUTE_MS, to };
  const ids = await store.select({ source: LOG_SOURCES, ...range, phrases: WATCH_PHRASES });
  const watchFailures: WatchFailures[] = [];
  const rows = ids.map((id) => store.row(id));
  for (const [client, copies] of groupBy(rows, writerOf)) {
    const own = fullestFile(copies);
    const [first] = await store.read(own.slice(0, 1).map((row) => row.id));
    if (first) watchFailures.push({ client, count: own.length, first });
  }
  return {
    range,
    watchFailures: watchFailures.sort((a, b) => b.count - a.count),
    otherShutdowns: all.filter(
      (other) => other !== shutdown && other.start <= to && other.end >= range.from,
    ),
  };
}

/** Outages that origin's samplers saw as refused or reset connections to this kind of server. */
export function findBrokenConnections(store: Store, shutdown: Shutdown): RunDocument<Interval>[] {
  const backend = shutdown.instance.server.replace(/server$/, '');
  const outages = store.documents(intervalDocuments).filter(({ data }) => {
    if (data.reason !== 'DisruptionBegan') return false;
    if (data.from < shutdown.lateFrom - 1000 || data.from > shutdown.closed + AFTER_CLOSE_MS) {
      return false;
    }
    const target = Object.values(data.locator).join(' ');
    // A sampler that dials one server directly is meant to lose it.
    if (!target.includes(backend) || target.includes('localhost')) return false;
    return BROKEN_CONNECTION.test(data.message);
  });
  return uniqueBy(outages, ({ data }) => `${data.from}/${data.message}`);
}

function writerOf({ pod, container, unit, program, node, file }: Row): string {
  if (pod) return container ? `${pod} (${container})` : pod;
  const name = unit ?? program;
  return name ? [name, node].filter(Boolean).join(' on ') : file;
}
