import type { RowLabels } from '../../formats/measurements';
import type { FullRecord, RecordId } from '../../model/records';
import { BOUNDS, BUCKETS, bucketFor, rowKey } from './rows';

export type Basis = 'audit' | 'http-log' | 'traces';

/** Calls in columns. The arrays may be reused for the next block. */
export interface CallBlock {
  count: number;
  /** Indexes into the log's rows; -1 for a record that the server's metric leaves out. */
  rows: ArrayLike<number>;
  seconds: ArrayLike<number>;
  /** When each call began. */
  times(): ArrayLike<number>;
  idAt(index: number): RecordId;
}

/** What a call's own record says. */
export interface CallDetail {
  caller: string;
  namespace: string;
  code: number | null;
  /** Where the time went, in seconds. */
  parts: Record<string, number>;
}

/** Every call of a run, from one kind of evidence. */
export interface CallLog {
  basis: Basis;
  rows: RowIndex;
  blocks(): Iterable<CallBlock>;
  readDetail(record: FullRecord): CallDetail;
}

/** Numbers rows as they are met. */
export class RowIndex {
  readonly labels: RowLabels[] = [];
  private readonly numbers = new Map<string, number>();

  add(labels: RowLabels): number {
    const key = rowKey(labels);
    if (!this.numbers.has(key)) this.numbers.set(key, this.labels.push(labels) - 1);
    return this.numbers.get(key)!;
  }

  /** Audit logs cannot tell APPLY from PATCH, and old servers gave a POST another scope. */
  find(labels: RowLabels): number | undefined {
    const verb = labels.verb === 'APPLY' ? 'PATCH' : labels.verb;
    const scope = /^(?:LIST|DELETE)$/.test(verb) || !labels.resource ? labels.scope : 'resource';
    return this.numbers.get(rowKey(labels)) ?? this.numbers.get(rowKey({ ...labels, verb, scope }));
  }
}

/** For each row, the number of calls in each bucket, as far as the block after which it `isEnough`. */
export function tally(log: CallLog, isEnough?: (counts: number[][]) => boolean): number[][] {
  let counts = new Uint32Array(0);
  const byRow = (): number[][] =>
    log.rows.labels.map((_, row) => [...counts.subarray(row * BUCKETS, (row + 1) * BUCKETS)]);
  for (const block of log.blocks()) {
    if (counts.length < log.rows.labels.length * BUCKETS) {
      const larger = new Uint32Array(log.rows.labels.length * BUCKETS * 2);
      larger.set(counts);
      counts = larger;
    }
    tallyBlock(block, counts);
    if (isEnough?.(byRow())) break;
  }
  return byRow();
}

function tallyBlock({ count, rows, seconds }: CallBlock, counts: Uint32Array): void {
  const fastest = BOUNDS[0];
  for (let i = 0; i < count; i++) {
    const row = rows[i]!;
    if (row < 0) continue;
    const duration = seconds[i]!;
    counts[row * BUCKETS + (duration <= fastest ? 0 : bucketFor(duration))]!++;
  }
}
