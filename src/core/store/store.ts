import type { DocumentKind, FileInfo, RunDocument } from '../model/files';
import type {
  FullRecord,
  Instant,
  RecordId,
  Row,
  Source,
  TextField,
  TimeRange,
} from '../model/records';

/**
 * An indexed run, as rules see it. Duplicate files appear in `files` and nowhere else. A journal
 * entry or audit event that is told several times is found once, though `readLines` shows each.
 */
export interface Store {
  /** Set where this shows only some of a run's files. */
  readonly whole?: Store;
  readonly files: readonly FileInfo[];
  readonly range: TimeRange | null;
  documents<Data>(kind: DocumentKind<Data>): RunDocument<Data>[];
  /** Ids in time order, then file order. Records with no time come last. */
  select(filter: Filter): Promise<RecordId[]>;
  /** The same ids file by file, which spares loading and sorting their times. */
  selectInFileOrder(filter: Filter): Promise<RecordId[]>;
  /** What a query that a user could type finds, file by file. */
  search(query: string): Promise<RecordId[]>;
  /** A filter's records as columns, segment by segment. */
  selectColumns(filter: Omit<Filter, 'limit'>): Promise<Columns[]>;
  /** The values that a field has among the matches. It lists no record. */
  distinct(field: TextField, filter: Omit<Filter, 'limit'>): Promise<string[]>;
  /** Columns only: no file is touched. */
  row(id: RecordId): Row;
  /** Fetches and decodes text, in the order given. It costs microseconds a record. */
  read(ids: readonly RecordId[]): Promise<FullRecord[]>;
  /** The text alone. For records that lie far apart it is much cheaper than `read`. */
  readTexts(ids: readonly RecordId[]): Promise<string[]>;
  /** `select`, then `read`, less the lines that a log holds twice. */
  find(filter: Filter): Promise<FullRecord[]>;
  /** The records of a file that begin on lines `from` to `to`, in line order. */
  readLines(file: string, from: number, to: number): Promise<FullRecord[]>;
  /** A stretch of a file's decoded bytes. */
  readBytes(file: string, offset: number, length: number): Promise<Buffer>;
  /** For passes over millions of records: the segments that may hold a match. */
  segments(filter?: SegmentFilter): Segment[];
  /** Dates a zoneless or yearless time from a document as the file's records would be dated. */
  resolveTime(file: string, time: Instant, flags: number): Instant;
  /**
   * The file's times give no zone, and nothing in the run shows it. They are taken as UTC, and may
   * be whole hours off those of any other file.
   */
  isZoneAssumed(file: string): boolean;
}

/** One value, any of several, or a test. A record that lacks the field is tested as ''. */
export type TextMatch = string | readonly string[] | ((value: string) => boolean);

export interface SegmentFilter {
  source?: Source | readonly Source[];
  file?: TextMatch;
  /** Inclusive. Records with no time match neither bound. */
  from?: Instant;
  to?: Instant;
}

export interface Filter extends SegmentFilter, Partial<Record<TextField, TextMatch>> {
  /** Far cheaper than a test of each name. */
  namePrefix?: string;
  /** Given 0 for a record with no code. */
  code?: (code: number) => boolean;
  minDurationSec?: number;
  /** Has any of these `Flag` bits. */
  anyFlag?: number;
  /**
   * The record's text holds any of these, exactly. In logs and journals, those that a rule or the
   * cluster model lists are looked up in the index; any other costs a scan of the text.
   */
  phrases?: readonly string[];
  /** Keep only the earliest so many. */
  limit?: number;
}

/** Up to 65,535 neighbouring records. Record `i` has the id `firstId + i`. */
export interface Segment extends Columns {
  readonly firstId: RecordId;
  readonly range: TimeRange | null;
}

/** Records of one file, in file order. */
export interface Columns {
  readonly file: string;
  readonly source: Source;
  readonly count: number;
  idAt(row: number): RecordId;
  /** NaN when not known. */
  times(): Float64Array;
  lines(): Uint32Array;
  flags(): Uint16Array;
  /** 0 when there is none. */
  codes(): Uint16Array;
  /** Seconds; NaN when there is none. */
  durations(): Float64Array;
  /** '' when it has none. For a few records it is cheaper than `text`. */
  valueAt(field: TextField, row: number): string;
  /** `values[codes[i]]` is record `i`'s value, and '' when it has none. */
  text(field: TextField): { values: readonly string[]; codes: Uint16Array };
}
