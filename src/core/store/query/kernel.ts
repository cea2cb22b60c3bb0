import { growTo, instantiate, type Assembly } from '../../model/assets';
import { sum } from '../../model/collections';
import { SEGMENT_ID_SPAN } from '../layout';
import type { Column } from '../segment';
import { newBits, NO_ROWS, type Rows } from './rows';

/** The exports of ../assembly/columns/index.ts. */
type ColumnAssembly = Assembly & {
  keepNarrowCodes(words: number): number;
  keepWideCodes(words: number): number;
  keepBetween(words: number, min: number, max: number): number;
  markValues(length: number, needle: number, needleLength: number, answer: number): number;
  find(from: number, length: number, ...needle: [number, number, number, number, boolean]): number;
  countCodes(words: number, wide: boolean): void;
  countAndSpanCodes(words: number, wide: boolean): void;
  countInBuckets(words: number, wide: boolean, ...buckets: number[]): void;
};

/** Equal stretches of time. `last` is the number of the one that ends at `to`. */
export interface Buckets {
  from: number;
  to: number;
  perMillisecond: number;
  last: number;
}

/** By code. The arrays are valid until the kernel's next call. */
export interface Tally {
  counts: Uint32Array;
  earliest: Float64Array;
  latest: Float64Array;
}

export interface Needle {
  /** In lower case if case is ignored. */
  bytes: Buffer;
  /** The places of the two bytes that a log is least likely to hold. */
  rarest: [number, number];
  ignoresCase: boolean;
}

const PADDING = 64;

let shared: Kernel | undefined;

/** No call of it waits, so every query of a thread can share one. */
export function kernel(): Kernel {
  return (shared ??= new Kernel());
}

/**
 * Runs the loops over a segment's rows in WebAssembly. Columns are copied in for each call, which
 * takes less time than finding fresh memory to keep them in.
 */
class Kernel {
  private readonly assembly = instantiate('column-kernel') as ColumnAssembly;
  /** How many counts `countInBuckets` has room for. */
  readonly cells = this.assembly.COUNT_CELLS!.value;

  constructor() {
    growTo(this.assembly, this.assembly.TEXT!.value + PADDING);
  }

  /** A byte for each code, which `keepWanted` reads: 1 to keep its rows, else 0. */
  get wanted(): Buffer {
    return this.bytes('WANTED', SEGMENT_ID_SPAN);
  }

  /** Sets `wanted` for the values that begin with, or are, some text. Gives how many there are. */
  markValues(values: Column, text: string, whole: boolean, wanted: boolean): number {
    const needle = Buffer.from(`\n${text}${whole ? '\n' : ''}`);
    // The search reads a needle's length past the values, so the needle itself lies beyond that.
    const needleAt = values.byteLength + needle.length + PADDING;
    const textAt = this.assembly.TEXT!.value;
    growTo(this.assembly, textAt + needleAt + needle.length + PADDING);
    const memory = this.bytes('TEXT', needleAt + needle.length);
    values.copyTo(memory);
    memory.fill(0, values.byteLength, needleAt).write('\n', values.byteLength);
    needle.copy(memory, needleAt);
    return this.assembly.markValues(values.byteLength, textAt + needleAt, needle.length, +wanted);
  }

  /** Returns a search of `text` for each needle: where it next starts, or -1. Valid until the next call. */
  prepareSearches(text: Buffer, needles: readonly Needle[]): ((from: number) => number)[] {
    const { assembly } = this;
    const textAt = assembly.TEXT!.value;
    let free = text.length + PADDING;
    const size = free + sum(needles.map(({ bytes }) => bytes.length));
    growTo(assembly, textAt + size);
    const memory = this.bytes('TEXT', size);
    memory.set(text);
    return needles.map(({ bytes, rarest: [first, second], ignoresCase }) => {
      const at = textAt + free;
      free += bytes.copy(memory, free);
      return (from) =>
        assembly.find(from, text.length, at, bytes.length, first, second, ignoresCase);
    });
  }

  keepWanted(rows: Rows, codes: Column): Rows {
    const words = this.loadRows(rows);
    const count = this.loadCodes(rows, codes)
      ? this.assembly.keepWideCodes(words)
      : this.assembly.keepNarrowCodes(words);
    return this.rowsLeft(rows, count);
  }

  keepBetween(rows: Rows, numbers: Column, min: number, max: number): Rows {
    numbers.copyTo(this.bytes('NUMBERS', numbers.byteLength));
    return this.rowsLeft(rows, this.assembly.keepBetween(this.loadRows(rows), min, max));
  }

  /** Codes are below `size`. With no `times`, only the counts are set. */
  tally(rows: Rows, codes: Column, size: number, times?: Column): Tally {
    const { assembly } = this;
    const { buffer } = assembly.memory;
    const [words, wide] = [this.loadRows(rows), this.loadCodes(rows, codes)];
    const counts = new Uint32Array(buffer, assembly.COUNTS!.value, size).fill(0);
    const earliest = new Float64Array(buffer, assembly.EARLIEST!.value, size).fill(Infinity);
    const latest = new Float64Array(buffer, assembly.LATEST!.value, size).fill(-Infinity);
    times?.copyTo(this.bytes('NUMBERS', times.byteLength));
    if (times) assembly.countAndSpanCodes(words, wide);
    else assembly.countCodes(words, wide);
    return { counts, earliest, latest };
  }

  /** For each code below `size`, the counts of `span` buckets from `first` on. */
  countInBuckets(
    rows: Rows,
    { codes, size, times }: { codes: Column; size: number; times: Column },
    { from, to, perMillisecond, last }: Buckets,
    [first, span]: [number, number],
  ): Uint32Array {
    const { assembly } = this;
    const [words, wide] = [this.loadRows(rows), this.loadCodes(rows, codes)];
    const counts = new Uint32Array(assembly.memory.buffer, assembly.COUNTS!.value, size * span);
    counts.fill(0);
    times.copyTo(this.bytes('NUMBERS', times.byteLength));
    assembly.countInBuckets(words, wide, from, to, perMillisecond, last, first, span);
    return counts;
  }

  private loadRows({ bits }: Rows): number {
    this.words(bits.length).set(bits);
    return bits.length;
  }

  /** Tells whether the codes take two bytes each. */
  private loadCodes({ rowCount }: Rows, codes: Column): boolean {
    codes.copyTo(this.bytes('CODES', codes.byteLength));
    return codes.byteLength > rowCount;
  }

  private rowsLeft(rows: Rows, count: number): Rows {
    if (count === rows.count) return rows;
    if (count === 0) return NO_ROWS;
    const bits = newBits(rows.bits.length);
    bits.set(this.words(bits.length));
    return { ...rows, count, bits };
  }

  private words(length: number): Uint32Array {
    return new Uint32Array(this.assembly.memory.buffer, this.assembly.BITS!.value, length);
  }

  private bytes(area: Uppercase<string>, length: number): Buffer {
    return Buffer.from(this.assembly.memory.buffer, this.assembly[area]!.value, length);
  }
}
