import { groupBy } from '../../model/collections';
import type { FullRecord, RecordId } from '../../model/records';
import type { Store } from '../../store/store';
import { HTTP_PHRASES } from '../api-servers/http-line';
import { LOG_SOURCES } from '../api-servers/identity';
import { readInBatches } from '../audit/audit-log';
import { RowIndex, type CallLog } from './call-log';
import {
  excusedSec,
  parseHttpLine,
  parseTrace,
  TRACE_PHRASES,
  WEBHOOK_PHRASES,
  type LoggedCall,
} from './log-lines';

type Parse = (message: string) => LoggedCall | null;

const RECENT_LINES = 4096;
const PROBED_ABOVE = 20_000;
const PROBE = { stretches: 16, lines: 64 };
const NO_DETAIL = { caller: 'unknown', namespace: '', code: null, parts: {} };

/** The seconds that each call spent in admission webhooks, by audit ID. */
export async function webhookTimes(store: Store): Promise<Map<string, number>> {
  const ids = await store.select({ source: LOG_SOURCES, phrases: WEBHOOK_PHRASES });
  return excusedTimes(store, ids, parseTrace);
}

export async function excusedTimes(
  store: Store,
  ids: RecordId[],
  parse: Parse,
): Promise<Map<string, number>> {
  const times = new Map<string, number>();
  for await (const records of readInBatches(store, ids)) {
    for (const { message } of records) {
      const call = parse(message);
      if (call?.auditId) times.set(call.auditId, excusedSec(call.parts));
    }
  }
  return times;
}

/** Reads HTTP lines or Traces. Null if none is a call for a resource, or there are too many. */
export async function readServerLog(
  store: Store,
  basis: 'http-log' | 'traces',
  maxLines: number,
): Promise<CallLog | null> {
  const filter = {
    source: LOG_SOURCES,
    phrases: basis === 'traces' ? TRACE_PHRASES : HTTP_PHRASES,
  };
  const found = await store.selectInFileOrder({ ...filter, limit: maxLines + 1 });
  if (found.length === 0 || found.length > maxLines) return null;
  const parse = basis === 'traces' ? parseTrace : parseHttpLine;
  if (await seemsToHoldNoCalls(store, found, parse)) return null;
  const lineIds = await store.select(filter);
  const webhooks = basis === 'traces' ? null : await webhookTimes(store);
  const index = new RowIndex();
  const rows = new Int32Array(lineIds.length).fill(-1);
  const [seconds, times] = [new Float64Array(rows.length), new Float64Array(rows.length)];
  const isRepeat = repeatDetector();
  // Schedulers and kubelets log their own health checks in the same words.
  const serverFiles = new Set<string>();
  let at = -1;
  for await (const records of readInBatches(store, lineIds)) {
    for (const record of records) {
      at++;
      const call = parse(record.message);
      if (!call || !reachedHandler(call) || isRepeat(record)) continue;
      if (call.labels.resource) serverFiles.add(record.file);
      else if (!serverFiles.has(record.file)) continue;
      const excused = excusedSec(call.parts) + (webhooks?.get(call.auditId ?? '') ?? 0);
      rows[at] = index.add(call.labels);
      seconds[at] = Math.max(0, call.totalSec - excused);
      times[at] = (record.time ?? NaN) - call.totalSec * 1000;
    }
  }
  if (serverFiles.size === 0) return null;
  const block = { count: rows.length, rows, seconds, times: () => times };
  return {
    basis,
    rows: index,
    blocks: () => [{ ...block, idAt: (i) => lineIds[i]! }],
    readDetail: (record) => parse(record.message) ?? NO_DETAIL,
  };
}

/** A kubelet logs its probes and scrapes in the same words, by the hundred thousand. */
async function seemsToHoldNoCalls(
  store: Store,
  ids: readonly RecordId[],
  parse: Parse,
): Promise<boolean> {
  if (ids.length <= PROBED_ABOVE) return false;
  for (const ofFile of byFile(store, ids)) {
    const probed = await store.read(spreadStretches(ofFile));
    if (probed.some(({ message }) => parse(message)?.labels.resource)) return false;
  }
  return true;
}

/** `ids` are in file order. */
function byFile(store: Store, ids: readonly RecordId[]): Iterable<RecordId[]> {
  const segments = store.segments();
  let at = 0;
  return groupBy(ids, (id) => {
    while (id >= segments[at]!.firstId + segments[at]!.count) at++;
    return segments[at]!.file;
  }).values();
}

/** Neighbours share a read and their columns, so the lines that are tried come in stretches. */
function spreadStretches(ids: RecordId[]): RecordId[] {
  const step = Math.max(PROBE.lines, Math.ceil(ids.length / PROBE.stretches));
  return ids.filter((_, index) => index % step < PROBE.lines);
}

function reachedHandler({ code, executed, labels }: LoggedCall): boolean {
  if (code === 404 && labels.verb === 'LIST') return false;
  return code !== 401 && code !== 403 && (code !== 429 || executed === true);
}

/** A line that two files hold comes twice within a moment. */
export function repeatDetector(): (record: FullRecord) => boolean {
  let [recent, older] = [new Map<string, string>(), new Map<string, string>()];
  return ({ message, file }) => {
    const firstLine = message.split('\n', 1)[0]!;
    const seenIn = recent.get(firstLine) ?? older.get(firstLine);
    if (recent.size >= RECENT_LINES) [recent, older] = [new Map<string, string>(), recent];
    if (seenIn === undefined) recent.set(firstLine, file);
    return seenIn !== undefined && seenIn !== file;
  };
}
