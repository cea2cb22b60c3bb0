import { Names, SPACE } from './bytes';
import type { Level } from './levels';
import { LineTime } from './line-time';
import { Stamp } from './stamp';

/** How the program wrote the line. `stamped` is any other header with a time or a level. */
export type Syntax =
  'plain' | 'klog' | 'json' | 'logfmt' | 'zap-console' | 'capnslog' | 'e2e' | 'stamped' | 'panic';

/** What a scan found in one line. One object is reused for every line of a file. */
export class Line {
  /** The line's buffer or, for docker, that of the text inside it. */
  bytes: Buffer = Buffer.alloc(0);
  end = 0;
  /** Where the program's own text starts, after all envelopes. */
  payload = 0;
  /** Where its message starts, after its header. */
  message = 0;
  syntax: Syntax = 'plain';
  level: Level | undefined;
  readonly time = new LineTime();

  /** `stdout` or `stderr` under a container runtime, else ''. */
  stream = '';
  /** The runtime cut the line here, and the stream's next line goes on. */
  isFragment = false;
  /** A CI system or kubectl put a time or a label first. */
  isPrefixed = false;
  isJournalEntry = false;
  host: string | undefined;
  tag: string | undefined;
  unit: string | undefined;
  pod: string | undefined;
  container: string | undefined;
  /** Where the digits of the process id start, or -1. */
  pid = -1;
  /** Where klog's `file.go:12` starts, or -1. */
  caller = -1;

  readonly stamp = new Stamp();
  private readonly names = new Names();

  /** In a file known to be a journal, a header needs no process id to be believed. */
  constructor(readonly inJournal: boolean) {}

  reset(bytes: Buffer, end: number): void {
    this.bytes = bytes;
    this.end = end;
    this.syntax = 'plain';
    this.stream = '';
    this.isFragment = this.isPrefixed = this.isJournalEntry = false;
    this.level = this.host = this.tag = this.unit = this.pod = this.container = undefined;
    this.pid = this.caller = -1;
    this.time.reset();
  }

  name(start: number, end: number): string {
    return this.names.get(this.bytes, start, end);
  }

  text(start: number, end = this.end): string {
    return this.bytes.toString('utf8', start, Math.min(end, this.end));
  }

  /** The position after the space that ends a field, or -1. Editors trim the space off a line. */
  afterField(at: number): number {
    if (at < 0) return -1;
    if (at >= this.end) return this.end;
    return this.bytes[at] === SPACE ? at + 1 : -1;
  }
}
