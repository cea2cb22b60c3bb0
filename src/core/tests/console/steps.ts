import { uniqueBy } from '../../model/collections';
import { parseGoDuration } from '../../model/time';
import { type Attempt, timingOf } from '../attempt';
import { type ConsoleLine, type Dialect, Tail } from './dialect';

const OUTPUT_LINES = 30;
const MAX_COMMAND_LINES = 40;
const ERROR = '##[error]';
const GITHUB_FAILURE =
  /^##\[error\](?:Process completed with exit code|The (?:action|job|operation) .*(?:timed out|exceeded))/;
/** GitHub's download names each step's log `<number>_<step>.txt`. */
const STEP_FILE = /(?:^|[/!])\d+_([^/!]+)\.txt$/;
const OPERATOR_FAILURE = /(?:^|\] )Step (?!phase )(\S+) failed after ([\w.]+)\.$/;

class OpenStep {
  readonly command: string[] = [];
  readonly output = new Tail(OUTPUT_LINES);
  lastError: ConsoleLine | null = null;

  constructor(
    readonly name: string,
    private readonly first: ConsoleLine,
  ) {}

  push(line: ConsoleLine): void {
    if (line.text.startsWith(ERROR)) this.lastError = line;
    const text = line.text.replace(/^##\[\w+\]/, '');
    if (text !== '') this.output.push(text);
  }

  fail(file: string, last: ConsoleLine): Attempt {
    return {
      file,
      line: (this.lastError ?? last).line,
      name: this.name,
      kind: 'step',
      outcome: 'failed',
      failure: [...this.command.map((text) => `$ ${text}`), ...this.output.lines].join('\n'),
      timing: timingOf(this.first.time, last.time, undefined),
    };
  }
}

export const githubSteps: Dialect = {
  phrases: [ERROR],
  marker: GITHUB_FAILURE,
  open({ path }) {
    const failed: Attempt[] = [];
    let step: OpenStep | null = null;
    let steps = 0;
    let part: 'command' | 'settings' | 'output' = 'output';
    return {
      push(line) {
        const { text } = line;
        if (text.startsWith('##[group]Run ')) {
          step = new OpenStep(text.slice('##[group]'.length), line);
          part = 'command';
          steps++;
        } else if (text === '##[endgroup]') part = 'output';
        else if (part === 'output') {
          step ??= new OpenStep('Step', line);
          step.push(line);
          if (!GITHUB_FAILURE.test(text)) return;
          failed.push(step.fail(path, line));
          step = null;
        }
        // The settings that follow the script list the step's environment.
        else if (/^(?:shell: |with:$|env:$)/.test(text)) part = 'settings';
        else if (part === 'command' && step && step.command.length < MAX_COMMAND_LINES) {
          step.command.push(text);
        }
      },
      end() {
        const name = steps <= 1 ? STEP_FILE.exec(path)?.[1] : undefined;
        return failed.map((attempt) => ({ ...attempt, name: name ?? attempt.name }));
      },
    };
  },
};

export const azureSteps: Dialect = {
  phrases: ['##[section]Starting: '],
  marker: /^##\[section\]Starting: /,
  open({ path }) {
    const failed: Attempt[] = [];
    let step: OpenStep | null = null;
    let commandFollows = false;
    const finish = (last: ConsoleLine | null | undefined): void => {
      if (step?.lastError && last) failed.push(step.fail(path, last));
      step = null;
    };
    return {
      push(line) {
        const [, edge, name = ''] =
          /^##\[section\](Starting|Finishing): (.*)/.exec(line.text) ?? [];
        if (edge) finish(line);
        if (edge === 'Starting') step = new OpenStep(name, line);
        else if (commandFollows) step?.command.push(line.text);
        else step?.push(line);
        commandFollows = line.text === 'Script contents:';
      },
      end() {
        finish(step?.lastError);
        return failed;
      },
    };
  },
};

/** ci-operator prints a failed step's log just before its verdict. */
export const operatorSteps: Dialect = {
  phrases: [' failed after '],
  marker: OPERATOR_FAILURE,
  open({ path }) {
    const failed: Attempt[] = [];
    let output = new Tail(OUTPUT_LINES);
    return {
      push({ text, line, time }) {
        const [, name, duration = ''] = OPERATOR_FAILURE.exec(text) ?? [];
        if (name) {
          const durationSec = parseGoDuration(duration) ?? undefined;
          const timing = timingOf(null, time, durationSec);
          const failure = [...output.lines, text].join('\n');
          const outcome = 'failed';
          failed.push({
            file: path,
            line,
            name,
            kind: 'step',
            outcome,
            durationSec,
            timing,
            failure,
          });
        }
        if (name || /(?:^|\] )(?:Running step|Logs for container) /.test(text)) {
          output = new Tail(OUTPUT_LINES);
        } else if (text !== '') output.push(text);
      },
      end: () => failed,
    };
  },
};

/**
 * Drops a step whose failure is that of a test which it printed, and the copy of a step in the
 * whole job's log, where it has no name.
 */
export function withoutRepeatedSteps(attempts: Attempt[]): Attempt[] {
  const tests = attempts.filter(({ kind }) => kind !== 'step');
  const failures = tests.filter(({ outcome }) => outcome === 'failed');
  const ranFailedTest = ({ file, timing: { start, end } }: Attempt): boolean =>
    failures.some(({ file: where, timing }) => {
      if (where !== file || start === null || end === null) return false;
      return timing.end !== null && timing.end >= start && timing.end <= end;
    });
  const steps = attempts
    .filter((attempt) => attempt.kind === 'step' && !ranFailedTest(attempt))
    .sort((a, b) => b.file.split('/').length - a.file.split('/').length);
  return [
    ...tests,
    ...uniqueBy(steps, (step) => (step.timing.end ? `${step.timing.end} ${step.failure}` : step)),
  ];
}
