import {
  Flag,
  type Instant,
  type RecordId,
  type TextField,
  type TimeRange,
} from '../../model/records';
import type { Segment, Store } from '../../store/store';
import { LOG_SOURCES } from '../api-servers/identity';
import { oncePerRun } from '../once';
import { readInBatches } from '../audit/audit-log';
import { parseHttpLine } from './log-lines';
import { repeatDetector } from './server-log';

/** Who sent a 429: flow control, a disruption budget, a watch cache or a server that is stopping. */
export type RejectionKind = 'flow-control' | 'eviction' | 'cache' | 'shutdown' | 'other';

export interface ThrottledClient {
  name: string;
  agent: string | null;
  count: number;
  first: RecordId;
  range: TimeRange | null;
}

export interface Rejections {
  basis: 'audit' | 'http-log';
  counts: Record<RejectionKind, number>;
  firsts: Partial<Record<RejectionKind, RecordId>>;
  /** Of flow control's rejections only, as are the examples: one for each second that had any. */
  clients: Map<string, ThrottledClient>;
  examples: { id: RecordId; time: Instant }[];
}

export const THROTTLED_PHRASE = 'resp=429';

export const rejections = oncePerRun(async ({ store }: { store: Store }): Promise<Rejections> => {
  const audited = store.segments({ source: 'audit' }).length > 0;
  const tally = new Tally(audited ? 'audit' : 'http-log');
  if (audited) countAudited(store, tally);
  else await countLogged(store, tally);
  return tally;
});

class Tally implements Rejections {
  readonly counts = { 'flow-control': 0, eviction: 0, cache: 0, shutdown: 0, other: 0 };
  readonly firsts: Rejections['firsts'] = {};
  readonly clients = new Map<string, ThrottledClient>();
  readonly examples: Rejections['examples'] = [];
  private readonly seconds = new Set<number>();

  constructor(readonly basis: Rejections['basis']) {}

  count(kind: RejectionKind, id: RecordId): void {
    this.counts[kind]++;
    this.firsts[kind] ??= id;
  }

  addThrottled(id: RecordId, time: Instant, name: string, agent: string | null): void {
    this.count('flow-control', id);
    let client = this.clients.get(name);
    if (!client)
      this.clients.set(name, (client = { name, agent, count: 0, first: id, range: null }));
    client.count++;
    if (Number.isNaN(time)) return;
    client.range ??= { from: time, to: time };
    client.range.from = Math.min(client.range.from, time);
    client.range.to = Math.max(client.range.to, time);
    const second = Math.floor(time / 1000);
    if (this.seconds.has(second)) return;
    this.seconds.add(second);
    this.examples.push({ id, time });
  }
}

/** A shutdown's own 429 is never audited, so a bare one is flow control's even while a server stops. */
function countAudited(store: Store, tally: Tally): void {
  for (const segment of store.segments({ source: 'audit' })) {
    const codes = segment.codes();
    if (!codes.includes(429)) continue;
    // Columns are loaded as they are needed: most 429s are not flow control's, and are only counted.
    const columns: Partial<Record<TextField, ReturnType<Segment['text']>>> = {};
    for (let i = codes.indexOf(429); i >= 0; i = codes.indexOf(429, i + 1)) {
      const text = (field: TextField): string => {
        const column = (columns[field] ??= segment.text(field));
        return column.values[column.codes[i]!]!;
      };
      // A refused watch is logged as it starts and again as it ends.
      if (text('stage') === 'ResponseStarted') continue;
      const [id, flags] = [segment.firstId + i, segment.flags()[i]!];
      if ((flags & (Flag.allowed | Flag.statusHasReason)) !== 0) {
        tally.count(handlerKind(text('subresource'), text('verb')), id);
      } else {
        tally.addThrottled(
          id,
          segment.times()[i]!,
          text('user') || 'unknown',
          text('agent') || null,
        );
      }
    }
  }
}

async function countLogged(store: Store, tally: Tally): Promise<void> {
  const ids = await store.select({
    source: LOG_SOURCES,
    phrases: [THROTTLED_PHRASE],
  });
  const isRepeat = repeatDetector();
  for await (const records of readInBatches(store, ids)) {
    for (const record of records) {
      const { message } = record;
      if (!message.includes('URI="') || isRepeat(record)) continue;
      const call = parseHttpLine(message);
      const kind = message.includes('apf_execution_time=')
        ? handlerKind(call?.labels.subresource ?? '', call?.labels.verb ?? 'watch')
        : message.includes('apf_pl=')
          ? 'flow-control'
          : 'shutdown';
      if (kind !== 'flow-control') tally.count(kind, record.id);
      else tally.addThrottled(record.id, record.time ?? NaN, call?.caller ?? 'unknown', null);
    }
  }
}

function handlerKind(subresource: string, verb: string): RejectionKind {
  if (subresource === 'eviction') return 'eviction';
  return /^(?:list|watch|get)$/i.test(verb) ? 'cache' : 'other';
}
