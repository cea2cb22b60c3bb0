import { readFileSync } from 'node:fs';
import { assetPath } from '../../model/assets';
import type { RecordBatch, TextColumn } from '../format';
import { columnsOf, EVENT_FIELDS } from './event';
import type { FoundEvent } from './line-parser';

/** Node has it, but its types come only with the DOM's. */
declare const WebAssembly: {
  Module: new (bytes: Uint8Array) => object;
  Instance: new (module: object) => { exports: unknown };
};

/** The exports of assembly/index.ts. Those in capitals are constants. */
type Assembly = Record<Uppercase<string>, { value: number }> & {
  memory: { buffer: ArrayBuffer };
  clear(seed: number): void;
  scan(from: number, to: number, line: number, offset: number): number;
  rowCount(): number;
  addRow(): number;
  isFull(): number;
  intern(field: number, start: number, length: number): number;
  valueCount(field: number): number;
};

const SCANNED_FIELDS = [...EVENT_FIELDS, 'node'] as const;

let compiled: object | undefined;

/** One batch of columns in WebAssembly memory, and the two ways to add rows to it. */
export class Scanner {
  /** Whole lines are copied here for `scan`. */
  readonly input: Buffer;
  readonly columns: Required<Omit<RecordBatch, 'source' | 'count' | 'text' | 'storedText'>>;
  private readonly assembly: Assembly;
  private readonly memory: Buffer;
  private readonly scratch: Buffer;
  private readonly fields: { codes: Uint16Array; spans: Uint32Array }[];

  constructor() {
    compiled ??= new WebAssembly.Module(readFileSync(assetPath('audit-scanner.wasm')));
    const assembly = new WebAssembly.Instance(compiled).exports as Assembly;
    const { buffer } = assembly.memory;
    const constant = (name: Uppercase<string>): number => assembly[name]!.value;
    const items = constant('COLUMN_ITEMS');
    this.assembly = assembly;
    this.memory = Buffer.from(buffer);
    this.input = Buffer.from(buffer, constant('INPUT'), constant('INPUT_BYTES'));
    this.scratch = Buffer.from(buffer, constant('SCRATCH'), constant('MAX_VALUE_BYTES'));
    this.columns = {
      line: new Uint32Array(buffer, constant('LINES'), items),
      offset: new Float64Array(buffer, constant('OFFSETS'), items),
      length: new Uint32Array(buffer, constant('LENGTHS'), items),
      time: new Float64Array(buffer, constant('TIMES'), items),
      flags: new Uint16Array(buffer, constant('FLAGS'), items),
      code: new Uint16Array(buffer, constant('CODES'), items),
      duration: new Float64Array(buffer, constant('DURATIONS'), items),
    };
    this.fields = SCANNED_FIELDS.map((_, field) => ({
      codes: new Uint16Array(buffer, constant('TEXT_CODES') + field * items * 2, items),
      spans: new Uint32Array(buffer, constant('VALUES') + field * items * 8, items * 2),
    }));
  }

  get rowCount(): number {
    return this.assembly.rowCount();
  }

  get isFull(): boolean {
    return this.assembly.isFull() !== 0;
  }

  clear(): void {
    this.assembly.clear(Math.random() * 2 ** 32);
  }

  /** Adds a row a line until it is unsure of one or is full. Gives where in `input` it stopped. */
  scan(from: number, to: number, line: number, inputOffset: number): number {
    return this.assembly.scan(from, to, line, inputOffset);
  }

  /** Adds a row for a parsed event, and gives its index. */
  add({ event, line, offset, length, node }: FoundEvent): number {
    const { time, flags, code, duration, text } = columnsOf(event);
    const row = this.assembly.addRow();
    this.columns.line[row] = line;
    this.columns.offset[row] = offset;
    this.columns.length[row] = length;
    this.columns.time[row] = time;
    this.columns.flags[row] = flags;
    this.columns.code[row] = code;
    this.columns.duration[row] = duration;
    SCANNED_FIELDS.forEach((name, field) => {
      this.fields[field]!.codes[row] = this.intern(field, name === 'node' ? node : text[name]);
    });
    return row;
  }

  /** The columns in which any row has a value. They are valid until `clear`. */
  textColumns(): RecordBatch['text'] {
    const columns: RecordBatch['text'] = {};
    SCANNED_FIELDS.forEach((name, field) => {
      if (this.assembly.valueCount(field) > 0) columns[name] = this.textColumn(field);
    });
    return columns;
  }

  private textColumn(field: number): TextColumn {
    const { codes, spans } = this.fields[field]!;
    const values = [''];
    for (let code = 1, last = this.assembly.valueCount(field); code <= last; code++) {
      const start = spans[code * 2]!;
      values.push(this.memory.toString('utf8', start, start + spans[code * 2 + 1]!));
    }
    return { values, codes };
  }

  /** A value is cut to the size of the scratch space; the record's text keeps all of it. */
  private intern(field: number, value: string | undefined): number {
    if (value === undefined) return 0;
    return this.assembly.intern(field, this.scratch.byteOffset, this.scratch.write(value));
  }
}
