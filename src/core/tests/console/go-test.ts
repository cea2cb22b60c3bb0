import type { Instant } from '../../model/records';
import { failedAccount, joinLines } from '../account';
import { type Attempt, type Timing, deriveTiming, UNTIMED } from '../attempt';
import { estimateFromOutput } from '../reported-times';
import {
  type ConsoleFile,
  type ConsoleLine,
  type ConsoleReader,
  type Dialect,
  Transcript,
} from './dialect';

const FRAME = /^=== (RUN|PAUSE|CONT|NAME)(?: +(\S+))?$/;
/** Output with no line end of its own runs into the verdict. */
const VERDICT = /--- (PASS|FAIL|SKIP): (\S+)(?: \(([\d.]+)(?:s| seconds)\))?$/;
const GOTESTSUM_VERDICT =
  /^(?:(=== )|::group::|##\[group\])?(PASS|FAIL|SKIP):? +(?:(\S+?)[ .])??((?:Test|Example|Fuzz|kuttl|chainsaw)\S*)(?: \(re-run \d+\))? \((?:([\d.]+)s|unknown|panic)\)$/;
const GROUP = /^(?:::group::|##\[group\])/;
const PACKAGE = /^(ok|FAIL)\s+(\S+)\s+(?:([\d.]+)s|\(cached\)|\[(build|setup) failed\])/;
const END_OF_OUTPUT =
  /^(?:PASS|FAIL|(?:PASS|FAIL|EMPTY) \S+|=== (?:Failed|Skipped)|DONE \d+ .*|::endgroup::|##\[endgroup\])$/;
const BUILD_HEADING = /^# (\S+?)(?:_test)?(?: \[\S+\])?$/;
const CRASH = /^(?:panic|fatal error): |^SIGQUIT: quit$/;
const DEADLINE = /^(?:panic: test timed out|SIGQUIT)/;
const ENTRY = /^\s+[\w.-]+\.go:\d+:/;
/** kuttl and Chainsaw name the test in each of their lines. */
const KUTTL_ROW = /^\s*logger\.go:\d+: \d\d:\d\d:\d\d \| ([^\s/]+)\S* \| /;
const CHAINSAW_ROW =
  /^\s*(?:\S+\.go:\d+: [\b]*)?\| \d\d:\d\d:\d\d \| (\S+) +\| [^|]+\| [A-Z]+ +\| /;
const STEP_FAILED =
  /\.go:\d+: failed in step \S+$|^[^|]*\| \d\d:\d\d:\d\d (?:\| [^|]+){3}\| ERROR \|/;
const STILL_RUNNING = /^\t\t(\S+) \([\w.]+\)$/;
const OUTCOME_LINE =
  /--- (?:PASS|FAIL): \S+ \(\d|^=== FAIL: |^panic: test timed out|^FAIL\s+\S+\s+(?:[\d.]+s|\[(?:build|setup) failed\])$/;
const OUTCOMES: Record<string, Attempt['outcome']> = {
  PASS: 'passed',
  FAIL: 'failed',
  SKIP: 'skipped',
};

interface Running {
  line: number;
  start: Instant | null;
  isPaused?: boolean;
  /** It began before the log does. */
  isJoinedLate?: boolean;
  output: Transcript;
}

interface Finished {
  attempt: Attempt;
  output: Transcript;
}

class GoTestReader implements ConsoleReader {
  private readonly attempts: Attempt[] = [];
  private finished: Finished[] = [];
  private readonly running = new Map<string, Running>();
  /** Where the next line goes. Null between tests. */
  private output: Transcript | null = null;
  private unclaimed = new Transcript();
  /** No line has named a test yet. In the tail of a log, what came so far is the first one's. */
  private isHeadless = true;
  /** Where the log shows tests starting, Go's own lines say whose the output is. */
  private hasStarts = false;
  private crash: { output: Transcript; culprit: Finished | undefined; running: string[] } | null =
    null;
  private readonly builds = new Map<string, Transcript>();
  private readonly verdicts = new Map<string, { output: Transcript; isRepeated: boolean }>();
  private lastBuild: Transcript | undefined;
  /** gotestsum prints the compiler's errors last. */
  private readonly closingErrors = new Transcript();
  private readonly unbuilt: {
    name: string;
    verdict: ConsoleLine;
    compiler?: ConsoleLine[];
    before: ConsoleLine[];
  }[] = [];

  constructor(private readonly file: ConsoleFile) {}

  push(line: ConsoleLine): void {
    const { text } = line;
    const frame = FRAME.exec(text);
    const verdict = VERDICT.exec(text.slice(-1000));
    const summary = GOTESTSUM_VERDICT.exec(text);
    const ending = PACKAGE.exec(text);
    const built = this.running.size === 0 ? BUILD_HEADING.exec(text)?.[1] : undefined;
    if (frame) this.readFrame(frame[1] ?? '', frame[2] ?? '', line);
    else if (verdict && this.isOwnVerdict(verdict)) return;
    else if (verdict && (verdict[3] || verdict[2]!.startsWith('Benchmark')))
      this.readVerdict(verdict[1]!, verdict[2]!, verdict[3], line);
    else if (summary) this.readSummary(summary, line);
    else if (ending) this.endPackage(ending, line);
    else if (text === '=== Errors') this.output = this.closingErrors;
    else if (END_OF_OUTPUT.test(text)) this.output = null;
    else {
      if (built) this.builds.set(built, (this.output = this.lastBuild = new Transcript()));
      this.readOutput(line);
    }
  }

  end(): Attempt[] {
    this.endPackage([], null);
    const { lines: errors } = this.closingErrors;
    for (const { name, verdict, compiler, before } of this.unbuilt) {
      const said =
        compiler ?? this.builds.get(name)?.lines ?? (errors.length > 0 ? errors : before);
      this.failPackage(name, verdict, [...said, verdict], undefined);
    }
    return this.attempts;
  }

  /** What gotestsum prints under a verdict of its own ends with Go's. */
  private isOwnVerdict([, word = '', name = '', seconds]: string[]): boolean {
    return (
      this.verdicts.get(verdictKey(word, name, seconds))?.output === this.output &&
      !this.running.has(name) &&
      this.finished.at(-1)?.attempt.classname !== undefined
    );
  }

  private readOutput(line: ConsoleLine): void {
    if (CRASH.test(line.text) && !this.crash) {
      // A test that panics is listed with the subtests that it had passed.
      const last = this.finished.findLast(
        ({ attempt }) => attempt.outcome === 'failed' || !attempt.name.includes('/'),
      );
      const follows =
        last?.attempt.outcome === 'failed' && this.output === this.finished.at(-1)!.output;
      const isDeadline = DEADLINE.test(line.text);
      this.crash = {
        output: new Transcript(),
        culprit: follows && !isDeadline ? last : undefined,
        running: [],
      };
    }
    const named = this.hasStarts || this.crash ? undefined : harnessTest(line.text);
    if (named && !this.hasFinished(named))
      this.output = this.joinLate(named, line.line, true).output;
    const running = STILL_RUNNING.exec(line.text)?.[1];
    if (running) this.crash?.running.push(running);
    (this.crash?.output ?? this.output ?? this.unclaimed).push(line);
  }

  private hasFinished(name: string): boolean {
    return this.finished.some(({ attempt }) => attempt.name === name);
  }

  private joinLate(name: string, line: number, ownsHead: boolean): Running {
    const output = ownsHead && this.isHeadless ? this.unclaimed : new Transcript();
    if (output === this.unclaimed) this.unclaimed = new Transcript();
    this.isHeadless = false;
    if (!this.running.has(name))
      this.running.set(name, { line, start: null, output, isJoinedLate: true });
    return this.running.get(name)!;
  }

  /** The tests went on, so one of them only printed a crash, such as that of a pod. */
  private resume(): void {
    const owner = this.crash?.culprit?.output ?? this.output;
    for (const line of this.crash?.output.lines ?? []) owner?.push(line);
    this.crash = null;
  }

  private readFrame(word: string, name: string, { line, time }: ConsoleLine): void {
    this.resume();
    if (word === 'RUN') this.running.set(name, { line, start: time, output: new Transcript() });
    else if (name && !this.running.has(name) && !this.hasFinished(name))
      this.joinLate(name, line, false);
    this.hasStarts ||= word === 'RUN';
    this.isHeadless = false;
    const test = this.running.get(name);
    if (test?.isPaused && word === 'CONT') test.start = time;
    if (test && word !== 'NAME') test.isPaused = word === 'PAUSE';
    this.output = test?.output ?? null;
  }

  private readVerdict(
    word: string,
    name: string,
    seconds: string | undefined,
    { text, line, time }: ConsoleLine,
  ): void {
    this.resume();
    const indent = text.length - text.trimStart().length;
    // Without -v, what a test wrote to stdout, and a race that it ran into, precede its verdict.
    const stray = indent === 0 && word === 'FAIL' ? this.strayOutput(name) : new Transcript();
    const { start = null, output = stray } = this.running.get(name) ?? {};
    this.running.delete(name);
    this.isHeadless = false;
    this.output = name.startsWith('Benchmark') ? null : output;
    const durationSec = seconds ? Number(seconds) : undefined;
    const timing = timingFrom(start, time, durationSec ?? 0);
    const attempt = {
      file: this.file.path,
      line,
      name,
      outcome: OUTCOMES[word]!,
      durationSec,
      timing,
    };
    this.finished.push({ attempt, output });
    this.verdicts.set(verdictKey(word, name, seconds), { output, isRepeated: false });
  }

  private strayOutput(name: string): Transcript {
    const { lines } = this.unclaimed;
    const from = lines.findIndex(
      ({ text }) =>
        text === name ||
        /^WARNING: DATA RACE|Running Suite: /.test(text) ||
        (this.isHeadless && ENTRY.test(text)),
    );
    const output = new Transcript();
    for (const line of from < 0 ? [] : lines.slice(from).filter(({ text }) => text !== name))
      output.push(line);
    this.unclaimed = new Transcript();
    return output;
  }

  /** gotestsum repeats Go's verdicts in its own words, or prints only its own. */
  private readSummary(
    [, isRecap, word = '', folder, name = '', seconds]: string[],
    line: ConsoleLine,
  ): void {
    if (isRecap && this.crash) this.endPackage([], line);
    const key = verdictKey(word, name, seconds);
    const earlier = this.verdicts.get(key);
    if (earlier && (isRecap || !earlier.isRepeated)) {
      this.resume();
      earlier.isRepeated = true;
      const isSilent = isRecap && earlier.output.lines.length === 0;
      this.output = isSilent ? earlier.output : new Transcript();
      return;
    }
    this.readVerdict(word, name, seconds, isRecap ? { ...line, time: null } : line);
    this.verdicts.get(key)!.isRepeated = true;
    if (folder && folder !== '.') this.finished.at(-1)!.attempt.classname = folder;
    // A group on GitHub holds the output, which otherwise came first.
    if (!isRecap && !GROUP.test(line.text)) this.output = null;
  }

  private endPackage(
    [, word, classname, seconds, stage]: string[],
    last: ConsoleLine | null,
  ): void {
    if (stage && classname && last) {
      // A package also fails when one that it imports does not compile.
      const compiler = (this.builds.get(classname) ?? this.lastBuild)?.lines;
      this.unbuilt.push({ name: classname, verdict: last, compiler, before: this.unclaimed.lines });
      this.output = null;
      return;
    }
    const crash = this.crash?.output.lines ?? [];
    if (word === 'ok' || this.crash?.culprit) this.resume();
    else if (this.crash || word === 'FAIL') this.failUnfinished(crash, last);
    if (word !== 'ok') this.failStoppedSteps();
    if (
      word === 'FAIL' &&
      classname &&
      last &&
      !this.finished.some(({ attempt }) => attempt.outcome === 'failed')
    ) {
      this.failPackage(
        classname,
        last,
        [...this.unclaimed.lines.slice(-200), ...crash],
        Number(seconds),
      );
    }
    for (const { attempt, output } of this.finished) {
      const { lines } = output;
      const account =
        attempt.outcome === 'failed'
          ? failedAccount(this.file.path, lines)
          : { output: joinLines(lines) };
      const timing =
        attempt.timing.end === null
          ? estimateFromOutput(joinLines(lines), attempt.durationSec, (stamp) =>
              this.file.resolve(stamp),
            )
          : undefined;
      this.attempts.push({ classname, ...attempt, ...account, timing: timing ?? attempt.timing });
    }
    this.finished = [];
    this.running.clear();
    this.output = this.crash = null;
    this.unclaimed = new Transcript();
  }

  /** A deadline, a crash or a kill leaves the tests that were running with no verdict. */
  private failUnfinished(crash: ConsoleLine[], last: ConsoleLine | null): void {
    const listed = this.crash?.running ?? [];
    const unpaused = [...this.running]
      .filter(([, test]) => !test.isPaused && !test.isJoinedLate)
      .map(([name]) => name);
    for (const name of listed.length > 0 ? listed : unpaused) {
      const {
        line = crash[0]!.line,
        start = null,
        output = new Transcript(),
      } = this.running.get(name) ?? {};
      for (const each of crash) output.push(each);
      this.verdicts.set(verdictKey('FAIL', name), { output, isRepeated: false });
      const timing = deriveTiming(start, crash[0]?.time ?? last?.time, undefined);
      this.finished.push({
        attempt: { file: this.file.path, line, name, outcome: 'failed', timing },
        output,
      });
    }
  }

  /** A failed step fails its test, though the log may stop before Go says so. */
  private failStoppedSteps(): void {
    for (const [name, { output }] of this.running) {
      const step = output.lines.find(({ text }) => STEP_FAILED.test(text));
      if (!step || this.hasFinished(name)) continue;
      const timing = deriveTiming(null, step.time, undefined, true);
      this.finished.push({
        attempt: { file: this.file.path, line: step.line, name, outcome: 'failed', timing },
        output,
      });
    }
  }

  private failPackage(
    name: string,
    { line, time }: ConsoleLine,
    said: ConsoleLine[],
    durationSec: number | undefined,
  ): void {
    const timing = deriveTiming(null, time, durationSec);
    const account = failedAccount(this.file.path, said);
    this.attempts.push({
      file: this.file.path,
      line,
      name,
      classname: name,
      outcome: 'failed',
      durationSec,
      timing,
      ...account,
    });
  }
}

function harnessTest(text: string): string | undefined {
  const [kuttl, chainsaw] = [KUTTL_ROW, CHAINSAW_ROW].map((row) => row.exec(text)?.[1]);
  return kuttl ? `kuttl/harness/${kuttl}` : chainsaw && `chainsaw/${chainsaw}`;
}

function verdictKey(word: string, name: string, seconds = ''): string {
  return `${word} ${name} ${Number(seconds)}`;
}

/** Go holds back a subtest's verdict until its parent ends, and at times a whole package's output. */
function timingFrom(start: Instant | null, printed: Instant | null, durationSec: number): Timing {
  if (printed === null) return UNTIMED;
  const wasLive = start !== null && printed - start >= durationSec * 1000 - 1000;
  return wasLive
    ? deriveTiming(start, null, durationSec)
    : deriveTiming(null, printed, durationSec, true);
}

export const goTest: Dialect = {
  phrases: [
    '--- FAIL: ',
    '--- PASS: ',
    '=== FAIL: ',
    'panic: test timed out',
    'FAIL\t',
    'FAIL    ',
    ' [build failed]',
    ' [setup failed]',
    ': failed in step ',
    '| ERROR |',
  ],
  marker: new RegExp(`${STEP_FAILED.source}|${OUTCOME_LINE.source}`),
  open: (file) => new GoTestReader(file),
};
