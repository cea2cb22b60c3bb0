import { entryFor, memoize } from '../../model/collections';
import {
  Flag,
  type Instant,
  type RecordId,
  type TextField,
  type TimeRange,
} from '../../model/records';
import { enclose } from '../../model/stretches';
import type { Store } from '../../store/store';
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

type Count = (kind: RejectionKind, id: RecordId, sender: () => Sender) => void;
type Sender = Pick<ThrottledClient, 'name' | 'agent'> & { time: Instant };

export const rejections = oncePerRun(async ({ store }: { store: Store }): Promise<Rejections> => {
  const basis = store.segments({ source: 'audit' }).length > 0 ? 'audit' : 'http-log';
  const counts = { 'flow-control': 0, eviction: 0, cache: 0, shutdown: 0, other: 0 };
  const firsts: Rejections['firsts'] = {};
  const clients: Rejections['clients'] = new Map();
  const bySecond = new Map<number, Rejections['examples'][number]>();
  const count: Count = (kind, id, sender) => {
    counts[kind]++;
    firsts[kind] ??= id;
    if (kind !== 'flow-control') return;
    const { name, agent, time } = sender();
    const client = entryFor(clients, name, () => ({
      name,
      agent,
      count: 0,
      first: id,
      range: null,
    }));
    client.count++;
    client.range = enclose([client.range, { from: time, to: time }]);
    if (!Number.isNaN(time)) entryFor(bySecond, Math.floor(time / 1000), () => ({ id, time }));
  };
  if (basis === 'audit') countAudited(store, count);
  else await countLogged(store, count);
  return { basis, counts, firsts, clients, examples: [...bySecond.values()] };
});

/** A shutdown's own 429 is never audited, so a bare one is flow control's even while a server stops. */
function countAudited(store: Store, count: Count): void {
  for (const segment of store.segments({ source: 'audit' })) {
    const codes = segment.codes();
    // Columns are loaded as they are needed: most 429s are not flow control's, and are only counted.
    const column = memoize((field: TextField) => segment.text(field));
    for (let i = codes.indexOf(429); i >= 0; i = codes.indexOf(429, i + 1)) {
      const text = (field: TextField): string => column(field).values[column(field).codes[i]!]!;
      // A refused watch is logged as it starts and again as it ends.
      if (text('stage') === 'ResponseStarted') continue;
      const wasHandled = segment.flags()[i]! & (Flag.allowed | Flag.statusHasReason);
      const kind = wasHandled ? handlerKind(text('subresource'), text('verb')) : 'flow-control';
      count(kind, segment.firstId + i, () => ({
        name: text('user') || 'unknown',
        agent: text('agent') || null,
        time: segment.times()[i]!,
      }));
    }
  }
}

async function countLogged(store: Store, count: Count): Promise<void> {
  const ids = await store.select({ source: LOG_SOURCES, phrases: [THROTTLED_PHRASE] });
  const isRepeat = repeatDetector();
  for await (const records of readInBatches(store, ids)) {
    for (const record of records) {
      const { id, message, time } = record;
      if (!message.includes('URI="') || isRepeat(record)) continue;
      const call = parseHttpLine(message);
      const kind = message.includes('apf_execution_time=')
        ? handlerKind(call?.labels.subresource ?? '', call?.labels.verb ?? 'watch')
        : message.includes('apf_pl=')
          ? 'flow-control'
          : 'shutdown';
      count(kind, id, () => ({ name: call?.caller ?? 'unknown', agent: null, time: time ?? NaN }));
    }
  }
}

function handlerKind(subresource: string, verb: string): RejectionKind {
  if (subresource === 'eviction') return 'eviction';
  return /^(?:list|watch|get)$/i.test(verb) ? 'cache' : 'other';
}
