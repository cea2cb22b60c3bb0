import { stringAt } from '../../../model/collections';
import { Flag, type FullRecord, type RecordId } from '../../../model/records';
import type { Store } from '../../../store/store';
import { HTTP_PHRASES } from '../../../cluster/api-servers/http-line';
import { bucketOf, BUCKETS, countFrom, TRACED_SEC } from '../rows';
import type { AuditCallLog } from './audit';
import { excusedSec, parseHttpLine } from './log-lines';
import { LOG_SOURCES, readInBatches, webhookTimes } from './server-log';

const MAX_READS = 20_000;
const MAX_HTTP_LOOKUPS = 200;
/** A call's HTTP line is written just after its audit event. */
const HTTP_LINE = { earlyMs: 5, lateMs: 50, limit: 300 };

/**
 * Takes webhook and queue time off the slow calls of `wanted` rows, as the server's metric does,
 * and moves them in `counts`. Returns whether there were too many to read them all.
 */
export async function correctSlowCalls(
  store: Store,
  log: AuditCallLog,
  counts: number[][],
  wanted: ReadonlySet<number>,
): Promise<boolean> {
  const { slow, truncated } = slowestCalls(log, counts, wanted);
  if (slow.size === 0) return truncated;
  const webhooks = await webhookTimes(store);
  const httpLine = await store.selectInFileOrder({
    source: LOG_SOURCES,
    phrases: HTTP_PHRASES,
    limit: 1,
  });
  let lookupsLeft = httpLine.length > 0 ? MAX_HTTP_LOOKUPS : 0;
  const isAnnotated = (flags: number): boolean => (flags & Flag.latencyAnnotated) !== 0;
  const logsCanTell = webhooks.size > 0 || lookupsLeft > 0;
  const ids = [...slow.keys()].filter((id) => logsCanTell || isAnnotated(store.row(id).flags));
  for await (const records of readInBatches(store, ids)) {
    for (const record of records) {
      let excused = excusedSec(log.detailOf(record).parts);
      // Some releases write no annotations. Their Traces and HTTP lines hold the same figures.
      if (!isAnnotated(record.flags)) {
        excused = webhooks.get(stringAt(record.fields, 'auditID') ?? '') ?? 0;
        if (lookupsLeft-- > 0) excused += await queueWaitInLog(store, record);
      }
      if (excused === 0) continue;
      const corrected = Math.max(0, record.duration! - excused);
      const buckets = counts[slow.get(record.id)!]!;
      buckets[bucketOf(record.duration!)]!--;
      buckets[bucketOf(corrected)]!++;
      log.correct(record.id, corrected);
    }
  }
  return truncated;
}

/** The row of each call worth reading. When there are too many, the faster buckets are left. */
function slowestCalls(
  log: AuditCallLog,
  counts: number[][],
  wanted: ReadonlySet<number>,
): { slow: Map<RecordId, number>; truncated: boolean } {
  const above = (bucket: number): number =>
    [...wanted].reduce((total, row) => total + countFrom(counts[row]!, bucket), 0);
  let first = bucketOf(TRACED_SEC);
  const total = above(first);
  const slow = new Map<RecordId, number>();
  if (total === 0) return { slow, truncated: false };
  while (first < BUCKETS - 1 && above(first) > MAX_READS && above(first + 1) > 0) first++;
  for (const block of log.blocks()) {
    const { count, rows, seconds } = block;
    for (let i = 0; i < count; i++) {
      if (!(seconds[i]! > TRACED_SEC) || !wanted.has(rows[i]!)) continue;
      if (bucketOf(seconds[i]!) >= first && slow.size < MAX_READS)
        slow.set(block.idAt(i), rows[i]!);
    }
  }
  return { slow, truncated: total > MAX_READS };
}

async function queueWaitInLog(store: Store, event: FullRecord): Promise<number> {
  if (event.time === null) return 0;
  const end = event.time + event.duration! * 1000;
  const lines = await store.find({
    source: LOG_SOURCES,
    phrases: HTTP_PHRASES,
    limit: HTTP_LINE.limit,
    from: end - HTTP_LINE.earlyMs,
    to: end + HTTP_LINE.lateMs,
  });
  const id = `audit-ID="${stringAt(event.fields, 'auditID')}"`;
  const line = lines.find(({ message }) => message.includes(id));
  return excusedSec(parseHttpLine(line?.message ?? '')?.parts ?? {});
}
