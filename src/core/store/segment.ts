import type { LRUCache } from 'lru-cache';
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
import { SEGMENT_ID_SPAN, type BlobRef, type FileLayout, type SegmentLayout } from './layout';
import type { Segment } from './store';

/** Shared by every segment that lacks a column. Never written to. */
const ZEROS = new Uint16Array(SEGMENT_ID_SPAN);
const ONES = new Uint16Array(SEGMENT_ID_SPAN).fill(1);
const NOT_NUMBERS = new Float64Array(SEGMENT_ID_SPAN).fill(NaN);
const NO_VALUES = new Dictionary('');
/** Roughly what a dictionary takes in memory for each byte on disk. Large ones are seldom split. */
const DICTIONARY_WEIGHT = 1.25;

export type ColumnCache = LRUCache<BlobRef, object>;

/** Where a segment sits in its run. */
export interface SegmentHome {
  layout: FileLayout;
  /** The lines of the file before this segment's part. */
  lineBase: number;
  clock: Clock;
  cache: ColumnCache;
  readBlob(blob: BlobRef): Buffer<ArrayBuffer>;
}

/** Loads columns as they are asked for, into a cache of bounded size. */
export class StoredSegment implements Segment {
  readonly file: string;
  readonly source: Source;
  readonly count: number;
  readonly firstLine: number;
  readonly range: TimeRange | null;

  constructor(
    readonly firstId: RecordId,
    readonly layout: SegmentLayout,
    readonly home: SegmentHome,
  ) {
    this.file = home.layout.artifact.path;
    this.source = layout.source;
    this.count = layout.count;
    this.firstLine = layout.firstLine + home.lineBase;
    this.range = spanning(
      layout.clocks.map(([flags, from, to]) => ({
        from: home.clock.resolve(from, flags),
        to: home.clock.resolve(to, flags),
      })),
    );
  }

  times(): Float64Array {
    return this.load(this.layout.numbers.time!, ({ buffer }) => {
      const times = new Float64Array(buffer);
      if (this.layout.clocks.every(([flags]) => flags === 0)) return times;
      const flags = this.flags();
      for (let row = 0; row < times.length; row++) {
        times[row] = this.home.clock.resolve(times[row]!, flags[row]! & CLOCK_FLAGS);
      }
      return times;
    });
  }

  lines(): Uint32Array {
    return this.load(this.layout.numbers.line!, ({ buffer }) => {
      const lines = new Uint32Array(buffer);
      for (let row = 0; row < lines.length; row++) lines[row]! += this.home.lineBase;
      return lines;
    });
  }

  offsets(): Float64Array {
    return this.load(this.layout.numbers.offset!, ({ buffer }) => new Float64Array(buffer));
  }

  lengths(): Uint32Array {
    return this.load(this.layout.numbers.length!, ({ buffer }) => new Uint32Array(buffer));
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
    return this.load(blob, ({ buffer }) => new Float64Array(buffer));
  }

  text(field: TextField): { values: readonly string[]; codes: Uint16Array } {
    return { values: this.dictionary(field).values, codes: this.textCodes(field) };
  }

  dictionary(field: TextField): Dictionary {
    const column = this.layout.text[field];
    if (column === undefined) return NO_VALUES;
    if (typeof column === 'string') return new Dictionary(`\n${column}`);
    return this.load(column.values, (b) => new Dictionary(b.toString()), DICTIONARY_WEIGHT);
  }

  textCodes(field: TextField): Uint16Array {
    const column = this.layout.text[field];
    if (typeof column === 'string') return ONES.subarray(0, this.count);
    return this.smallNumbers(column?.codes);
  }

  /** The value that all records share, '' if none has one, or null if they differ. */
  sharedValue(field: TextField): string | null {
    const column = this.layout.text[field] ?? '';
    return typeof column === 'string' ? column : null;
  }

  /** Pairs of phrase number and row. */
  phraseHits(): Uint16Array {
    const blob = this.layout.phrases?.hits;
    return blob ? this.smallNumbers(blob) : ZEROS.subarray(0, 0);
  }

  /** Returns a lookup of the text that the index holds for a row. */
  storedText(): (row: number) => Buffer | undefined {
    const { stored } = this.layout;
    if (!stored) return () => undefined;
    const spans = this.load(stored.index, ({ buffer }) => {
      const index = new Uint32Array(buffer);
      const byRow = new Map<number, [number, number]>();
      for (let i = 0; i < index.length; i += 3)
        byRow.set(index[i]!, [index[i + 1]!, index[i + 2]!]);
      return byRow;
    });
    let bytes: Buffer | undefined;
    return (row) => {
      const span = spans.get(row);
      return span && (bytes ??= this.load(stored.bytes, (all) => all)).subarray(...span);
    };
  }

  /** Returns a maker of rows that has fetched the columns once. */
  rowReader(): (index: number) => Row {
    const { file, source, firstId } = this;
    const [times, lines, flags] = [this.times(), this.lines(), this.flags()];
    const [codes, durations] = [this.codes(), this.durations()];
    const columns = TEXT_FIELDS.filter((field) => field in this.layout.text).map((field) => ({
      field,
      ...this.text(field),
    }));
    return (index) => {
      const time = Number.isNaN(times[index]) ? null : times[index]!;
      const line = lines[index]!;
      const row: Row = { id: firstId + index, source, file, line, time, flags: flags[index]! };
      if (codes[index]) row.code = codes[index];
      if (!Number.isNaN(durations[index])) row.duration = durations[index];
      for (const column of columns) {
        const value = column.values[column.codes[index]!];
        if (value) row[column.field] = value;
      }
      return row;
    };
  }

  private smallNumbers(blob: BlobRef | undefined): Uint16Array {
    if (!blob) return ZEROS.subarray(0, this.count);
    return this.load(blob, ({ buffer }) => new Uint16Array(buffer));
  }

  private load<Value extends object>(
    blob: BlobRef,
    parse: (bytes: Buffer<ArrayBuffer>) => Value,
    weight = 1,
  ): Value {
    let value = this.home.cache.get(blob) as Value | undefined;
    if (!value) {
      value = parse(this.home.readBlob(blob));
      this.home.cache.set(blob, value, { size: Math.ceil(blob[1] * weight) + 1 });
    }
    return value;
  }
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
