import type { RowLabels } from '../../formats/measurements';
import { Flag, type RecordId } from '../../model/records';
import type { Segment } from '../../store/store';
import type { RowIndex } from './call-log';
import { pathLabels, resourceLabels, VERB_LABELS } from './labels';

/** How many calls of a row were answered 404, and one of them. */
export interface NotFound {
  count: number;
  id: RecordId;
}

const VERBS = Object.keys(VERB_LABELS);
/** A slot's bits: 1 for a namespace, 2 to 8 for the verb, and 16 for a verb or stage that is not timed. */
const NOT_TIMED = 16;
const SLOTS = 32;
/** Tables hold a row's number plus this, so that a new table, all zeros, means "not seen yet". */
const BIAS = 3;
const BY_PATH = -2;

/**
 * Writes each record's row, or -1. It runs over every audit record of a run, so it makes no object,
 * compares no string and has no branch that depends on the mix of calls.
 */
export function classify(segment: Segment, index: RowIndex, rows: Int32Array): void {
  const [verb, stage, path] = [segment.text('verb'), segment.text('stage'), segment.text('path')];
  const [resource, subresource] = [segment.text('resource'), segment.text('subresource')];
  const namespaces = segment.text('namespace').codes;

  const verbBits = Uint8Array.from(verb.values, (value) =>
    VERBS.includes(value) ? VERBS.indexOf(value) << 1 : NOT_TIMED,
  );
  const stageBits = Uint8Array.from(stage.values, (value) =>
    value === 'ResponseComplete' ? 0 : NOT_TIMED,
  );
  const pathRows = Int32Array.from(path.values, (value) => {
    const labels = pathLabels(value);
    return labels ? index.add(labels) : -1;
  });
  const slots = new Uint8Array(segment.count);
  findSlots(slots, verb.codes, verbBits, stage.codes, stageBits, namespaces);
  const none = new Int32Array(resource.values.length * SLOTS);
  const tables = subresource.values.map(() => none);
  const lookUpFrom = (from: number): number =>
    lookUp(from, rows, slots, tables, resource.codes, subresource.codes, pathRows, path.codes);
  for (let i = lookUpFrom(0); i < segment.count; i = lookUpFrom(i)) {
    const [code, part, bits] = [resource.codes[i]!, subresource.codes[i]!, slots[i]!];
    let row = bits >= NOT_TIMED ? -1 : BY_PATH;
    if (row === BY_PATH && code !== 0) {
      const [name, verbName] = [resource.values[code]!, VERBS[bits >> 1]!];
      row = index.add(resourceLabels(verbName, name, subresource.values[part]!, (bits & 1) === 1));
    }
    if (tables[part] === none) tables[part] = none.slice();
    tables[part]![code * SLOTS + bits] = row + BIAS;
  }
}

// These two loops call nothing, so they are compiled once and early.
function findSlots(
  slots: Uint8Array,
  verbs: Uint16Array,
  verbBits: Uint8Array,
  stages: Uint16Array,
  stageBits: Uint8Array,
  namespaces: Uint16Array,
): void {
  for (let i = 0; i < slots.length; i++) {
    slots[i] = verbBits[verbs[i]!]! | stageBits[stages[i]!]! | ((namespaces[i]! + 0xffff) >> 16);
  }
}

/** Stops at the first record whose row the tables do not hold yet. */
function lookUp(
  from: number,
  rows: Int32Array,
  slots: Uint8Array,
  tables: Int32Array[],
  resources: Uint16Array,
  subresources: Uint16Array,
  pathRows: Int32Array,
  paths: Uint16Array,
): number {
  let i = from;
  for (; i < slots.length; i++) {
    const known = tables[subresources[i]!]![resources[i]! * SLOTS + slots[i]!]!;
    if (known === 0) break;
    rows[i] = known - BIAS === BY_PATH ? pathRows[paths[i]!]! : known - BIAS;
  }
  return i;
}

/** Whether a refused call never reached a handler. */
export function isUntimed(code: number, flags: number, { verb }: RowLabels): boolean {
  // A handler's own 404 or 429 carries a reason; that of the router or of flow control does not.
  const bare = (code === 404 || code === 429) && (flags & Flag.statusHasReason) === 0;
  // A collection that exists is never missing.
  return (
    bare || (code === 404 && verb === 'LIST') || code === 401 || (flags & Flag.forbidden) !== 0
  );
}

/** Takes out the calls that never reached a handler, and those with no duration. */
export function leaveOutUntimed(
  segment: Segment,
  index: RowIndex,
  rows: Int32Array,
  notFound: Map<number, NotFound>,
): void {
  const [codes, flags, seconds] = [segment.codes(), segment.flags(), segment.durations()];
  for (let i = 0, { count } = segment; i < count; i++) {
    if (!(seconds[i]! >= 0)) rows[i] = -1;
    const code = codes[i]!;
    if (code <= 400 || rows[i]! < 0) continue;
    const row = rows[i]!;
    if (isUntimed(code, flags[i]!, index.labels[row]!)) rows[i] = -1;
    else if (code === 404) {
      const earlier = notFound.get(row);
      if (earlier) earlier.count++;
      else notFound.set(row, { count: 1, id: segment.firstId + i });
    }
  }
}
