import type { LRUCache } from 'lru-cache';
import { sum } from '../model/collections';
import {
  TEXT_FIELDS,
  type RecordId,
  type Row,
  type Source,
  type TextField,
  type TimeRange,
} from '../model/records';
import { CLOCK_FLAGS, type Clock } from './clock';
import { Dictionary } from './dictionary';
import {
  SEGMENT_ID_SPAN,
  type BlobRef,
  type FileLayout,
  type RowSpan,
  type SegmentLayout,
} from './layout';
import type { PackReader } from './pack';
import type { Segment } from './store';

/** Shared by every segment that lacks a column. Never written to. */
const ZEROS = new Uint16Array(SEGMENT_ID_SPAN);
const ONES = new Uint16Array(SEGMENT_ID_SPAN).fill(1);
const NOT_NUMBERS = new Float64Array(SEGMENT_ID_SPAN).fill(NaN);
/** Roughly what a dictionary takes in memory for each byte on disk. */
const DICTIONARY_WEIGHT = 2;

/** Loading a segment's columns costs as much as picking one row in so many. */
const ROWS_PER_PICKED_ROW = 16;
/** Picking fewer rows than this costs no less. */
const FEWEST_PICKED = 64;
/** Loading the text that a segment stores costs as much as reading one record for so many bytes. */
const BYTES_PER_LONE_TEXT = 16 << 10;
const NO_REPEATS: readonly RowSpan[] = [];

export type Parse<Value> = (bytes: Buffer<ArrayBuffer>) => Value;
export type ColumnCache = LRUCache<BlobRef, object>;

/** A column's bytes, for a pass that keeps none of them. */
export interface Column {
  byteLength: number;
  copyTo(target: Uint8Array): void;
}

/** Where a segment sits in its run. */
export interface SegmentHome {
  layout: FileLayout;
  /** The lines of the file before this segment's part. */
  lineBase: number;
  clock: Clock;
  cache: ColumnCache;
  packs: PackReader;
  pack: string;
}

/** Loads columns as they are asked for, into a cache of bounded size. */
export class StoredSegment implements Segment {
  readonly file: string;
  readonly source: Source;
  readonly count: number;
  readonly firstLine: number;
  readonly range: TimeRange | null;
  /** Rows that tell what others already do, in rising order. No query finds them. */
  repeats: readonly RowSpan[] = NO_REPEATS;
  private pickedSoFar = 0;

  constructor(
    readonly firstId: RecordId,
    readonly layout: SegmentLayout,
    readonly home: SegmentHome,
    count = layout.count,
  ) {
    this.file = home.layout.artifact.path;
    this.source = layout.source;
    this.count = count;
    this.firstLine = layout.firstLine + home.lineBase;
    this.range = home.clock.resolvedRange(layout.clocks);
  }

  get countedRecords(): number {
    return this.count - sum(this.repeats.map(([start, end]) => end - start));
  }

  fingerprints(): Float64Array {
    return this.loadCells(
      this.layout.numbers.fingerprint!,
      ({ buffer }) => new Float64Array(buffer),
    );
  }

  times(): Float64Array {
    return this.loadCells(this.layout.numbers.time!, ({ buffer }) => {
      const times = new Float64Array(buffer);
      const { clock } = this.home;
      const [only, ...others] = this.layout.clocks;
      if (this.isInUtc || !only) return times;
      if (others.length === 0) return shifted(times, clock.timeShift(only[1], only[0]));
      const flags = this.flags();
      for (let row = 0; row < times.length; row++) {
        times[row] = clock.resolve(times[row]!, flags[row]! & CLOCK_FLAGS);
      }
      return times;
    });
  }

  lines(): Uint32Array {
    return this.loadCells(this.layout.numbers.line!, ({ buffer }) => {
      const lines = new Uint32Array(buffer);
      for (let row = 0; row < lines.length; row++) lines[row]! += this.home.lineBase;
      return lines;
    });
  }

  offsets(): Float64Array {
    return this.loadCells(this.layout.numbers.offset!, ({ buffer }) => new Float64Array(buffer));
  }

  lengths(): Uint32Array {
    return this.loadCells(this.layout.numbers.length!, ({ buffer }) => new Uint32Array(buffer));
  }

  flags(): Uint16Array {
    return this.smallNumbers(this.layout.numbers.flags);
  }

  codes(): Uint16Array {
    return this.smallNumbers(this.layout.numbers.code);
  }

  durations(): Float64Array {
    const blob = this.layout.numbers.duration;
    if (!blob) return NOT_NUMBERS.subarray(0, this.count);
    return this.loadCells(blob, ({ buffer }) => new Float64Array(buffer));
  }

  text(field: TextField): { values: readonly string[]; codes: Uint16Array } {
    return { values: this.values(field), codes: this.textCodes(field) };
  }

  valueAt(field: TextField, row: number): string {
    return this.sharedValue(field) ?? this.dictionary(field).at(this.textCodes(field)[row]!);
  }

  values(field: TextField): readonly string[] {
    return this.dictionary(field).values;
  }

  /** Each value after a line feed. Only for a field whose values differ. */
  valueColumn(field: TextField): Column {
    return this.stored((this.layout.text[field] as { values: BlobRef }).values);
  }

  codeColumn(field: TextField): Column {
    const column = this.layout.text[field];
    if (typeof column === 'object') return this.stored(column.codes);
    return this.constantColumn(column === undefined ? 0 : 1);
  }

  numberColumn(name: 'code' | 'flags' | 'duration' | 'fingerprint'): Column {
    const blob = this.layout.numbers[name];
    if (blob) return this.stored(blob);
    return name === 'duration' ? toColumn(this.durations()) : this.constantColumn(0);
  }

  timeColumn(): Column {
    return this.isInUtc ? this.stored(this.layout.numbers.time!) : toColumn(this.times());
  }

  constantColumn(code: number): Column {
    return { byteLength: this.count, copyTo: (target) => target.fill(code, 0, this.count) };
  }

  /** The value that all records share, '' if none has one, or null if they differ. */
  sharedValue(field: TextField): string | null {
    const column = this.layout.text[field] ?? '';
    return typeof column === 'string' ? column : null;
  }

  /** Pairs of phrase number and row. */
  phraseHits(): Uint16Array {
    const blob = this.layout.phrases?.hits;
    return blob ? this.load(blob, ({ buffer }) => new Uint16Array(buffer)) : ZEROS.subarray(0, 0);
  }

  /** Returns a lookup of the text that the index holds for a row, to be used `wanted` times. */
  storedText(wanted: number): (row: number) => Buffer | undefined {
    const { layout, home } = this;
    const { stored } = layout;
    if (!stored) return () => undefined;
    const spans = this.load(stored.index, ({ buffer }) => {
      const index = new Uint32Array(buffer);
      const byRow = new Uint32Array(2 * this.count);
      for (let at = 0; at < index.length; at += 3) {
        byRow[2 * index[at]!] = index[at + 1]! + 1;
        byRow[2 * index[at]! + 1] = index[at + 2]!;
      }
      return byRow;
    });
    const isSparse = wanted * BYTES_PER_LONE_TEXT < stored.bytes[1];
    return (row) => {
      const [start, end] = [spans[2 * row]! - 1, spans[2 * row + 1]!];
      if (start < 0) return undefined;
      if (!isSparse) return this.load(stored.bytes, (all) => all).subarray(start, end);
      return Buffer.from(home.packs.view(home.pack, stored.bytes, start, end));
    };
  }

  /** A page may take a row or two from each of a hundred segments. */
  prefersPicking(wanted: number): boolean {
    if (this.home.cache.has(this.layout.numbers.offset!)) return false;
    this.pickedSoFar += Math.max(wanted, FEWEST_PICKED);
    if (this.pickedSoFar * ROWS_PER_PICKED_ROW <= this.count) return true;
    // The columns are loaded now, and the count starts again for when they have left the cache.
    this.pickedSoFar = 0;
    return false;
  }

  idAt(row: number): RecordId {
    return this.firstId + row;
  }

  /** Returns a maker of rows that has fetched the columns once. */
  rowReader(): (index: number) => Row {
    const { file, source } = this;
    const [times, lines, flags] = [this.times(), this.lines(), this.flags()];
    const [codes, durations] = [this.codes(), this.durations()];
    const columns = TEXT_FIELDS.filter((field) => field in this.layout.text).map((field) => ({
      field,
      dictionary: this.dictionary(field),
      codes: this.textCodes(field),
    }));
    return (index) => {
      const time = Number.isNaN(times[index]) ? null : times[index]!;
      const line = lines[index]!;
      const row: Row = { id: this.idAt(index), source, file, line, time, flags: flags[index]! };
      if (codes[index]) row.code = codes[index];
      if (!Number.isNaN(durations[index])) row.duration = durations[index];
      for (const column of columns) {
        const value = column.dictionary.at(column.codes[index]!);
        if (value) row[column.field] = value;
      }
      return row;
    };
  }

  private get isInUtc(): boolean {
    return this.layout.clocks.every(([flags]) => flags === 0);
  }

  private stored(blob: BlobRef): Column {
    return {
      byteLength: blob[1],
      copyTo: (target) => this.home.packs.copy(this.home.pack, blob, target),
    };
  }

  private dictionary(field: TextField): Dictionary {
    const column = this.layout.text[field];
    if (typeof column !== 'object')
      return new Dictionary(column === undefined ? '' : `\n${column}`);
    return this.load(column.values, (b) => new Dictionary(b.toString()), DICTIONARY_WEIGHT);
  }

  private textCodes(field: TextField): Uint16Array {
    const column = this.layout.text[field];
    if (typeof column === 'string') return ONES.subarray(0, this.count);
    if (column?.codes[1] !== this.layout.count) return this.smallNumbers(column?.codes);
    return this.loadCells(column.codes, (bytes) => new Uint16Array(bytes), 2);
  }

  private smallNumbers(blob: BlobRef | undefined): Uint16Array {
    if (!blob) return ZEROS.subarray(0, this.count);
    return this.loadCells(blob, ({ buffer }) => new Uint16Array(buffer));
  }

  /** A column with a cell for each row. */
  protected loadCells<Value extends object>(blob: BlobRef, parse: Parse<Value>, weight = 1): Value {
    return this.load(blob, parse, weight);
  }

  private load<Value extends object>(blob: BlobRef, parse: Parse<Value>, weight = 1): Value {
    let value = this.home.cache.get(blob) as Value | undefined;
    if (!value) {
      value = parse(this.home.packs.read(this.home.pack, blob));
      this.home.cache.set(blob, value, { size: Math.ceil(blob[1] * weight) + 1 });
    }
    return value;
  }
}

export function toColumn({ buffer, byteOffset, byteLength }: ArrayBufferView): Column {
  return {
    byteLength,
    copyTo: (target) => target.set(new Uint8Array(buffer, byteOffset, byteLength)),
  };
}

function shifted(times: Float64Array, shift: number): Float64Array {
  for (let row = 0; row < times.length; row++) times[row]! += shift;
  return times;
}

export function spanning(ranges: Iterable<TimeRange | null>): TimeRange | null {
  let from = Infinity;
  let to = -Infinity;
  for (const range of ranges) {
    if (!range) continue;
    from = Math.min(from, range.from);
    to = Math.max(to, range.to);
  }
  return from <= to ? { from, to } : null;
}
