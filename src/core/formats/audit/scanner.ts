import { instantiate, type Assembly } from '../../model/assets';
import { stringAt } from '../../model/collections';
import { oneLine, type RecordBatch } from '../format';
import { eventColumns, EVENT_FIELDS } from './event';
import type { FoundEvent } from './line-parser';

/** The exports of assembly/index.ts. */
type ScannerAssembly = Assembly & {
  clear(seed: number): void;
  scan(from: number, to: number, line: number, offset: number): number;
  rowCount(): number;
  addRow(): number;
  isFull(): number;
  intern(field: number, start: number, length: number): number;
  fingerprint(id: number, stage: number, time: number): number;
  valueCount(field: number): number;
  joinValues(field: number, at: number): number;
};

const ID_BYTES = 256;
const SCANNED_FIELDS = [...EVENT_FIELDS, 'node'] as const;

/** One batch of columns in WebAssembly memory, and the two ways to add rows to it. */
export class Scanner {
  /** Whole lines are copied here for `scan`. */
  readonly input: Buffer;
  readonly columns: Required<
    Omit<RecordBatch, 'source' | 'count' | 'text' | 'storedText' | 'entryClock'>
  >;
  private readonly assembly: ScannerAssembly;
  private readonly memory: Buffer;
  private readonly scratch: Buffer;
  private readonly textCodes: Uint16Array[];

  constructor() {
    const assembly = instantiate('audit-scanner') as ScannerAssembly;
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
      fingerprint: new Float64Array(buffer, constant('FINGERPRINTS'), items),
    };
    this.textCodes = SCANNED_FIELDS.map(
      (_, field) => new Uint16Array(buffer, constant('TEXT_CODES') + field * items * 2, items),
    );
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
    const { time, flags, code, duration, text } = eventColumns(event);
    const row = this.assembly.addRow();
    this.columns.line[row] = line;
    this.columns.offset[row] = offset;
    this.columns.length[row] = length;
    this.columns.time[row] = time;
    this.columns.flags[row] = flags;
    this.columns.code[row] = code;
    this.columns.duration[row] = duration;
    this.columns.fingerprint[row] = this.fingerprint(stringAt(event, 'auditID'), text.stage, time);
    SCANNED_FIELDS.forEach((name, field) => {
      this.textCodes[field]![row] = this.intern(field, name === 'node' ? node : text[name]);
    });
    return row;
  }

  /** Gives this node to the rows that name none, if some do. */
  fillNode(node: string): void {
    const field = SCANNED_FIELDS.indexOf('node');
    const codes = this.textCodes[field]!.subarray(0, this.rowCount);
    if (this.assembly.valueCount(field) === 0 || !codes.includes(0)) return;
    const code = this.intern(field, node);
    for (let row = 0; row < codes.length; row++) codes[row] ||= code;
  }

  /** The columns in which any row has a value. They are valid until `clear`. */
  textColumns(): RecordBatch['text'] {
    const columns: RecordBatch['text'] = {};
    let at = this.assembly.JOINED!.value;
    SCANNED_FIELDS.forEach((name, field) => {
      const size = this.assembly.valueCount(field);
      const values = this.memory.subarray(at, (at = this.assembly.joinValues(field, at)));
      if (size > 0) columns[name] = { values, size, codes: this.textCodes[field]! };
    });
    return columns;
  }

  private fingerprint(id: string | undefined, stage: string | undefined, time: number): number {
    const place = (text: string | undefined, at: number): number => {
      if (text === undefined) return 0;
      this.scratch.write('"', at + this.scratch.write(text, at, ID_BYTES - 1));
      return this.scratch.byteOffset + at;
    };
    return this.assembly.fingerprint(place(id, 0), place(stage, ID_BYTES), time);
  }

  /** A value is cut to the size of the scratch space; the record's text keeps all of it. */
  private intern(field: number, value: string | undefined): number {
    if (value === undefined) return 0;
    return this.assembly.intern(field, this.scratch.byteOffset, this.scratch.write(oneLine(value)));
  }
}
