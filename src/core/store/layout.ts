import type { Artifact } from '../artifacts/artifact';
import type { Fingerprint } from '../model/masking/known-values';
import type { Problem } from '../model/files';
import type { Source, TextField } from '../model/records';

/** Raise it when anything in this file, or the meaning of a stored value, changes. */
export const CACHE_FORMAT = 4;

/** The format of a file that could not be read at all. */
export const UNREADABLE = 'unreadable';

export const SEGMENT_ID_SPAN = 65_536;

/** Where bytes lie in a pack file, and their checksum. */
export type BlobRef = [position: number, length: number, crc: number];

export const NUMBER_COLUMNS = {
  time: Float64Array,
  offset: Float64Array,
  duration: Float64Array,
  fingerprint: Float64Array,
  line: Uint32Array,
  length: Uint32Array,
  flags: Uint16Array,
  code: Uint16Array,
} as const;
export type NumberColumn = keyof typeof NUMBER_COLUMNS;

/** The first and last of the times that resolve alike: same clock flags and, if yearless, month. */
export type ClockSpan = [flags: number, from: number, to: number];

export type RowSpan = [start: number, end: number];

/** Rows that one call of journalctl may have printed. `clock` is that of the first entry. */
export type Printout = [start: number, end: number, clock: number | null];

export interface SegmentLayout {
  source: Source;
  count: number;
  untimed: number;
  firstLine: number;
  /** Some or all of its rows were turned round, because the file has the newest entry first. */
  reversed?: 'some' | 'all';
  /** Present if it holds journal entries. */
  printouts?: Printout[];
  clocks: ClockSpan[];
  numbers: Partial<Record<NumberColumn, BlobRef>>;
  /** One value for all records, or a dictionary and its codes, which take one byte each if they fit. */
  text: Partial<Record<TextField, string | { values: BlobRef; codes: BlobRef }>>;
  /** `index` holds a row, a start and an end for each text. */
  stored?: { index: BlobRef; bytes: BlobRef };
  /** `hits` holds pairs of phrase number and row. Absent when the text was not scanned. */
  phrases?: { present: number[]; hits: BlobRef | null };
}

export interface SkippedLines {
  cause: string;
  count: number;
  /** The first few. */
  lines: number[];
}

/** What one worker made of a file, or of one range of it. Its lines count from the range's start. */
export interface PartLayout {
  pack: string;
  lineCount: number;
  bytes: number;
  items: number;
  segments: SegmentLayout[];
  documents: Record<string, BlobRef>;
  skipped: SkippedLines[];
  problems: Omit<Problem, 'file'>[];
  notedDate: number | null;
  notedZone: number | null;
  /** The node of its first record. */
  node: string | null;
  /** The system failed a read, which is no fault of the file. */
  interrupted?: boolean;
  /** Of the values that the file shows to be secret. */
  secrets?: Fingerprint[];
}

export interface FileLayout {
  artifact: Artifact;
  formatId: string;
  /** Equal for files that may be copies of each other. */
  lead: string;
  parts: PartLayout[];
}

/** Rows that tell what others already do. `segment` counts within the file. */
export interface Repeats {
  file: string;
  segment: number;
  rows: RowSpan[];
}

/** The zone of a file that gives none, from moments that `witness` saw too. */
export interface Alignment {
  file: string;
  minutes: number;
  witness: string;
  /** The witness gives no zone either, so the two only agree with each other. */
  isRelative: boolean;
}
