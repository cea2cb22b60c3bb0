import type { RunTest } from '../run-test';
import type { FailedStep } from './step';
import { CANCELLED } from './step-failure';

const CLOCK_SLACK_MS = 5000;
/** Ginkgo, Mocha and Cypress, unittest, JUnit and TestNG. */
const SUITE_SETUP =
  /\[(?:Synchronized)?BeforeSuite\]|^(?:Synchronized)?BeforeSuite$|"before all" hook|^(?:setUp(?:Class|Module)|initializationError|TestMain)\b/;
const SKIPPED_IN_ORDER = /skipped because an earlier spec in an ordered container failed/;
const SUITE_TEARDOWN = /^\[?(?:Synchronized)?AfterSuite\b|"after all" hook/;
/** ci-operator reports a failed step again as its phase, and again as its test. */
const PHASE = /^Run multi-stage test (?:(?:pre|test|post) phase|\S+)$/;
const AFTERMATH =
  /\b(?:gather|deprovision|destroy|tear ?down|clean ?up|collect|upload|export logs)\b|^(?:Down|Dump\w+)\b/i;
const KUBETEST_TESTS = /Test|ClusterLoader/;

/** Marks each step that only passes a failure on, and what a failed set-up brought about. */
export function linkConsequences(
  tests: RunTest[],
  logs: Map<RunTest, FailedStep>,
  stopped: Set<RunTest>,
): void {
  const failed = tests.filter(({ status, informing }) => status === 'failed' && !informing);
  const failedTests = failed.filter(({ kind, followsFrom }) => kind === 'test' && !followsFrom);
  const steps = failed.filter(({ kind }) => kind === 'step');
  // A matrix cancels its other jobs when one fails.
  const echoes = steps.filter(
    ({ name, reason }) => PHASE.test(name) || CANCELLED.test(reason?.text ?? ''),
  );
  const aftermath = steps.filter((step) => AFTERMATH.test(step.name) && !echoes.includes(step));
  const work = steps.filter((step) => !echoes.includes(step) && !aftermath.includes(step));

  for (const step of [...work, ...aftermath].filter((each) => !stopped.has(each))) {
    step.followsFrom = failedTests.find((test) => ranInside(test, step, logs.get(step)))?.id;
  }
  for (const step of aftermath) {
    const earlier = work.find(({ suite, end }) => {
      const isSameJob = logs.get(step)?.job === undefined || suite === step.suite;
      return isSameJob && (end === null || step.end === null || end <= step.end);
    });
    step.followsFrom ??= earlier?.followsFrom ?? earlier?.id;
  }
  const [first] = [...failedTests, ...work, ...aftermath].filter(({ followsFrom }) => !followsFrom);
  for (const echo of first ? echoes : echoes.slice(1)) echo.followsFrom = (first ?? echoes[0]!).id;

  for (const test of tests) {
    if (test.status !== 'skipped' || !SKIPPED_IN_ORDER.test(test.output)) continue;
    test.followsFrom ??= failedTests.findLast(
      ({ file, line }) => file === test.file && line <= test.line,
    )?.id;
  }
  for (const setup of failedTests.filter(({ name }) => SUITE_SETUP.test(name))) {
    for (const test of tests) {
      const isOfSuite = test.file === setup.file && test.suite === setup.suite;
      // A tear-down fails on what the set-up never made.
      const follows =
        test.status === 'skipped' || (test.status === 'failed' && SUITE_TEARDOWN.test(test.name));
      if (follows && isOfSuite) test.followsFrom ??= setup.id;
    }
  }
}

function ranInside(test: RunTest, step: RunTest, log: FailedStep | undefined): boolean {
  if (log?.folder && test.file.startsWith(log.folder)) return true;
  const [first, last] = [log?.lines[0], log?.lines.at(-1)];
  if (first?.file === test.file) return test.line >= first.line && test.line <= last!.line;
  const name = test.name.replace(/^\[It\] /, '');
  if (name.length >= 5 && (step.output || (step.failure ?? '')).includes(name)) return true;
  if (isKubetestStep(step)) return KUBETEST_TESTS.test(step.name);
  // Prow keeps what a step wrote in a folder of the step's name.
  const pod = step.name.replace(/ container \S+$/, '');
  const folders = test.file.split(/[/!]/).slice(1, -1);
  if (folders.some((folder) => folder.includes('-') && pod.endsWith(`-${folder}`))) return true;
  // Jobs of one download run side by side, so a test in another's console is not this step's.
  if (/\d+_[^/]+\.txt$/.test(test.file)) return false;
  if (step.start === null || step.end === null || test.end === null) return false;
  return test.end >= step.start && test.end <= step.end + CLOCK_SLACK_MS;
}

export function isKubetestStep({ classname, suite }: RunTest): boolean {
  return classname === 'e2e.go' || /^kubetest2?$/.test(suite ?? classname ?? '');
}
