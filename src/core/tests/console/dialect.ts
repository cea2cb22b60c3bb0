import type { Stamp } from '../../formats/documents';
import type { Instant } from '../../model/records';
import type { Attempt } from '../attempt';

export interface ConsoleLine {
  /** Without CI prefix or colour. */
  text: string;
  line: number;
  /** Null unless the line has a time of its own. */
  time: Instant | null;
  level?: string;
}

export interface ConsoleFile {
  path: string;
  resolve(stamp: Stamp): Instant;
}

export interface ConsoleReader {
  push(line: ConsoleLine): void;
  end(): Attempt[];
}

/** How one test runner or CI system writes to a console. */
export interface Dialect {
  /** A log is read only if a line holds one of `phrases` and matches `marker`. */
  phrases: readonly string[];
  marker: RegExp;
  open(file: ConsoleFile): ConsoleReader;
}

/** The last lines of an output that may be very long. */
export class Tail<Line = string> {
  private kept: Line[] = [];

  constructor(private readonly size: number) {}

  push(line: Line): void {
    if (this.kept.push(line) > 2 * this.size) this.kept = this.lines;
  }

  get lines(): Line[] {
    return this.kept.slice(-this.size);
  }
}

const HEAD_LINES = 1000;
const TAIL_LINES = 3000;

/** What one test printed, less the middle if it is very long. */
export class Transcript {
  private readonly head: ConsoleLine[] = [];
  private readonly tail = new Tail<ConsoleLine>(TAIL_LINES);

  push(line: ConsoleLine): void {
    (this.head.length < HEAD_LINES ? this.head : this.tail).push(line);
  }

  get lines(): ConsoleLine[] {
    return [...this.head, ...this.tail.lines];
  }
}
