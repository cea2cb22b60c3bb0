import {
  MAX_BATCH_RECORDS,
  oneLine,
  type RecordBatch,
  type RecordWriter,
  type TextColumn,
} from '../formats/format';
import type { Source, TextField } from '../model/records';

const MAX_STORED_CHARACTERS = 8 << 20;

/** A thread reads one file at a time, so its files share these arrays. */
export class ColumnArrays {
  readonly line = new Uint32Array(MAX_BATCH_RECORDS);
  readonly offset = new Float64Array(MAX_BATCH_RECORDS);
  readonly length = new Uint32Array(MAX_BATCH_RECORDS);
  readonly time = new Float64Array(MAX_BATCH_RECORDS);
  readonly flags = new Uint16Array(MAX_BATCH_RECORDS);
  /** All 0 between batches. */
  readonly fingerprint = new Float64Array(MAX_BATCH_RECORDS);
  readonly entryClock = new Float64Array(MAX_BATCH_RECORDS);
  readonly text: Partial<Record<TextField, Uint16Array>> = {};
}

/** Gathers records that are written one by one into batches. */
export class RecordBuffer implements RecordWriter {
  /** The last record added. */
  row = -1;
  private readonly columns = new Map<TextField, TextColumnBuffer>();
  private storedText = new Map<number, Buffer>();
  private storedCharacters = 0;
  private hasEntries = false;

  constructor(
    private readonly source: Source,
    private readonly arrays: ColumnArrays,
    private readonly onBatch: (batch: RecordBatch) => void,
  ) {}

  add(line: number, offset: number, length: number, time: number, flags: number): void {
    if (this.row === MAX_BATCH_RECORDS - 1 || this.storedCharacters > MAX_STORED_CHARACTERS) {
      this.flush();
    }
    const { arrays } = this;
    const row = ++this.row;
    arrays.line[row] = line;
    arrays.offset[row] = offset;
    arrays.length[row] = length;
    arrays.time[row] = time;
    arrays.flags[row] = flags;
  }

  extend(endOffset: number): void {
    this.arrays.length[this.row] = endOffset - this.arrays.offset[this.row]!;
  }

  setEntry(fingerprint: number, clock: number): void {
    this.arrays.fingerprint[this.row] = fingerprint;
    this.arrays.entryClock[this.row] = clock;
    this.hasEntries = true;
  }

  column(field: TextField): TextColumnBuffer {
    let column = this.columns.get(field);
    if (!column) {
      const codes = (this.arrays.text[field] ??= new Uint16Array(MAX_BATCH_RECORDS));
      this.columns.set(field, (column = new TextColumnBuffer(this, codes)));
    }
    return column;
  }

  setText(text: string): void {
    this.storedText.set(this.row, Buffer.from(text));
    this.storedCharacters += text.length;
  }

  fill(field: TextField, value: string | undefined): void {
    this.column(field).fallback = value;
  }

  flush(): void {
    const count = this.row + 1;
    if (count === 0) return;
    const { source, storedText } = this;
    const { line, offset, length, time, flags, fingerprint, entryClock } = this.arrays;
    const text: RecordBatch['text'] = {};
    for (const [field, column] of this.columns) text[field] = column.finish(count);
    const batch = { source, count, line, offset, length, time, flags, text, storedText };
    try {
      this.onBatch(this.hasEntries ? { ...batch, fingerprint, entryClock } : batch);
    } finally {
      if (this.hasEntries) fingerprint.fill(0, 0, count);
      this.hasEntries = false;
      for (const column of this.columns.values()) column.clear(count);
      this.storedText = new Map();
      this.storedCharacters = 0;
      this.row = -1;
    }
  }
}

class TextColumnBuffer {
  fallback: string | undefined;
  private values = [''];
  private readonly known = new Map<string, number>();
  private lastValue = '';
  private lastCode = 0;

  constructor(
    private readonly records: RecordBuffer,
    private readonly codes: Uint16Array,
  ) {}

  set(value: string | undefined): void {
    if (!value) return;
    if (value !== this.lastValue) {
      this.lastCode = this.dictionaryCode(value);
      this.lastValue = value;
    }
    this.codes[this.records.row] = this.lastCode;
  }

  finish(count: number): TextColumn | string | undefined {
    const { codes, fallback } = this;
    if (this.values.length === 1) return fallback;
    if (fallback && codes.subarray(0, count).includes(0)) {
      const code = this.dictionaryCode(fallback);
      for (let row = 0; row < count; row++) if (codes[row] === 0) codes[row] = code;
    }
    const values = Buffer.from(this.values.map(oneLine).join('\n'));
    return { values, size: this.values.length - 1, codes };
  }

  clear(count: number): void {
    this.codes.fill(0, 0, count);
    this.values = [''];
    this.known.clear();
    this.lastValue = '';
  }

  private dictionaryCode(value: string): number {
    let code = this.known.get(value);
    if (code === undefined) this.known.set(value, (code = this.values.push(value) - 1));
    return code;
  }
}
