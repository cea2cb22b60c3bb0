import type { FileInfo, Job } from '../../model/files';
import { isFailure, type TestResult, type Verdict } from '../../model/tests';
import { shortFileName } from '../../model/short-place';
import { joinWords, plural } from '../../model/text';
import type { JobLog } from './job-logs';

const MAY_HIDE_TESTS = /^(?:archive|junit|go-test|ginkgo|pytest)/;
const SOURCE_NAMES = { audit: 'audit log', journal: 'journal', event: 'event list', log: 'log' };

/** `tests` include the failed steps, and the job itself where it failed with none. */
export function judgeRun(
  job: Job,
  tests: readonly TestResult[],
  logs: readonly JobLog[],
  files: readonly FileInfo[],
): Verdict {
  const cut = files.filter(({ problems }) => problems.some(({ kind }) => kind === 'cut'));
  // A log that was collected while it was written ends early too, and fetching it again is no help.
  const cutFiles = cut
    .filter(
      ({ path, format }) => !path.includes('!') && (format === 'archive' || files.length === 1),
    )
    .map(({ path }) => path);
  const verdict = (outcome: Verdict['outcome'], grounds: string): Verdict => ({
    outcome,
    grounds,
    cutFiles,
  });

  const failures = tests.filter(isFailure);
  if (failures.length > 0) {
    const isJobAlone = failures.every(({ id }) => id === JOB_ID);
    return verdict('failed', `${isJobAlone ? 'The job' : countKinds(failures)} failed.`);
  }
  const read = describeRead(tests, files);
  if (cutFiles.length > 0)
    return verdict('unknown', `The part that arrived holds ${read}, and no failure.`);
  if (job.result === 'SUCCESS') {
    const allowed = tests.filter(({ status }) => status === 'failed');
    const although = allowed.length > 0 ? `, although ${countKinds(allowed)} failed` : '';
    return verdict('passed', `The job reported success${although}.`);
  }

  const unknown = (missing: string): Verdict =>
    verdict('unknown', `The run holds ${read}, but ${missing}.`);
  if (job.started !== null) return unknown('no finished.json: the job may not have ended');
  const damaged = files.find(
    ({ problems, format }) => problems.length > 0 && MAY_HIDE_TESTS.test(format),
  );
  if (damaged) return unknown(`${shortFileName(damaged.path)} could not be read in full`);
  const ran = tests.filter(({ status }) => status === 'passed' || status === 'flaky');
  const unfinished = logs.find(
    ({ file, ending }) => ending === null && ran.some((test) => test.file === file),
  );
  if (unfinished)
    return unknown(`${shortFileName(unfinished.file)} stops before the tests’ result`);
  if (ran.length > 0) return verdict('passed', `${plural(ran.length, 'test')} passed.`);
  const finished = logs.find(({ ending }) => ending === 'passed');
  if (finished) return verdict('passed', `${shortFileName(finished.file)} ends in success.`);
  return unknown(
    tests.length > 0
      ? 'none of the tests ran'
      : 'no test report, job result or log that ends in one',
  );
}

/** `2 tests and 1 step`. */
function countKinds(failures: readonly TestResult[]): string {
  const count = (kind: TestResult['kind']): string[] => {
    const { length } = failures.filter((failure) => failure.kind === kind);
    return length > 0 ? [plural(length, kind)] : [];
  };
  return joinWords([...count('test'), ...count('step')]);
}

function describeRead(tests: readonly TestResult[], files: readonly FileInfo[]): string {
  const counts = Object.entries(SOURCE_NAMES).flatMap(([source, noun]) => {
    const { length } = files.filter((file) => file.source === source);
    return length > 0 ? [plural(length, noun)] : [];
  });
  if (tests.length > 0) counts.unshift(plural(tests.length, 'test result'));
  return joinWords(counts) || plural(files.length, 'file');
}

/** The id of the entry that stands for a job which failed outside any test or step. */
export const JOB_ID = 'job';
