import { splitPytestId } from '../../formats/documents';
import type { Instant } from '../../model/records';
import { type Attempt, timingOf, UNTIMED } from '../attempt';
import { type ConsoleLine, type ConsoleReader, type Dialect, Tail } from './dialect';

const ID = String.raw`([^\s:]+\.py(?:::[^\s:[]+)+(?:\[.*?\](?= |$))?)`;
const VERDICT = '(PASSED|FAILED|ERROR|SKIPPED|XFAIL|XPASS|RERUN)';
const STARTED = new RegExp(`^${ID}(?: <- \\S+)?(?: ${VERDICT}\\b)?`);
const VERDICT_ALONE = new RegExp(`^${VERDICT}(?: \\(.*\\))?(?: +\\[ *\\d+%\\])?$`);
const FROM_WORKER = new RegExp(`^\\[gw\\d+\\] (?:\\[ *\\d+%\\] )?${VERDICT} ${ID}`);
const SUMMARY = new RegExp(`^(FAILED|ERROR) ${ID}(?: - (.*))?$`);
const SECTION =
  /^=+ (test session starts|FAILURES|ERRORS|PASSES|warnings summary|short test summary info|slowest .*|\d+ \w+.* in .*) =+$/;
const FAILURE_HEADING = /^_+ (?:ERROR at \w+ of )?([^_ ].*) _+$/;
const OUTCOMES: Record<string, Attempt['outcome']> = {
  PASSED: 'passed',
  XPASS: 'passed',
  SKIPPED: 'skipped',
  XFAIL: 'skipped',
};

class PytestReader implements ConsoleReader {
  private readonly attempts: Attempt[] = [];
  /** By test id, for this session. */
  private readonly latest = new Map<string, Attempt>();
  private readonly tracebacks = new Map<string, Tail>();
  private traceback: Tail | null = null;
  private section = 'test session starts';
  private running: { id: string; time: Instant | null } | null = null;
  /** Tests run one after another, so each starts as the last one ends. */
  private lastEnd: Instant | null = null;

  constructor(private readonly file: string) {}

  push(line: ConsoleLine): void {
    const section = SECTION.exec(line.text)?.[1];
    if (section) this.enter(section);
    else if (this.section === 'FAILURES' || this.section === 'ERRORS') this.readFailure(line.text);
    else if (this.section === 'short test summary info') this.readSummary(line);
    else if (this.section === 'test session starts') this.readProgress(line);
  }

  end(): Attempt[] {
    this.endSession();
    return this.attempts;
  }

  private enter(section: string): void {
    if (section === 'test session starts') this.endSession();
    this.section = section;
    this.traceback = null;
  }

  private readProgress(line: ConsoleLine): void {
    const { text, time } = line;
    if (/^collect(?:ed|ing) /.test(text)) this.lastEnd = time;
    const [, workerVerdict, workerId] = FROM_WORKER.exec(text) ?? [];
    if (workerVerdict && workerId) return this.finish(workerId, workerVerdict, line, null, true);
    const [, id, verdict] = STARTED.exec(text) ?? [];
    if (id && verdict) return this.finish(id, verdict, line, this.lastEnd, true);
    if (id) this.running = { id, time };
    const alone = VERDICT_ALONE.exec(text)?.[1];
    if (alone && this.running) {
      this.finish(this.running.id, alone, line, this.lastEnd ?? this.running.time, false);
    }
  }

  private finish(
    id: string,
    verdict: string,
    { line, time }: ConsoleLine,
    start: Instant | null,
    estimated: boolean,
  ): void {
    const earlier = this.latest.get(id);
    // An error in teardown follows the verdict of the same try.
    if (verdict === 'ERROR' && earlier) earlier.outcome = 'failed';
    else {
      const timing = time === null ? UNTIMED : timingOf(start, time, undefined, estimated);
      this.add(id, { line, timing, outcome: OUTCOMES[verdict] ?? 'failed' });
    }
    this.running = null;
    this.lastEnd = time;
  }

  private add(id: string, rest: Pick<Attempt, 'line' | 'timing' | 'outcome'>): Attempt {
    const attempt = { ...splitPytestId(id), ...rest, file: this.file, suite: 'pytest' };
    this.attempts.push(attempt);
    this.latest.set(id, attempt);
    return attempt;
  }

  private readFailure(text: string): void {
    const heading = FAILURE_HEADING.exec(text)?.[1];
    if (heading) this.tracebacks.set(heading, (this.traceback = new Tail(200)));
    else if (/^-+ Captured /.test(text)) this.traceback = null;
    else this.traceback?.push(text);
  }

  private readSummary({ text, line }: ConsoleLine): void {
    const [, verdict, id, message] = SUMMARY.exec(text) ?? [];
    if (!verdict || !id) return;
    const attempt =
      this.latest.get(id) ?? this.add(id, { line, timing: UNTIMED, outcome: 'failed' });
    attempt.outcome = 'failed';
    attempt.failure ??= message;
  }

  private endSession(): void {
    for (const [id, attempt] of this.latest) {
      const traceback = this.tracebacks.get(id.split('::').slice(1).join('.'));
      if (traceback && attempt.outcome === 'failed') attempt.failure = traceback.lines.join('\n');
    }
    this.latest.clear();
    this.tracebacks.clear();
    this.lastEnd = this.running = null;
  }
}

export const pytest: Dialect = {
  phrases: ['test session starts', 'short test summary info'],
  marker: /^=+ (?:test session starts|short test summary info) =+$/,
  open: (file) => new PytestReader(file.path),
};
