import type { Instant } from '../../model/records';
import { type Attempt, type Timing, timingOf, UNTIMED } from '../attempt';
import { type ConsoleLine, type ConsoleReader, type Dialect, Tail } from './dialect';

const FRAME = /^=== (RUN|PAUSE|CONT|NAME) +(\S+)$/;
const VERDICT = /^\s*--- (PASS|FAIL|SKIP): (\S+) \(([\d.]+)(?:s| seconds)\)$/;
/** gotestsum's summary: `=== FAIL: package TestName (1.20s)`. */
const SUMMARY = /^=== (?:FAIL|SKIP): /;
const PACKAGE = /^(ok|FAIL)\s+(\S+)\s+(?:[\d.]+s|\(cached\))/;
const OUTCOMES = { PASS: 'passed', FAIL: 'failed', SKIP: 'skipped' } as const;

interface Running {
  line: number;
  start: Instant | null;
  output: Tail;
}

class GoTestReader implements ConsoleReader {
  private readonly attempts: Attempt[] = [];
  private inPackage: { attempt: Attempt; output: Tail }[] = [];
  private readonly running = new Map<string, Running>();
  private output: Tail | null = null;
  private panic: string[] | null = null;
  /** The Go test that runs a Ginkgo suite only repeats the verdict of its specs. */
  private sawSuite = false;

  constructor(private readonly file: string) {}

  push(line: ConsoleLine): void {
    const { text } = line;
    const frame = FRAME.exec(text);
    const verdict = VERDICT.exec(text);
    const ending = PACKAGE.exec(text);
    if (frame) this.readFrame(frame[1] ?? '', frame[2] ?? '', line);
    else if (verdict) this.readVerdict(verdict, line);
    else if (ending) this.endPackage(ending[2], line.time);
    else if (text.includes('Running Suite: ')) this.sawSuite = true;
    else if (text === 'FAIL' || text === 'PASS' || SUMMARY.test(text)) this.output = null;
    else if (text.startsWith('panic: ')) this.panic ??= [text];
    else if (!this.panic) this.output?.push(text);
    else if (this.panic.length < 60) this.panic.push(text);
  }

  end(): Attempt[] {
    this.endPackage(undefined, null);
    return this.attempts;
  }

  private readFrame(word: string, name: string, { line, time }: ConsoleLine): void {
    if (word === 'RUN') {
      this.running.set(name, { line, start: time, output: new Tail(60) });
      this.panic = null;
    }
    const test = this.running.get(name);
    if (test && word === 'CONT') test.start ??= time;
    if (test && word === 'PAUSE') test.start = null;
    this.output = test?.output ?? null;
  }

  private readVerdict([, word, name = '', seconds]: string[], { line, time }: ConsoleLine): void {
    const { start = null, output = new Tail(60) } = this.running.get(name) ?? {};
    this.running.delete(name);
    // Without -v, a test's output follows its verdict.
    this.output = output;
    if (this.sawSuite) return void (this.sawSuite = false);
    const durationSec = Number(seconds);
    const outcome = OUTCOMES[word as keyof typeof OUTCOMES];
    const timing = timingFrom(start, time, durationSec);
    const attempt = { file: this.file, line, name, outcome, durationSec, timing };
    this.inPackage.push({ attempt, output });
  }

  private endPackage(classname: string | undefined, time: Instant | null): void {
    // A panic or a timeout leaves the running tests with no verdict.
    for (const [name, { line, start, output }] of this.panic && !this.sawSuite
      ? this.running
      : []) {
      const timing = timingOf(start, time, undefined);
      const attempt: Attempt = { file: this.file, line, name, outcome: 'failed', timing };
      this.inPackage.push({ attempt, output });
    }
    for (const { attempt, output } of this.inPackage) {
      const lines = attempt.outcome === 'failed' ? [...output.lines, ...(this.panic ?? [])] : [];
      this.attempts.push({ ...attempt, classname, failure: lines.join('\n') });
    }
    this.inPackage = [];
    this.running.clear();
    this.output = this.panic = null;
    this.sawSuite = false;
  }
}

/** Go holds back a subtest's verdict until its parent ends, and at times a whole package's output. */
function timingFrom(start: Instant | null, printed: Instant | null, durationSec: number): Timing {
  if (printed === null) return UNTIMED;
  const wasLive = start !== null && printed - start >= durationSec * 1000 - 1000;
  return wasLive ? timingOf(start, null, durationSec) : timingOf(null, printed, durationSec, true);
}

export const goTest: Dialect = {
  phrases: ['--- FAIL: ', '--- PASS: ', 'panic: test timed out'],
  marker: /^\s*--- (?:PASS|FAIL): \S+ \(|^panic: test timed out/,
  open: (file) => new GoTestReader(file.path),
};
