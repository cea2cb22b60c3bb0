import type { Block } from '../artifacts/artifact';
import type { DocumentKind } from '../model/files';
import type { Content, Instant, Source, TextField } from '../model/records';

/** One kind of file. The first format in the list that recognises a file reads it. */
export interface Format {
  /** Shown as `files[].format`. Several formats may share one. */
  name: string;
  /** Unique among formats, and kept in the cache. Defaults to `name`. */
  id?: string;
  /** What such a file says depends on where it lies, so one with the same bytes is no copy. */
  dependsOnPath?: boolean;
  recognises(head: Head): boolean;
  /** Bad lines go to the sink. A throw costs the rest of this file only. */
  read(input: FormatInput, sink: Sink): Promise<void>;
  /** Takes the envelopes off a record that `read` wrote. Needed by formats that write records. */
  decode?(text: string): Content;
  /**
   * Lets workers share a large file: each range begins at a line for which this is true. A range
   * counts lines from 1, and its reader must call `sink.countLines`.
   */
  startsRecord?(line: string): boolean;
}

export interface Head {
  path: string;
  /** The first 64 KiB, after any BOM and leading NULs. The last line may be cut. */
  bytes: Buffer;
  text: string;
  /** The head is the whole file. */
  complete: boolean;
}

export interface FormatInput {
  /** The file's head, also when reading a later range. */
  head: Head;
  /** Reading any record again will mean expanding the whole file, unless its text is stored. */
  isCompressed?: boolean;
  /** Blocks that end at a line end, except the last. Call this or `chunks`, once. They are read
   * `into` a buffer of the caller's, if they fit. */
  lines(into?: Buffer): AsyncIterable<Block>;
  /** Blocks that end anywhere. */
  chunks(): AsyncIterable<Block>;
}

export interface Sink {
  /** Each source has one writer, and only the one last asked for may be used. */
  records(source: Source): RecordWriter;
  /** Writes whole columns at once. Do not mix it with `records` in one file. */
  batch(batch: RecordBatch): void;
  document<Data>(kind: DocumentKind<Data>, line: number, data: Data): void;
  /** Counts things that are not records, such as test cases, in `files[].records`. */
  countItems(count: number): void;
  /** The number of line ends read. */
  countLines(count: number): void;
  /** `cause` is a fixed phrase: lines with the same one are listed together. */
  skipLine(line: number, cause: string): void;
  problem(message: string, line?: number): void;
  /** A moment that the file is known to be near. It dates lines that give no year. */
  noteDate(time: Instant): void;
  /** Minutes east of UTC of the clock behind this file's zoneless times. */
  noteZone(offsetMinutes: number): void;
}

/** Appends records in file order. All but `add` and `fill` apply to the last one added. */
export interface RecordWriter {
  /** `time` is NaN when not known. `offset` and `length` are decoded bytes, less the line end. */
  add(line: number, offset: number, length: number, time: Instant, flags: number): void;
  /** Makes the record run on to `endOffset`, for continuation lines and fragments. */
  extend(endOffset: number): void;
  /** Marks it as a journal entry. `clock` is its header's time, or NaN. */
  setEntry(fingerprint: number, clock: number): void;
  /** Get a column once, then set it for each record. */
  column(field: TextField): { set(value: string | undefined): void };
  /** Stores the record's text in the index, for records whose bytes cannot be decoded alone. */
  setText(text: string): void;
  /** The value for every record that sets none, such as a node taken from the path. */
  fill(field: TextField, value: string | undefined): void;
}

export const MAX_BATCH_RECORDS = 65_535;

/** Arrays hold at least `count` items, and are free for reuse when `batch` returns. */
export interface RecordBatch {
  source: Source;
  count: number;
  line: Uint32Array;
  offset: Float64Array;
  length: Uint32Array;
  time: Float64Array;
  flags: Uint16Array;
  /** 0 when there is none. */
  code?: Uint16Array;
  /** Seconds; NaN when there is none. */
  duration?: Float64Array;
  /** Equal for two tellings of one audit event or journal message, and 0 for any other record. */
  fingerprint?: Float64Array;
  /** Of journal entries, on any clock that shows their order. It is not stored. */
  entryClock?: Float64Array;
  /** A string is the value of every record. */
  text: Partial<Record<TextField, TextColumn | string>>;
  /**
   * Text to store in the index, by row: where the bytes cannot be decoded alone, and where rules
   * are likely to ask, which spares them expanding a compressed file.
   */
  storedText?: Map<number, Buffer>;
}

export interface TextColumn {
  /** Each value after a line feed, in UTF-8. A record's code counts them from 1, and 0 is "none". */
  values: Buffer;
  size: number;
  codes: Uint16Array;
}

/** Line feeds separate a column's values, so a value may hold none. */
export function oneLine(value: string): string {
  return value.includes('\n') ? value.replaceAll('\n', ' ') : value;
}
