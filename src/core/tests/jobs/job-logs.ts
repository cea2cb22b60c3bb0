import type { Store } from '../../store/store';
import { findInstallFailure } from './installers';
import { readEnd, type LogLine } from './log-lines';

/** The end of a log that a job itself wrote, and what that says of the job. */
export interface JobLog {
  file: string;
  lines: LogLine[];
  ending: 'failed' | 'passed' | null;
}

const JOB_LOG = /(?:^|[/!])(?:build[-_.]?log|\.?openshift_install[\w-]*)(?:\.txt|\.log)?(?:\.gz)?$/;
const CONSOLE_LOG =
  /(?:^|[/!])console(?:Text|Full|[-_.]?log|[-_.]?output)?(?:\.txt|\.log)?(?:\.gz)?$/;
const MAX_LOGS = 20;
/** How far from its end a log may give its verdict. */
const CLOSING_LINES = 40;

/** What CI systems, build tools and test runners print when all is over. */
const FAILED = [
  /^Error executing test process\b|^Process did not finish before |^Reporting job state 'failed'|^Some steps failed:$/,
  /^Finished: (?:FAILURE|ABORTED|UNSTABLE)$|^Build step '.*' marked build as failure/,
  /^ERROR: Job failed\b|^Exited with code |^Done\. Your build exited with [1-9]|^FAIL: \S+$/,
  /^g?make(?:\[\d+\])?: \*\*\* (?!.*\(ignored\)$)|^\++ (?:exit |EXIT_VALUE=)[1-9]|^exit status [1-9]\d*$/,
  /^DONE \d+ tests?,.* \d+ (?:failure|error)s?\b|^FAIL(?:$|\t|! -- )|^Test Suite Failed$|^(?:\[INFO\] )?BUILD FAIL(?:URE|ED)\b|^npm (?:ERR!|error) /,
  /^=* ?\d+ (?:failed|errors?)\b.* in [\d.]+s|^│ Error: |^ERROR: failed to (?:create cluster|solve|build)\b|^\S{0,3} ?Exiting due to [A-Z_]+:/,
  /^\S+ +: ok=\d+ +changed=\d+ +unreachable=(?:[1-9]|0 +failed=[1-9])/,
];
const PASSED = [
  /^Reporting job state 'succeeded'|^Finished: SUCCESS$|^Job succeeded$|^Done\. Your build exited with 0/,
  /^\++ (?:exit |EXIT_VALUE=)0$|^(?:Install|Apply|Destroy) complete!|^It is now safe to remove the bootstrap|^[A-Z][\w-]+ created in: |has initialized successfully!$/,
  /^PASS$|^ok {1,2}\t|^ok +\S+ +(?:[\d.]+s|\(cached\))|^SUCCESS! -- |^Test Suite Passed$|^DONE (?:\d+ runs, )?\d+ tests?\b/,
  /^=* ?\d+ passed\b.* in [\d.]+s|^\d+ pass, \d+ (?:flaky, \d+ )?skip \(|^(?:\[INFO\] )?BUILD SUCCESS/,
];
/** A hosted runner's last words, whatever came of the job. Its failed steps are found apart. */
const RUNNER_DONE = /^Cleaning up orphan processes$|^##\[section\]Finishing: Finalize Job$/;
const LAST_WORDS =
  /^(?:error|fatal|panic)\b[:\]]|^[\w.]+(?:Error|Exception): |: line \d+: |^\S+: error: |^\S+\.go:\d+:\d+: /i;

/** The outermost logs that are a job's by name, or else those at the top that no pod or node wrote. */
export async function readJobLogs(store: Store): Promise<JobLog[]> {
  const depth = (path: string): number => path.split(/[/!]/).length;
  const outermost = (paths: string[]): number =>
    paths.reduce((least, path) => Math.min(least, depth(path)), Infinity);
  const files = store.files.filter(({ duplicateOf }) => duplicateOf === null);
  const top = outermost(files.filter(({ format }) => format !== 'archive').map(({ path }) => path));
  const logs = files
    .filter(({ source, records }) => source === 'log' && records > 0)
    .map(({ path }) => path);
  // Further down, a console's log is a machine's or a pod's.
  const named = logs.filter(
    (path) => JOB_LOG.test(path) || (CONSOLE_LOG.test(path) && depth(path) <= top + 1),
  );
  const level = named.length > 0 ? outermost(named) : top;
  const candidates = (named.length > 0 ? named : logs)
    .filter((path) => depth(path) === level)
    .slice(0, MAX_LOGS)
    .filter((path) => !isClusterLog(store, path));
  return Promise.all(
    candidates.map(async (file) => {
      const lines = await readEnd(store, file);
      return { file, lines, ending: readEnding(lines, named.length > 0 || files.length === 1) };
    }),
  );
}

function isClusterLog(store: Store, file: string): boolean {
  const [first] = store.segments({ file });
  return (['pod', 'node', 'unit'] as const).some((field) => first!.text(field).codes[0] !== 0);
}

/** Any program may end on an error, so that counts only in what is surely the job's own log. */
function readEnding(lines: LogLine[], isSurelyTheJob: boolean): JobLog['ending'] {
  const closing = lines.slice(-CLOSING_LINES);
  const lastMatch = (patterns: RegExp[]): number =>
    closing.findLastIndex(({ text }) => patterns.some((pattern) => pattern.test(text)));
  const [failed, passed] = [lastMatch(FAILED), lastMatch([...PASSED, RUNNER_DONE])];
  if (failed >= 0 && failed >= passed) return 'failed';
  const after = passed < 0 ? lines : closing.slice(passed + 1);
  if (findInstallFailure(after)) return 'failed';
  const last = after.findLast(({ text }) => !/^\s/.test(text));
  const endsOnError = last && (last.level === 'fatal' || LAST_WORDS.test(last.text));
  if (isSurelyTheJob && endsOnError) return 'failed';
  return passed >= 0 && !endsInSilentFailure(lines) ? 'passed' : null;
}

/** GitHub's log has no verdict on some steps, such as those in containers, so an error may have ended one. */
function endsInSilentFailure(lines: LogLine[]): boolean {
  const end = lines.findIndex(({ text }) => text === 'Post job cleanup.');
  const step = lines
    .slice(0, Math.max(0, end))
    .findLastIndex(({ text }) => text.startsWith('##[group]Run '));
  const output = lines.slice(step + 1, Math.max(0, end));
  const isContainer = output.some(({ text }) => /^##\[command\]\S*docker run /.test(text));
  if (output.at(-1)?.text.startsWith('##[error]')) return true;
  return isContainer && output.slice(-10).some(({ text }) => LAST_WORDS.test(text));
}
