import { numberAt, stringAt } from '../../../model/collections';
import {
  clipPassages,
  MAX_OUTPUT_LENGTH,
  type OutputAllowance,
  type Passage,
  SOFT_BREAK,
} from './passages';
import type { Outcome, ReportedCase, Stamp } from './suite';

const OUTCOMES: Partial<Record<string, Outcome>> = {
  pass: 'passed',
  fail: 'failed',
  skip: 'skipped',
};
const FRAMING = /^\s*(?:=== (?:RUN|PAUSE|CONT|NAME)|--- (?:PASS|FAIL|SKIP):)/;
const CRASH = /^(?:panic|fatal error): /;
const DEADLINE = 'panic: test timed out';

/** Gathers the `Output` of events: as a rule one line each, but a long line comes in pieces. */
export class Printout {
  passages: Passage[] = [];
  private length = 0;
  private nextLine = 0;
  private isLineOpen = false;

  append(output: string, line: number): void {
    if (output === '') return;
    const text = output.replace(/\r?\n(?!$)/g, SOFT_BREAK).replace(/\r\n$/, '\n');
    const last = this.passages.at(-1);
    if (last && (this.isLineOpen || line === this.nextLine)) last.text += text;
    else this.passages.push({ line, text });
    this.nextLine = this.isLineOpen ? 0 : line + 1;
    this.isLineOpen = !text.endsWith('\n');
    if ((this.length += text.length) < 2 * MAX_OUTPUT_LENGTH) return;
    this.passages = clipPassages(this.passages, (this.length = MAX_OUTPUT_LENGTH));
  }
}

interface Running {
  line: number;
  start?: Stamp;
  isPaused?: boolean;
  output: Printout;
}

/** The tests of one package. */
export class PackageRun {
  readonly cases: ReportedCase[] = [];
  private readonly running = new Map<string, Running>();
  /** What no running test printed. */
  private output = new Printout();
  private crash: { output: Printout; isDeadline: boolean } | null = null;
  /** The test whose `--- FAIL` was the last thing printed. Its panic's text follows that. */
  private justFailed: string | null = null;
  private firstCase = 0;

  constructor(
    readonly name: string,
    private readonly allowance: OutputAllowance,
  ) {}

  add(event: unknown, line: number, time: Stamp | undefined): void {
    const name = stringAt(event, 'Test') ?? '';
    const action = stringAt(event, 'Action') ?? '';
    const outcome = OUTCOMES[action];
    const test = this.running.get(name);
    if (action === 'run') this.running.set(name, { line, start: time, output: new Printout() });
    else if (action === 'output') this.print(stringAt(event, 'Output') ?? '', line, name);
    else if (test && action === 'pause') test.isPaused = true;
    else if (test && action === 'cont')
      Object.assign(test, { isPaused: false, start: test.isPaused ? time : test.start });
    if (!outcome) return;
    const verdict = { line, outcome, end: time, durationSec: numberAt(event, 'Elapsed') };
    if (name === '') this.end(verdict);
    else this.finish(name, verdict);
  }

  failBuild(compiler: Printout | undefined, verdict: string, line: number): void {
    const failure = [...(compiler?.passages ?? []), { line, text: verdict }];
    this.cases.push({ line, name: this.name, classname: this.name, outcome: 'failed', failure });
  }

  private print(text: string, line: number, name: string): void {
    if (text.trimStart().startsWith('--- FAIL: ')) this.justFailed = name;
    if (FRAMING.test(text)) {
      if (text.startsWith('=== ')) this.justFailed = null;
      return;
    }
    if (CRASH.test(text) && !this.crash) {
      this.crash = { output: new Printout(), isDeadline: text.startsWith(DEADLINE) };
    }
    (this.running.get(name)?.output ?? this.output).append(text, line);
    this.crash?.output.append(text, line);
  }

  private finish(name: string, verdict: Omit<ReportedCase, 'name'>, more: Passage[] = []): void {
    const test = this.running.get(name);
    this.running.delete(name);
    if (verdict.outcome !== 'failed') this.crash = null;
    const hasFailed = verdict.outcome === 'failed';
    const own = (test?.output.passages ?? []).filter(
      ({ line }) => line < (more[0]?.line ?? Infinity),
    );
    const printed = this.allowance.keep([...own, ...more], hasFailed);
    const { start } = test ?? {};
    this.cases.push({
      ...verdict,
      name,
      classname: this.name,
      start,
      [hasFailed ? 'failure' : 'output']: printed,
    });
  }

  private end(verdict: Omit<ReportedCase, 'name'>): void {
    const { crash } = this;
    const failed = this.cases.slice(this.firstCase).filter(({ outcome }) => outcome === 'failed');
    const crashText = crash?.output.passages ?? this.output.passages;
    // A panicking subtest's verdict comes before the panic's text, which goes to its parent.
    const culprit =
      crash && !crash.isDeadline && failed.find(({ name }) => name === this.justFailed);
    if (culprit) {
      const own = (culprit.failure ?? []).filter(({ line }) => line < crashText[0]!.line);
      culprit.failure = [...own, ...crashText];
    } else if (verdict.outcome === 'failed') {
      // A deadline, a crash or a kill leaves the tests that were running with no verdict.
      const unfinished = [...this.running].filter(([, test]) => !test.isPaused);
      for (const [name, { line }] of unfinished) {
        this.finish(name, { line, outcome: 'failed', end: verdict.end }, crashText);
      }
      if (unfinished.length + failed.length === 0)
        this.finish(this.name, verdict, this.output.passages);
    }
    this.running.clear();
    this.output = new Printout();
    this.crash = null;
    this.firstCase = this.cases.length;
  }
}
