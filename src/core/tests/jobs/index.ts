import type { Job } from '../../model/files';
import { isFailure, type Verdict } from '../../model/tests';
import type { Store } from '../../store/store';
import type { RunTest } from '../run-test';
import { classify, normaliseReason } from './classify';
import { isKubetestStep, linkConsequences } from './consequences';
import { hostedPhrases, hostedSteps } from './hosted-steps';
import { readJobLogs, type JobLog } from './job-logs';
import { parseLine } from './log-lines';
import { failedJobRecord } from './metadata';
import { JOB_ID, judgeRun } from './outcome';
import { kubetestStep, operatorSteps, prowPhrases } from './prow-steps';
import { stepFromLines, toRunTest, type FailedStep } from './step';
import { findStop } from './step-failure';

export { describeJob } from './metadata';

export const jobPhrases: readonly string[] = [...hostedPhrases, ...prowPhrases];

const FAILED_TARGET = /could not run steps: step (\S+) failed: /;
const OPERATOR_STEP = /^Run multi-stage test \S+ - (\S+) container \S+$|^Run test (\S+)$/;

/** Adds the failed steps to the tests, says whose problem each failure is, and how the run ended. */
export async function concludeJob(
  store: Store,
  job: Job,
  reported: readonly RunTest[],
): Promise<{ tests: RunTest[]; verdict: Verdict }> {
  const { tests, stepLogs } = await withSteps(store, reported);
  if (job.result === 'SUCCESS') {
    for (const test of tests) test.informing ||= test.status === 'failed';
  }
  const stopped = new Set(
    [...stepLogs].flatMap(([step, { lines }]) => (findStop(lines) ? step : [])),
  );
  linkConsequences(tests, stepLogs, stopped);

  const logs = await readJobLogs(store);
  const whole = job.result === 'SUCCESS' ? null : failedJob(store, job, logs);
  // A job that was stopped has failed for that too, whatever its tests had done by then.
  if (whole && (!tests.some(isFailure) || (stopped.size === 0 && findStop(whole.lines)))) {
    tests.push(toRunTest(whole, JOB_ID));
  }
  for (const test of tests.filter(({ status }) => status === 'failed' || status === 'flaky')) {
    test.group = normaliseReason(test);
    test.classification = classify(test);
  }
  tests.sort((a, b) => rank(a) - rank(b));
  return { tests, verdict: judgeRun(job, tests, logs, store.files) };
}

/** A step that a report lists keeps its name, and takes the rest from its own log. */
async function withSteps(
  store: Store,
  reported: readonly RunTest[],
): Promise<{ tests: RunTest[]; stepLogs: Map<RunTest, FailedStep> }> {
  const unlisted = new Map((await operatorSteps(store)).map((step) => [step.name, step]));
  const stepLogs = new Map<RunTest, FailedStep>();
  const tests: RunTest[] = [];
  for (const each of reported) {
    let test: RunTest = isKubetestStep(each) ? { ...each, kind: 'step' } : { ...each };
    if (test.kind === 'step' && test.status === 'failed') {
      const pod = OPERATOR_STEP.exec(test.name)?.slice(1).join('') ?? '';
      const hasOnlyVerdict = unlisted.get(pod)?.lines.length === 1;
      const log = unlisted.get(pod) ?? (await kubetestStep(store, test.name, test.failure ?? ''));
      unlisted.delete(pod);
      const { name, classname, suite, file, line } = test;
      const inReport = stepInReport(test);
      const step = log && hasOnlyVerdict ? { ...log, lines: inReport.lines } : (log ?? inReport);
      test = {
        ...toRunTest(step, test.id),
        name,
        classname,
        suite,
        file,
        line,
        durationSec: test.durationSec,
      };
      stepLogs.set(test, step);
    }
    tests.push(test);
  }
  [...unlisted.values(), ...(await hostedSteps(store))].forEach((step, index) => {
    const test = toRunTest(step, `step-${index + 1}`);
    stepLogs.set(test, step);
    tests.push(test);
  });
  return { tests, stepLogs };
}

/** The report keeps the end of the step's log as its failure. */
function stepInReport({ name, file, line, failure, reason, start, end }: RunTest): FailedStep {
  const at = { file, line: reason?.line ?? line };
  const lines = (failure ?? '')
    .split('\n')
    .flatMap((text) => (text.trim() ? parseLine(text, at) : []));
  return { name, file, line, lines, start, end };
}

/** The job as a step, if its result or its log says that it failed. */
function failedJob(store: Store, job: Job, logs: JobLog[]): FailedStep | null {
  const record = failedJobRecord(store);
  const log = logs.find(({ ending }) => ending === 'failed') ?? (record && logs[0]);
  const lines = [...(log?.lines ?? [])];
  if (record && (lines.length === 0 || record.isCause)) lines.push(record.line);
  if (lines.length === 0) return null;
  const step = stepFromLines(job.name ?? nameInLog(log), lines);
  return { ...step, start: job.started ?? step.start, end: job.finished ?? step.end };
}

function nameInLog(log: JobLog | null | undefined): string {
  if (log?.file.includes('openshift_install')) return 'openshift-install';
  const steps = log?.lines.flatMap(({ text }) => FAILED_TARGET.exec(text)?.[1] ?? []);
  return steps?.[0] ?? 'Job';
}

/** What failed the job, what follows from that, what did not fail it, and then the rest as it came. */
function rank(test: RunTest): number {
  if (test.status !== 'failed') return 4;
  return test.informing ? 3 : test.followsFrom ? 2 : Number(test.kind === 'step');
}
