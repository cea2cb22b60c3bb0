import { oneLine, type RecordBatch, type TextColumn } from '../formats/format';
import { Flag, TEXT_FIELDS, type TextField } from '../model/records';
import { boundsOfMonth, CLOCK_FLAGS, yearlessMonth } from './clock';
import {
  NUMBER_COLUMNS,
  SEGMENT_ID_SPAN,
  type ClockSpan,
  type NumberColumn,
  type SegmentLayout,
} from './layout';
import type { PackWriter } from './pack';
import { findPrintouts } from './repeats/printouts';

const NARROW_CODES = new Uint8Array(SEGMENT_ID_SPAN);

export function writeSegment(
  pack: PackWriter,
  batch: RecordBatch,
  firstLine: number,
): SegmentLayout {
  const { source, count } = batch;
  const segment: SegmentLayout = {
    source,
    count,
    firstLine,
    ...summariseTimes(batch),
    numbers: {},
    text: {},
  };
  for (const name of Object.keys(NUMBER_COLUMNS) as NumberColumn[]) {
    const column = batch[name];
    if (column) segment.numbers[name] = pack.append(column.subarray(0, count));
  }
  for (const field of TEXT_FIELDS) {
    const column = batch.text[field];
    if (column) segment.text[field] = writeText(pack, column, count);
  }
  if (batch.entryClock) segment.printouts = findPrintouts(batch);
  if (batch.storedText?.size) segment.stored = writeStoredText(pack, batch.storedText);
  return segment;
}

function writeText(
  pack: PackWriter,
  column: TextColumn | string,
  count: number,
): SegmentLayout['text'][TextField] {
  if (typeof column === 'string') return oneLine(column);
  const { values, size } = column;
  const codes = column.codes.subarray(0, count);
  if (size === 1 && !codes.includes(0)) return values.toString('utf8', 1);
  if (size > 0xff) return { values: pack.append(values), codes: pack.append(codes) };
  NARROW_CODES.set(codes);
  return { values: pack.append(values), codes: pack.append(NARROW_CODES.subarray(0, count)) };
}

function summariseTimes(batch: RecordBatch): Pick<SegmentLayout, 'clocks' | 'untimed'> {
  const { time, flags, count } = batch;
  const spans = new Map<number, ClockSpan>();
  let untimed = 0;
  for (let row = 0; row < count;) {
    const first = time[row]!;
    if (!Number.isFinite(first)) {
      untimed++;
      row++;
      continue;
    }
    const clock = flags[row]! & CLOCK_FLAGS;
    const month = clock & Flag.noYear ? yearlessMonth(first) : null;
    const key = clock * 12 + (month ?? 0);
    if (!spans.has(key)) spans.set(key, [clock, first, first]);
    row = widenSpan(spans.get(key)!, batch, row, ...boundsOfMonth(month));
  }
  return { clocks: [...spans.values()], untimed };
}

/** Takes in the rows from `row` on that resolve alike. Gives the row after them. */
function widenSpan(
  span: ClockSpan,
  { time, flags, count }: RecordBatch,
  row: number,
  start: number,
  end: number,
): number {
  const clock = span[0];
  let from = span[1];
  let to = span[2];
  for (; row < count; row++) {
    const at = time[row]!;
    if (!(at >= start && at < end) || (flags[row]! & CLOCK_FLAGS) !== clock) break;
    if (at < from) from = at;
    if (at > to) to = at;
  }
  span[1] = from;
  span[2] = to;
  return row;
}

function writeStoredText(pack: PackWriter, texts: Map<number, Buffer>): SegmentLayout['stored'] {
  const index: number[] = [];
  let size = 0;
  for (const [row, { length }] of texts) index.push(row, size, (size += length));
  return {
    index: pack.append(Uint32Array.from(index)),
    bytes: pack.append(Buffer.concat([...texts.values()], size)),
  };
}
