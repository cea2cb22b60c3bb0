import { groupBy, sum } from '../../model/collections';
import type { RecordId } from '../../model/records';
import { SEGMENT_ID_SPAN } from '../layout';
import type { StoredSegment } from '../segment';

/** Bounds the table at 32 MB. More events are gone through in several rounds, a share in each. */
const EVENTS_PER_ROUND = 2_500_000;

/** Events with the id, stage and time of one before. The longest file keeps its own. */
export function repeatedAuditEvents(segments: readonly StoredSegment[]): RecordId[] {
  const sizeOf = (own: readonly StoredSegment[]): number => sum(own.map(({ count }) => count));
  const total = sizeOf(segments);
  if (total < 2) return [];
  const ordered = [...groupBy(segments, ({ file }) => file).values()]
    .map((own) => ({ own, size: sizeOf(own), fields: Object.keys(own[0]!.layout.text).length }))
    .sort((a, b) => b.size - a.size || b.fields - a.fields)
    .flatMap(({ own }) => own);
  const rounds = 2 ** Math.ceil(Math.log2(Math.ceil(total / EVENTS_PER_ROUND)));
  const table = new Float64Array(2 ** Math.ceil(Math.log2((1.6 * total) / rounds)));
  const column = new Float64Array(SEGMENT_ID_SPAN);
  const repeats: RecordId[] = [];
  for (let round = 0; round < rounds; round++) {
    if (round > 0) table.fill(0);
    for (const segment of ordered) {
      segment.numberColumn('fingerprint').copyTo(new Uint8Array(column.buffer));
      const rows = insert(table, column.subarray(0, segment.count), round, rounds);
      for (const row of rows) repeats.push(segment.firstId + row);
    }
  }
  return repeats;
}

/** Gives the rows whose key the table already held. */
function insert(table: Float64Array, keys: Float64Array, round: number, rounds: number): number[] {
  const known: number[] = [];
  const mask = table.length - 1;
  for (let row = 0; row < keys.length; row++) {
    const key = keys[row]!;
    if (key === 0 || ((key >>> 22) & (rounds - 1)) !== round) continue;
    let slot = key & mask;
    while (table[slot] !== 0 && table[slot] !== key) slot = (slot + 1) & mask;
    if (table[slot] === key) known.push(row);
    else table[slot] = key;
  }
  return known;
}
