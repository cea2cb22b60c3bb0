import type { BrowsingRequests } from './browsing';
import type { TimelineSpan } from './charts';
import type { Digest } from './digest';
import type { FileInfo, Job, Problem } from './files';
import type { Finding, Json } from './findings';
import type { ObjectReply, ObjectRequest, Overview, PodLog, PodLogRequest } from './objects';
import type { SourcePlace } from './places';
import type { FullRecord, Instant, Position, RecordId, Source, TimeRange } from './records';
import type { TestResult, Verdict } from './tests';

export interface Triage {
  /** The folder, archive or file that was opened, absolute. */
  path: string;
  name: string;
  job: Job;
  verdict: Verdict;
  range: TimeRange | null;
  records: Record<Source, number>;
  files: FileInfo[];
  /** Problems that belong to no one file, such as a rule that threw. */
  problems: Problem[];
  /** One for each cluster, in a run that has no tests. */
  overviews: Overview[];
  /** Failures first. */
  tests: TestResult[];
  /** Most important first. */
  findings: Finding[];
}

export interface TriageRequest {
  /** Workspace folders in which to find tests, units and configs. */
  sourceRoots?: string[];
  signatureFiles?: string[];
  /** Where unit files and drop-ins are installed, by their path in a source root. */
  installPaths?: Record<string, string>;
}

/** The records that a query matches, merged by time. Those with no time come last. */
export interface Selection {
  query: string;
  range?: TimeRange;
}

export interface RecordPage {
  total: number;
  records: FullRecord[];
}

export interface Groups {
  total: number;
  /** Largest first. A null value counts the records that lack the field. Ranges come on request. */
  groups: { value: string | null; count: number; range: TimeRange | null }[];
}

export interface FieldValues {
  /** Records in the selection. */
  total: number;
  /** How many values there are, with those beyond the limit. */
  distinct: number;
  /** Commonest first. */
  values: { value: string; count: number }[];
}

export interface Freshness {
  /** The same for as long as the same files are indexed. */
  fingerprint: string;
  /** On disk, since then. After `grown`, every indexed line is still where it was. */
  change: 'none' | 'grown' | 'replaced' | 'gone';
}

export interface Histogram extends TimeRange {
  series: { value: string | null; counts: number[] }[];
}

export interface RecordDetail extends FullRecord {
  /** "Same request", "Same pod", "Around this", where they apply. */
  related: { label: string; query: string }[];
}

export interface LinePage {
  /** Number of the first of `lines`. */
  from: number;
  lines: string[];
  totalLines: number;
}

export interface LatencyTable {
  /** Which evidence the table was computed from, and what that leaves out. */
  basis: string | null;
  note: string | null;
  rows: Record<string, Json>[];
}

export interface SharingRequest extends TriageRequest {
  /** Replace addresses, hosts and user names. */
  anonymize: boolean;
}

/**
 * What an open run can be asked; `run/requests.ts` holds the schema and the answer of each. Requests
 * and replies are plain data. Credentials are masked in all but `lines`, which shows a file as it is.
 */
export interface RunRequests extends BrowsingRequests {
  triage(request: TriageRequest, signal?: AbortSignal): Promise<Triage>;
  /** A summary of the run or of one finding, with the triage that it tells of. */
  markdown(
    request: SharingRequest & { findingId?: string },
    signal?: AbortSignal,
  ): Promise<{ triage: Triage; text: string }>;
  sarif(request: SharingRequest, signal?: AbortSignal): Promise<{ triage: Triage; log: object }>;
  /** Finds tests in the workspace, by test id. */
  locateTests(
    request: { sourceRoots: string[]; testIds: string[] },
    signal?: AbortSignal,
  ): Promise<Record<string, SourcePlace>>;
  timeline(request: TriageRequest, signal?: AbortSignal): Promise<TimelineSpan[]>;
  /** The cluster's overview, a kind's objects, or one object's history. */
  object(request: ObjectRequest, signal?: AbortSignal): Promise<ObjectReply>;
  podLog(request: PodLogRequest, signal?: AbortSignal): Promise<PodLog>;
  latency(request: object, signal?: AbortSignal): Promise<LatencyTable>;
  /** What the run complained of, to compare with another run. It scans every log. */
  digest(request: object, signal?: AbortSignal): Promise<Digest>;
  records(
    request: Selection & { offset: number; limit: number },
    signal?: AbortSignal,
  ): Promise<RecordPage>;
  /** The offset in the selection of the first record at or after `time`. */
  offsetAtTime(request: Selection & { time: Instant }, signal?: AbortSignal): Promise<number>;
  countBy(
    request: Selection & { field: string; limit?: number; withRanges?: boolean },
    signal?: AbortSignal,
  ): Promise<Groups>;
  /** `containing` ignores case. */
  values(
    request: Selection & { field: string; containing?: string; limit: number },
    signal?: AbortSignal,
  ): Promise<FieldValues>;
  /** `splitBy` is a field, or `status` for 2xx, 3xx, 4xx, 429 and 5xx. */
  histogram(
    request: Selection & { range: TimeRange; buckets: number; splitBy?: string },
    signal?: AbortSignal,
  ): Promise<Histogram>;
  /** A record by id, or the one that covers a line (else the last before it). */
  record(request: { id: RecordId } | Position, signal?: AbortSignal): Promise<RecordDetail | null>;
  lines(
    request: { file: string; from: number; count: number },
    signal?: AbortSignal,
  ): Promise<LinePage>;
  /** The same, masked. */
  excerpt(
    request: { file: string; from: number; count: number },
    signal?: AbortSignal,
  ): Promise<LinePage>;
  freshness(request: object, signal?: AbortSignal): Promise<Freshness>;
}

export interface Run extends RunRequests {
  close(): Promise<void>;
}

export interface Progress {
  phase: 'indexing' | 'analysing';
  bytesDone: number;
  bytesTotal: number;
  file: string | null;
}

export interface OpenOptions {
  /** Defaults to the user's cache folder. */
  cacheDir?: string;
  cacheLimitBytes?: number;
  /** Ignore what the cache holds. */
  reindex?: boolean;
  threads?: number;
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
  /** What could not be read, for a caller that asks for no triage. */
  onFileProblems?: (problems: Problem[]) => void;
  /** What the small files say, while large ones are still being read. */
  onEarlyTriage?: (triage: Triage) => void;
}
