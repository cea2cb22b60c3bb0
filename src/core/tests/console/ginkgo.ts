import { parseGinkgoStamp, readGinkgoTimeline } from '../../formats/documents';
import type { Instant, Position } from '../../model/records';
import { type Account, failedAccount, joinLines } from '../account';
import { type Attempt, type Timing, deriveTiming } from '../attempt';
import {
  type ConsoleFile,
  type ConsoleLine,
  type ConsoleReader,
  type Dialect,
  Transcript,
} from './dialect';

const DELIMITER = /^-{30}$/;
const SUITE = /Running Suite: (.+?)(?: - \/.*)?$/;
const SUITE_END = /^Summarizing \d+ Failures?:|^Ran \d+ of \d+ Specs/;
/** `• [FAILED] [1.2 seconds]`, `• Failure [1.2 seconds]`, `• [SLOW TEST:16.1 seconds]` and so on. */
const VERDICT = /^(?:[•+↺SP]|Failure|Panic|\[\w+Suite\])[^\n]{0,90}?[[:]([\d.]+) seconds\]$/;
/** A quick pass in v1, to which Kubernetes appends its progress. */
const BARE_PASS = /^•(?:S*|\{"msg":"PASSED .*)$/;
const LOCATION = /^\s*(?:\[\w+\] )?(\S+\.go):(\d+)$/;
const NODE = /\[(?:It|(?:Just)?(?:Before|After)(?:Each|All)|DeferCleanup[^\]]{0,12})\] ?/g;
const NOT_A_TITLE = /^\s*(?:STEP:|> Enter|\[(?:BeforeEach|It|FAILED)\] )/;
const FAILURE_START = /^\s*\[(?:FAILED|PANICKED|TIMEDOUT|INTERRUPTED|ABORTED)\] (?!in \[)/;
const HEAD_LINES = 60;

interface Title {
  name: string;
  definedAt: Position;
  /** How many lines it takes. */
  length: number;
}

/** Reads the texts of a spec and its containers, each followed by where it is defined. */
function readTitle(lines: ConsoleLine[]): Title | null {
  const texts: string[] = [];
  let pending: string[] = [];
  let title: Title | null = null;
  for (const [index, { text }] of lines.entries()) {
    const [, file, line] = LOCATION.exec(text) ?? [];
    if (file) {
      texts.push(...pending);
      pending = [];
      const name = texts.join(' ').replace(NODE, '').trim();
      title = { name, definedAt: { file, line: Number(line) }, length: index + 1 };
      continue;
    }
    const isNested = /^ {2}/.test(text) && !NOT_A_TITLE.test(text) && pending.length === 0;
    const previous = lines[index - 1];
    // The store keeps no blank lines; one ends a title.
    const followsGap = previous !== undefined && lines[index]!.line > previous.line + 1;
    if (text === '' || followsGap || (title ? !isNested : pending.length > 1)) break;
    pending.push(text.trim());
  }
  return title?.name ? title : null;
}

function parseOutcome(verdict: string): Attempt['outcome'] {
  if (verdict.includes('FLAKEY')) return 'flaky';
  if (/SKIPP|PENDING/.test(verdict)) return 'skipped';
  return /FAILED|PANICKED|TIMEDOUT|INTERRUPTED|ABORTED|Failure|Panic|Timeout/.test(verdict)
    ? 'failed'
    : 'passed';
}

/** The lines between two delimiters. Verbose serial runs name the spec first, others last. */
class SpecBlock {
  readonly head: ConsoleLine[] = [];
  readonly afterVerdict: ConsoleLine[] = [];
  readonly all = new Transcript();
  verdict: ConsoleLine | null = null;

  push(line: ConsoleLine): void {
    if (this.verdict) {
      if (this.afterVerdict.length < HEAD_LINES) this.afterVerdict.push(line);
    } else if (VERDICT.test(line.text) || BARE_PASS.test(line.text)) this.verdict = line;
    else if (this.head.length < HEAD_LINES) this.head.push(line);
    this.all.push(line);
  }

  toAttempt(file: ConsoleFile, suite: string | null): Attempt | null {
    const closing = readTitle(this.afterVerdict);
    const title = closing ?? readTitle(this.head);
    if (!this.verdict || !title) return null;
    const seconds = VERDICT.exec(this.verdict.text)?.[1];
    const durationSec = seconds ? Number(seconds) : undefined;
    const outcome = seconds ? parseOutcome(this.verdict.text) : 'passed';
    return {
      file: file.path,
      line: this.verdict.line,
      name: title.name,
      suite,
      outcome,
      durationSec,
      ...this.account(file.path, outcome, closing?.length ?? 0),
      timing: this.timing(file, durationSec, outcome),
      definedAt: title.definedAt,
    };
  }

  private account(file: string, outcome: Attempt['outcome'], titleLength: number): Account {
    const { lines } = this.all;
    if (outcome === 'passed' || outcome === 'skipped') return { output: joinLines(lines) };
    const from = this.afterVerdict[titleLength]?.line ?? Infinity;
    const closing = lines.filter(({ line }) => line >= from);
    const opensFailure = ({ text }: ConsoleLine): boolean =>
      FAILURE_START.test(text) && !VERDICT.test(text);
    // At its most verbose, Ginkgo tells of the failure only where it happened.
    const told = closing.some(opensFailure) || !lines.some(opensFailure) ? closing : lines;
    return failedAccount(file, told.slice(Math.max(0, told.findIndex(opensFailure))), lines);
  }

  private timing(file: ConsoleFile, durationSec: number | undefined, outcome: string): Timing {
    const lines = this.all.lines;
    const [opened, closed] = [this.head[0]?.time, this.verdict?.time];
    // A spec named as it starts is printed live, so a CI prefix times it.
    if (opened != null && closed != null && closed - opened >= (durationSec ?? 0) * 1000 - 1000) {
      return deriveTiming(durationSec === undefined ? opened : null, closed, durationSec);
    }
    const { start, end } = readGinkgoTimeline(joinLines(lines));
    if (start && end) return deriveTiming(file.resolve(start), file.resolve(end), durationSec);
    if (closed != null) return deriveTiming(null, closed, durationSec, true);
    const times = lines.flatMap(({ text, time }): Instant | never[] => {
      const stamp = parseGinkgoStamp(text);
      return stamp ? file.resolve(stamp) : (time ?? []);
    });
    if (times.length === 0) return deriveTiming(null, null, durationSec);
    const [first, last] = [Math.min(...times), Math.max(...times)];
    if (durationSec === undefined) return deriveTiming(first, last, undefined, true);
    return outcome === 'failed'
      ? deriveTiming(null, last, durationSec, true)
      : deriveTiming(first, null, durationSec, true);
  }
}

class GinkgoReader implements ConsoleReader {
  private readonly attempts: Attempt[] = [];
  private block = new SpecBlock();
  private suite: string | null = null;

  constructor(private readonly file: ConsoleFile) {}

  push(line: ConsoleLine): void {
    const suite = SUITE.exec(line.text)?.[1];
    if (suite || DELIMITER.test(line.text) || SUITE_END.test(line.text)) this.endBlock();
    else {
      // A row of quick passes comes before the next spec's verdict with no delimiter.
      if (this.block.verdict && VERDICT.test(line.text)) this.endBlock();
      this.block.push(line);
    }
    this.suite = suite ?? this.suite;
  }

  end(): Attempt[] {
    this.endBlock();
    return this.attempts;
  }

  private endBlock(): void {
    const attempt = this.block.toAttempt(this.file, this.suite);
    if (attempt) this.attempts.push(attempt);
    this.block = new SpecBlock();
  }
}

export const ginkgo: Dialect = {
  phrases: [
    ...[
      'Running Suite: ',
      'Summarizing ',
      ' Specs in ',
      'Failure [',
      'Failure in Spec ',
      'Panic [',
      'Panic in Spec ',
    ],
    ...['[FAILED] [', '[PANICKED] [', '[TIMEDOUT] [', '[INTERRUPTED] ['],
  ],
  marker:
    /^Running Suite: |^Summarizing \d+ Failures?:|^Ran \d+ of \d+ Specs in |^(?:•!? |\[\w+Suite\] )?(?:\[(?:FAILED|PANICKED|TIMEDOUT|INTERRUPTED)\]|Failure|Panic) (?:in Spec .{0,40})?\[[\d.]+ seconds\]$/,
  open: (file) => new GinkgoReader(file),
};
