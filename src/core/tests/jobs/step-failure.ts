import { explainFailure } from '../failure';
import { headline } from '../failure/headline';
import { bareLines } from '../failure/lines';
import { isStack } from '../failure/noise';
import type { RunTest } from '../run-test';
import { isRefusal } from './classify';
import { findInstallFailure } from './installers';
import type { LogLine } from './log-lines';

export type StepFailure = Pick<RunTest, 'reason' | 'parsed'>;

const CLOSING_LINES = 60;
/** How many lines may lie between a refusal and the error that it brought on. */
const REFUSAL_REACH = 3;

/** The CI system ended the step itself, so the step's last words are not why. */
const STOPPED =
  /^(?:Process did not (?:finish|exit) before \S+ (?:timeout|grace period)|Entrypoint received interrupt|The (?:action|task) .{0,200}timed out|The job .{0,200}(?:exceeded the maximum|ran longer than)|The runner has received a shutdown signal|The (?:self-)?hosted runner.{0,200}lost communication|We stopped hearing from agent|Build timed out \(after|Timeout of \d+ms hit|ERROR: Job failed: execution took longer|Job pod was |Pod (?:pending|scheduling|running) timeout|Pod got deleted)/;
/** Also printed after each of those, and so second to them. */
export const CANCELLED = /^The operation was canceled\.$/;
/** ci-operator's closing summary. */
const SUMMARY =
  /^(?:\s*\*|error:) could not (?:run steps|print execution order|resolve inputs|initialize namespace): /;
/** Jenkins' and CodeBuild's. What follows is the job's post-build actions. */
const BUILD_VERDICT =
  /^Build step '.*' marked build as failure|\bPhase complete: \w+ State: FAILED$/;
const POINTS_AT_LOG =
  /ContainerFailed|DockerBuildFailed|\bpod "?\S+ failed\b(?!.*(?:pending|evicted|deleted))/i;
/** What runners and build tools add after any failure. */
const WRAPPER =
  /^(?:Process completed with exit code|Error executing test process|error: failed to execute wrapped command|(?:Step|Pod) \S+ (?:\S+ )?failed after |Container \S+ in pod \S+ failed, exit code|Reporting job state |(?:Bash|PowerShell|Script) (?:exited|failed) with |Link to (?:step|job) on registry|ERROR: Job failed: (?:exit|command terminated)|Finished: FAILURE|Build step '.*' marked build as|Some steps failed:|(?:\w+: |Found )?\d+ errors? (?:encountered|generated|occurred)\.?$)/;

/** A warning, a retry, or a row of `kubectl get events` that the job printed as it ended. */
const GOES_ON = /\b(?:warn(?:ing)?|retry(?:ing)?)\b/i;

export function findStop(lines: LogLine[]): LogLine | undefined {
  const closing = lines.slice(-CLOSING_LINES * 5);
  return closing.find(({ text }) => STOPPED.test(text));
}

/** Reads a step's own log for the line that says why it failed. */
export function parseStepFailure(all: LogLine[]): StepFailure {
  const stop = findStop(all) ?? all.slice(-CLOSING_LINES).find(({ text }) => CANCELLED.test(text));
  if (stop) {
    const text = stop.text.replace(/ (?:component|file|func|severity)=".*/, '');
    const doing = all.slice(0, all.indexOf(stop)).at(-1)?.text;
    return told(stop, text, {
      kind: /time|longer/i.test(text) ? 'timeout' : 'infrastructure',
      statement: [text, doing].join('\n'),
    });
  }
  const summary = all.findLastIndex(({ text }) => SUMMARY.test(text));
  if (summary >= 0 && !POINTS_AT_LOG.test(all[summary]!.text)) {
    return told(all[summary]!, all[summary]!.text.replace('*', ''), { kind: 'other' });
  }
  const end = summary >= 0 ? summary : all.findIndex(({ text }) => BUILD_VERDICT.test(text));
  const lines = all.slice(0, end < 0 ? undefined : end).filter(({ text }) => !WRAPPER.test(text));
  const install = findInstallFailure(lines);
  if (install) {
    const { at, text, detail, objects } = install;
    return told(at, text, { kind: 'other', statement: [text, ...detail].join('\n'), objects });
  }
  // With nothing but the runner's words, those are still better than none.
  const own = withoutPassedTests(lines);
  const said = own.length > 0 ? own : all;
  const explanation =
    said[0] && (explainFailure(said[0].file, said) ?? explainFailure(said[0].file, all.slice(-1)));
  if (explanation && explanation.basis !== 'stated' && !isRefusal(explanation.parsed.statement)) {
    // A refusal brings on other errors, and may be summed up after them.
    const closing = said
      .filter((line) => !isStack({ text: line.text.trim() }))
      .slice(-CLOSING_LINES);
    const from =
      closing.findLastIndex(({ line }) => line <= explanation.reason.line) - REFUSAL_REACH;
    const refusal = closing
      .slice(Math.max(0, from))
      .find(({ text }) => isRefusal(text) && !GOES_ON.test(text));
    if (refusal) {
      const text = bareLines([refusal])[0]!.text.replace(/^[^\w"]+/, '');
      const isField = text.startsWith('"');
      const whole = headline(isField ? [explanation.reason.text, text] : [text]);
      return told(refusal, whole, { kind: 'infrastructure' });
    }
  }
  return { reason: explanation?.reason ?? null, parsed: explanation?.parsed ?? null };
}

/** Go tests that passed log errors too, and none of those is why the step failed. */
function withoutPassedTests(lines: LogLine[]): LogLine[] {
  const kept: LogLine[] = [];
  const first = lines.find(({ text }) => /^(?:=== RUN |--- PASS: )/.test(text));
  // The tail of a log may begin inside a test.
  let start =
    first?.text.startsWith('--- PASS') && lines.some(({ text }) => text.startsWith('=== RUN '))
      ? 0
      : -1;
  for (const line of lines) {
    if (start < 0 && line.text.startsWith('=== RUN ')) start = kept.length;
    if (/--- FAIL: |^FAIL\b|^panic: /.test(line.text)) start = -1;
    kept.push(line);
    if (start >= 0 && /^ok {1,2}\t/.test(line.text)) {
      kept.length = start;
      start = -1;
    }
  }
  return kept;
}

function told(
  { file, line, time }: LogLine,
  text: string,
  parsed: Partial<RunTest['parsed']> & Pick<NonNullable<RunTest['parsed']>, 'kind'>,
): StepFailure {
  return {
    reason: { file, line, text: headline([text]) },
    parsed: { statement: text, waitedFor: null, waitSec: null, time, ...parsed },
  };
}
