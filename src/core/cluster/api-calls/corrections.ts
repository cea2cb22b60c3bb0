import { stringAt } from '../../model/collections';
import { Flag, type RecordId, type Row } from '../../model/records';
import { enclose, Stretches } from '../../model/stretches';
import type { Store } from '../../store/store';
import { HTTP_PHRASES } from '../api-servers/http-line';
import { LOG_SOURCES } from '../api-servers/identity';
import { readInBatches } from '../audit/audit-log';
import type { AuditCallLog } from './audit';
import { excusedSec, parseHttpLine } from './log-lines';
import { bucketFor, countFrom, TRACED_SEC } from './rows';
import { excusedTimes, webhookTimes } from './server-log';

/** A call's HTTP line is written just after its audit event. */
const HTTP_LINE = { earlyMs: 5, lateMs: 50 };

const isAnnotated = ({ flags }: Row): boolean => (flags & Flag.latencyAnnotated) !== 0;

/** Takes webhook and queue time off the slow calls of `wanted` rows, as the server's metric does, and moves them in `counts`. */
export async function correctSlowCalls(
  store: Store,
  log: AuditCallLog,
  counts: number[][],
  wanted: ReadonlySet<number>,
): Promise<void> {
  if (![...wanted].some((row) => countFrom(counts[row]!, bucketFor(TRACED_SEC)) > 0)) return;
  const slow = new Map<RecordId, number>();
  for (const block of log.blocks()) {
    const { count, rows, seconds } = block;
    for (let i = 0; i < count; i++) {
      if (seconds[i]! > TRACED_SEC && wanted.has(rows[i]!)) slow.set(block.idAt(i), rows[i]!);
    }
  }
  const calls = Array.from(slow.keys(), (id) => store.row(id));
  // Some releases write no annotations. Their Traces and HTTP lines hold the same figures.
  const webhooks = await webhookTimes(store);
  const queues = await queueTimes(store, calls);
  const telling = webhooks.size + queues.size > 0 ? calls : calls.filter(isAnnotated);
  const ids = telling.map(({ id }) => id);
  for await (const records of readInBatches(store, ids)) {
    for (const record of records) {
      const auditId = stringAt(record.fields, 'auditID') ?? '';
      const excused = isAnnotated(record)
        ? excusedSec(log.readDetail(record).parts)
        : (webhooks.get(auditId) ?? 0) + (queues.get(auditId) ?? 0);
      if (excused === 0) continue;
      const corrected = Math.max(0, record.duration! - excused);
      const buckets = counts[slow.get(record.id)!]!;
      buckets[bucketFor(record.duration!)]!--;
      buckets[bucketFor(corrected)]!++;
      log.correct(record.id, corrected);
    }
  }
}

/** The seconds that those without annotations waited for a seat, by audit ID. */
async function queueTimes(store: Store, calls: readonly Row[]): Promise<Map<string, number>> {
  const ends = calls
    .filter((call) => !isAnnotated(call))
    .map(({ time, duration }) => {
      const end = (time ?? NaN) + duration! * 1000;
      return { from: end - HTTP_LINE.earlyMs, to: end + HTTP_LINE.lateMs };
    });
  const [span, near] = [enclose(ends), new Stretches(ends)];
  const ids = span
    ? await store.select({ source: LOG_SOURCES, phrases: HTTP_PHRASES, ...span })
    : [];
  const written = ids.filter((id) => near.has(store.row(id).time));
  return excusedTimes(store, written, parseHttpLine);
}
