import { growTo, instantiate, type Assembly } from '../../model/assets';
import { groupBy, sum } from '../../model/collections';
import type { RecordId } from '../../model/records';
import type { StoredSegment } from '../segment';

/** The exports of ../assembly/columns/repeats.ts. */
type RepeatsAssembly = Assembly & {
  markSlots(rows: number, slotMask: number): number;
  insertKeys(rows: number, slotMask: number, tableMask: number): number;
};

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
  // An instance of its own, since the tables are large and memory is given back only with it.
  const assembly = instantiate('column-kernel') as RepeatsAssembly;
  const view = (area: Uppercase<string>): [ArrayBuffer, number] => [
    assembly.memory.buffer,
    assembly[area]!.value,
  ];
  const loadKeys = (segment: StoredSegment): number => {
    segment.numberColumn('fingerprint').copyTo(new Uint8Array(...view('NUMBERS')));
    return segment.count;
  };
  const slotBytes = powerOfTwo((total * SLOTS_PER_EVENT) / 4);
  growTo(assembly, assembly.TEXT!.value + slotBytes);
  const clashes = sum(
    ordered.map((segment) => assembly.markSlots(loadKeys(segment), slotBytes - 1)),
  );
  const tableKeys = powerOfTwo(3 * clashes + 1);
  growTo(assembly, assembly.TEXT!.value + slotBytes + 8 * tableKeys);
  return ordered.flatMap((segment) => {
    const count = assembly.insertKeys(loadKeys(segment), slotBytes - 1, tableKeys - 1);
    return Array.from(new Uint16Array(...view('CODES'), count), (row) => segment.firstId + row);
  });
}

function powerOfTwo(atLeast: number): number {
  return 2 ** Math.ceil(Math.log2(atLeast));
}
