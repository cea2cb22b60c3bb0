import type { RecordBatch } from '../formats/format';
import { Flag, TEXT_FIELDS } from '../model/records';
import { CLOCK_FLAGS, yearlessMonth } from './clock';
import { NUMBER_COLUMNS, type ClockSpan, type NumberColumn, type SegmentLayout } from './layout';
import type { PackWriter } from './pack';

export function writeSegment(pack: PackWriter, batch: RecordBatch): SegmentLayout {
  const { source, count } = batch;
  const segment: SegmentLayout = {
    source,
    count,
    firstLine: batch.line[0]!,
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
    if (!column || column.values.length < 2) continue;
    const codes = column.codes?.subarray(0, count);
    segment.text[field] =
      !codes || (column.values.length === 2 && !codes.includes(0))
        ? oneLine(column.values[1]!)
        : { values: pack.append(column.values.map(oneLine).join('\n')), codes: pack.append(codes) };
  }
  if (batch.storedText?.size) segment.stored = writeStoredText(pack, batch.storedText);
  return segment;
}

/** Line ends separate a dictionary's values. */
function oneLine(value: string): string {
  return value.includes('\n') ? value.replaceAll('\n', ' ') : value;
}

function summariseTimes(batch: RecordBatch): Pick<SegmentLayout, 'clocks' | 'untimed'> {
  const { time, flags, count } = batch;
  const spans: (ClockSpan | undefined)[] = new Array<undefined>(12 * (CLOCK_FLAGS + 1));
  let untimed = 0;
  for (let row = 0; row < count; row++) {
    const at = time[row]!;
    if (Number.isNaN(at)) {
      untimed++;
      continue;
    }
    const clock = flags[row]! & CLOCK_FLAGS;
    const span = (spans[clock * 12 + (clock & Flag.noYear ? yearlessMonth(at) : 0)] ??= [
      clock,
      at,
      at,
    ]);
    if (at < span[1]) span[1] = at;
    if (at > span[2]) span[2] = at;
  }
  return { clocks: spans.filter((span) => span !== undefined), untimed };
}

function writeStoredText(pack: PackWriter, texts: Map<number, string>): SegmentLayout['stored'] {
  const index: number[] = [];
  const pieces: Buffer[] = [];
  let size = 0;
  for (const [row, text] of texts) {
    const bytes = Buffer.from(text);
    index.push(row, size, (size += bytes.length));
    pieces.push(bytes);
  }
  return { index: pack.append(Uint32Array.from(index)), bytes: pack.append(Buffer.concat(pieces)) };
}
