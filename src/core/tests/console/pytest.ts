import { splitPytestId } from '../../formats/documents';
import type { Instant } from '../../model/records';
import { type Account, failedAccount, joinLines } from '../account';
import { type Attempt, deriveTiming, UNTIMED } from '../attempt';
import { type ConsoleLine, type ConsoleReader, type Dialect, Transcript } from './dialect';

const ID = String.raw`([^\s:]+\.py(?:::[^\s:[]+)+(?:\[.*?\](?= |$))?)`;
const VERDICT = '(PASSED|FAILED|ERROR|SKIPPED|XFAIL|XPASS|RERUN)';
const STARTED = new RegExp(`^${ID}(?: <- \\S+)?(?: ${VERDICT}\\b)?`);
const VERDICT_ALONE = new RegExp(`^${VERDICT}(?: \\(.*\\))?(?: +\\[ *\\d+%\\])?$`);
const FROM_WORKER = new RegExp(`^\\[gw\\d+\\] (?:\\[ *\\d+%\\] )?${VERDICT} ${ID}`);
const SUMMARY = new RegExp(`^(FAILED|ERROR) (?:${ID}|(\\S+\\.py))(?: - (.*))?$`);
const SECTION =
  /^=+ (test session starts|FAILURES|ERRORS|PASSES|warnings summary|short test summary info|slowest .*|\d+ \w+.* in .*) =+$/;
const FAILURE_HEADING = /^_+ (?:ERROR at \w+ of |ERROR collecting )?([^_ ].*) _+$/;
const OUTCOMES: Record<string, Attempt['outcome']> = {
  PASSED: 'passed',
  XPASS: 'passed',
  SKIPPED: 'skipped',
  XFAIL: 'skipped',
};

interface Report {
  line: number;
  traceback: Transcript;
  output: Transcript;
  /** From the short summary, which cuts it to the terminal's width. */
  message?: ConsoleLine;
  /** Under no section's title, where other tools print such headings too. */
  isStray: boolean;
}

const hasError = ({ traceback }: Report): boolean =>
  traceback.lines.some(({ text }) => /^E +\S/.test(text));

const sectionHeading = (id: string): string =>
  id.replace(/\[.*|::/gs, (part) => (part === '::' ? '.' : part)).replace(/^.*?\.py\./, '');

class PytestReader implements ConsoleReader {
  private readonly attempts: Attempt[] = [];
  /** By test id, for this session. */
  private readonly latest = new Map<string, Attempt>();
  /** By the heading of a test's report, which is its id without the file. */
  private readonly reports = new Map<string, Report>();
  private report: Report | null = null;
  private isCaptured = false;
  private section = 'test session starts';
  /** Until a section's title is seen, the log may be a tail that begins among the reports. */
  private isHeadless = true;
  private running: { id: string; time: Instant | null } | null = null;
  /** Tests run one after another, so each starts as the last one ends. */
  private lastEnd: Instant | null = null;

  constructor(private readonly file: string) {}

  push(line: ConsoleLine): void {
    const section = SECTION.exec(line.text)?.[1];
    if (this.isHeadless && FAILURE_HEADING.test(line.text)) this.section = 'FAILURES';
    if (section) this.enter(section);
    else if (/^(?:FAILURES|ERRORS|PASSES)$/.test(this.section)) this.readReport(line);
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
    this.isHeadless = false;
    this.report = null;
  }

  private readProgress(line: ConsoleLine): void {
    const { text, time } = line;
    if (/^collect(?:ed|ing) /.test(text)) this.lastEnd = time;
    const [, workerVerdict, workerId] = FROM_WORKER.exec(text) ?? [];
    if (workerVerdict && workerId) return this.finish(workerId, workerVerdict, line, null, true);
    const [, id, verdict] = STARTED.exec(text) ?? [];
    if (id && verdict) return this.finish(id, verdict, line, this.lastEnd, true);
    if (id) this.running = { id, time };
    else if (this.running) this.openReport(sectionHeading(this.running.id), line).output.push(line);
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
      const timing = time === null ? UNTIMED : deriveTiming(start, time, undefined, estimated);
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

  private openReport(heading: string, { line }: ConsoleLine): Report {
    const report = this.reports.get(heading) ?? {
      line,
      traceback: new Transcript(),
      output: new Transcript(),
      isStray: this.isHeadless,
    };
    this.reports.set(heading, report);
    return report;
  }

  private readReport(line: ConsoleLine): void {
    const heading = FAILURE_HEADING.exec(line.text)?.[1];
    if (heading) {
      this.report = this.openReport(heading, line);
      this.isCaptured = this.section === 'PASSES';
      // A second report of the same test, as of its teardown, must not hide the first.
      if (this.report.traceback.lines.length > 0) this.report.traceback.push(line);
    } else if (/^-+ (?:Captured |generated |coverage)/.test(line.text)) this.isCaptured = true;
    else this.report?.[this.isCaptured ? 'output' : 'traceback'].push(line);
  }

  private readSummary(line: ConsoleLine): void {
    const [, verdict, testId, module, text] = SUMMARY.exec(line.text) ?? [];
    const id = testId ?? module;
    if (!verdict || !id) return;
    const attempt =
      this.latest.get(id) ?? this.add(id, { line: line.line, timing: UNTIMED, outcome: 'failed' });
    attempt.outcome = 'failed';
    if (text) this.openReport(sectionHeading(id), line).message ??= { ...line, text };
  }

  private endSession(): void {
    const unlisted = new Map(this.reports);
    for (const [id, attempt] of this.latest) {
      const report = this.reports.get(sectionHeading(id));
      unlisted.delete(sectionHeading(id));
      if (report) Object.assign(attempt, this.account(report, attempt.outcome === 'failed'));
    }
    // With neither -v nor a summary, only the headings name the failed tests.
    for (const [heading, report] of unlisted) {
      if (report.traceback.lines.length === 0 || (report.isStray && !hasError(report))) continue;
      const [, classname, name = heading] = /^(\w+)\.(?!py$)(.*)$/.exec(heading) ?? [];
      const test = { file: this.file, line: report.line, name, classname, suite: 'pytest' };
      this.attempts.push({
        ...test,
        outcome: 'failed',
        timing: UNTIMED,
        ...this.account(report, true),
      });
    }
    this.latest.clear();
    this.reports.clear();
    this.lastEnd = this.running = null;
  }

  private account({ traceback: { lines }, output, message }: Report, hasFailed: boolean): Account {
    if (!hasFailed) return { output: joinLines(output.lines) };
    return failedAccount(this.file, lines.length > 0 || !message ? lines : [message], output.lines);
  }
}

export const pytest: Dialect = {
  phrases: ['test session starts', 'short test summary info', '= FAILURES ='],
  marker: /^=+ (?:test session starts|short test summary info|FAILURES) =+$/,
  open: (file) => new PytestReader(file.path),
};
