/** Milliseconds since the epoch, UTC. The fraction keeps microseconds. */
export type Instant = number;

export interface TimeRange {
  from: Instant;
  to: Instant;
}

/** A line of a file in the run. `!` in a path steps into an archive. The first line is 1. */
export interface Position {
  file: string;
  line: number;
}

export const SOURCES = ['audit', 'journal', 'event', 'log'] as const;
export type Source = (typeof SOURCES)[number];

export const TEXT_FIELDS = [
  // The host that wrote the record.
  'node',
  'namespace',
  // The object that a request or an event is about.
  'name',
  // debug, info, warning, error or fatal. Audit records keep their own: Metadata, Request...
  'level',
  'verb',
  'resource',
  'subresource',
  'stage',
  'user',
  'agent',
  // The unit that logged the entry or, for systemd's own lines, the unit that they are about.
  'unit',
  'reason',
  'pod',
  'container',
  // Which API server wrote an audit record: kube-apiserver, openshift-apiserver...
  'server',
  // A journal's tag, or an event's reporting component.
  'program',
  // The kind of the object that an event is about.
  'kind',
  // The URL path of a request that names no resource, such as /readyz.
  'path',
] as const;
export type TextField = (typeof TEXT_FIELDS)[number];

/** Bits of a record's `flags`. */
export const Flag = {
  /** The line gives no year. Readers date it in `YEARLESS_YEAR`; the store moves it. */
  noYear: 1,
  /** The line gives no zone. Readers treat it as UTC; the store moves it if the run tells. */
  noZone: 2,
  /** The line has no time of its own and takes that of a neighbour. */
  borrowedTime: 4,
  /** Audit: `authorization.k8s.io/decision` is `allow`. */
  allowed: 8,
  /** Audit: `authorization.k8s.io/decision` is `forbid`. */
  forbidden: 16,
  /** Audit: has an `apiserver.latency.k8s.io/` annotation. */
  latencyAnnotated: 32,
  /** Audit: has `openshift.io/during-graceful` or `apiserver.k8s.io/shutdown`. */
  shutdownAnnotated: 64,
  /** Audit: has `openshift.io/unready` or `apiserver.k8s.io/startup`. */
  startupAnnotated: 128,
  /** Audit: `responseStatus` has a `reason`. */
  statusHasReason: 256,
  /**
   * Audit: a body has a `reason`, a `status` that is false or unknown, a restart, `ready: false` or
   * a `phase` other than running or succeeded. A pod with none of these is well.
   */
  troubleInBody: 512,
  /** Audit: has a `requestObject`. */
  hasRequestBody: 1024,
} as const;

/** A leap year, so that 29 February can be written. */
export const YEARLESS_YEAR = 2000;

/** Identifies a record while its run stays open. Within a file, ids follow line order, but a
 * journal's always run from its oldest entry to its newest.
 */
export type RecordId = number;

/** What the columns hold for one record. */
export interface Row extends Position, Partial<Record<TextField, string>> {
  id: RecordId;
  source: Source;
  /** For an audit record, when the request was received. */
  time: Instant | null;
  flags: number;
  code?: number;
  /** Seconds. */
  duration?: number;
}

/** A record's text with every envelope taken off. */
export interface Content {
  /** What the program said, with its own `key=value` pairs but no header. May span lines. */
  message: string;
  /** The parsed record: an audit event, a core-shaped Event, or a log line's keys and values. */
  fields: Record<string, unknown>;
}

export interface FullRecord extends Row, Content {
  /** The record as written. */
  text: string;
}

/** With the words that stood before a journal's entry, where a console quoted one. */
export function wholeMessage({ message, fields }: FullRecord): string {
  return typeof fields.quotedAfter === 'string' ? fields.quotedAfter + message : message;
}
