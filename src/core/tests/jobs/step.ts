import type { Instant, Position } from '../../model/records';
import { findCitedSources } from '../cited-sources';
import type { RunTest } from '../run-test';
import type { LogLine } from './log-lines';
import { parseStepFailure } from './step-failure';

const FAILURE_LINES = 30;

/** A failed step or job, as its CI system's logs tell of it. Its position is the verdict's. */
export interface FailedStep extends Position {
  name: string;
  /** The job that it is a step of, where a run holds several. */
  job?: string;
  /** The script that it ran. */
  command?: string[];
  /** The end of its own output. */
  lines: LogLine[];
  /** Where it kept its reports. */
  folder?: string;
  start: Instant | null;
  end: Instant | null;
}

/** A step that is known only by a stretch of a log, which must not be empty. */
export function stepFromLines(name: string, lines: LogLine[]): FailedStep {
  const { file, line } = lines.at(-1)!;
  const times = lines.flatMap(({ time }) => time ?? []);
  return { name, file, line, lines, start: times[0] ?? null, end: times.at(-1) ?? null };
}

export function toRunTest(step: FailedStep, id: string): RunTest {
  const { name, file, line, start, end } = step;
  const output = step.lines.map(({ text }) => text);
  const command = (step.command ?? []).map((text) => `$ ${text}`);
  const failure = [...command, ...output.slice(-FAILURE_LINES)].join('\n');
  return {
    ...{ id, name, file, line, start, end },
    ...parseStepFailure(step.lines),
    kind: 'step',
    classname: null,
    suite: step.job ?? null,
    status: 'failed',
    informing: false,
    failure: failure || null,
    output: [...command, ...output].join('\n'),
    durationSec: start !== null && end !== null ? Math.round(end - start) / 1000 : null,
    timesEstimated: false,
    citedSources: findCitedSources({ failure }),
    causes: [],
    findings: [],
    source: null,
  };
}
