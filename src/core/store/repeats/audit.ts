import { groupBy, sum } from '../../model/collections';
import type { RecordId } from '../../model/records';
import { SEGMENT_ID_SPAN } from '../layout';
import type { StoredSegment } from '../segment';

/** Of the events that have no repeat, one in so many is taken for one that may. */
const SLOTS_PER_EVENT = 8;

/**
 * Events with the id, stage and time of one before. The longest file keeps its own. A first pass,
 * over two bits for each slot, finds the few keys that are worth a place in a table.
 */
export function repeatedAuditEvents(segments: readonly StoredSegment[]): RecordId[] {
  const countRecords = (own: readonly StoredSegment[]): number =>
    sum(own.map(({ count }) => count));
  const total = countRecords(segments);
  if (total < 2) return [];
  const ordered = [...groupBy(segments, ({ file }) => file).values()]
    .map((own) => ({
      own,
      size: countRecords(own),
      fields: Object.keys(own[0]!.layout.text).length,
    }))
    .sort((a, b) => b.size - a.size || b.fields - a.fields)
    .flatMap(({ own }) => own);
  const column = new Float64Array(SEGMENT_ID_SPAN);
  const keysIn = (segment: StoredSegment): Float64Array => {
    segment.numberColumn('fingerprint').copyTo(new Uint8Array(column.buffer));
    return column.subarray(0, segment.count);
  };
  const slots = new Uint8Array(powerOfTwo((total * SLOTS_PER_EVENT) / 4));
  const clashes = sum(ordered.map((segment) => markSlots(slots, keysIn(segment))));
  const table = new Float64Array(powerOfTwo(3 * clashes + 1));
  return ordered.flatMap((segment) =>
    insert(table, slots, keysIn(segment)).map((row) => segment.firstId + row),
  );
}

function powerOfTwo(atLeast: number): number {
  return 2 ** Math.ceil(Math.log2(atLeast));
}

/** A slot's low bit says that a key fell in it, and its high bit that another did. Counts those. */
function markSlots(slots: Uint8Array, keys: Float64Array): number {
  const mask = slots.length - 1;
  const words = new Int32Array(keys.buffer);
  let clashes = 0;
  for (let row = 0; row < keys.length; row++) {
    const key = words[2 * row]! >> 1;
    const at = (key >>> 2) & mask;
    const shift = (key & 3) * 2;
    const isTaken = (slots[at]! >> shift) & 1;
    slots[at]! |= (1 + 2 * isTaken) << shift;
    clashes += isTaken;
  }
  return clashes;
}

/** Gives the rows whose key the table already held. */
function insert(table: Float64Array, slots: Uint8Array, keys: Float64Array): number[] {
  const known: number[] = [];
  const mask = table.length - 1;
  const words = new Int32Array(keys.buffer);
  for (let row = 0; row < keys.length; row++) {
    const bits = words[2 * row]! >> 1;
    const isShared = (slots[(bits >>> 2) & (slots.length - 1)]! >> ((bits & 3) * 2)) & 2;
    const key = keys[row]!;
    if (!isShared || key === 0) continue;
    let slot = bits & mask;
    while (table[slot] !== 0 && table[slot] !== key) slot = (slot + 1) & mask;
    if (table[slot] === key) known.push(row);
    else table[slot] = key;
  }
  return known;
}
