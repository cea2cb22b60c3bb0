import type { Source, TimeRange } from './records';

/** Something that could not be read or analysed. */
export interface Problem {
  file: string;
  line: number | null;
  /** The cause, and what was lost, in a sentence. */
  message: string;
  /** `cut`: a download, an archive or a compressed file ends early, so what came later is lost. */
  kind?: 'cut';
}

export interface FileInfo {
  path: string;
  format: string;
  /** The kind of record that the file holds, if it holds any. */
  source: Source | null;
  /** After decompression. */
  bytes: number;
  records: number;
  /** Journal entries and audit events that were told before. They are not among `records`. */
  repeatedRecords?: number;
  skippedLines: number;
  problems: Problem[];
  range: TimeRange | null;
  /** A year or zone that the file lacks and that was assumed, in a sentence each. */
  assumptions: string[];
  /** The file that holds all of this one's content. A duplicate adds nothing to any count. */
  duplicateOf: string | null;
}

/** Names a kind of document and carries its type from the reader to the rules. */
export interface DocumentKind<Data> {
  readonly name: string;
  /** Never set: it ties `Data` to the kind. */
  readonly data?: Data;
}

/** Something read from a run that is not a time series. `data` must survive JSON. */
export interface RunDocument<Data> {
  file: string;
  line: number;
  data: Data;
}

/** What the CI system says of the run. */
export interface Job {
  name: string | null;
  build: string | null;
  commit: string | null;
  result: string | null;
  platform: string | null;
  url: string | null;
  started: number | null;
  finished: number | null;
}
