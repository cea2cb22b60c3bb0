import { bareLines } from '../failure/lines';
import { opensCleanUp, opensDiagnostics, scoreLine } from '../failure/rank';
import { RUNNER_BEGINS } from './hosted-steps';
import { findInstallFailure } from './installers';
import type { LogLine } from './log-lines';

/** What the end of a log says of its job. */
export type Ending = 'failed' | 'passed' | null;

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
  // The rows of Ansible's failed hosts come after its heading.
  /^PLAY RECAP \*+$|^ *\d+ passed \([\d.]+\w+\)$/,
];
/** A hosted runner's last words, whatever came of the job. Its failed steps are found apart. */
const RUNNER_DONE = /^Cleaning up orphan processes$|^##\[section\]Finishing: Finalize Job$/;
const LAST_WORDS =
  /^(?:error|fatal|panic)\b[:\]]|^[\w.]+(?:Error|Exception): |: line \d+: |^\S+: error: |^\S+\.go:\d+:\d+: /i;
const GAVE_UP =
  /^(?:failed|unable) to (?!retrieve container logs)|^(?:cannot|could not) |^(?:The connection to|Unable to connect to) the server/i;
/** Any tool's verdict: a state, an exit status or a tally. */
const SAYS_FAILED = [
  /\b(?:[Ss]tat(?:us|e)|STAT(?:US|E)|[Rr]esult|RESULT)(?:: |=)(?:FAILED|FAILURE)$|^(?:Status|Result): [Ff]ail(?:ed|ure)$/,
  /^(?:##\[error\])?(?:process|command|script|job) (?:completed|exited|finished|failed) with (?:exit )?(?:code|status):? [1-9]\d*\.?$/i,
  /^\d+ (?:tests?|examples?|specs?|runs?), (?:\d+ \w+, )*[1-9]\d* (?:failed|failures?)\b/,
  /^\W{0,4}(?:some |[1-9]\d* )?(?:e2e |integration |unit )?(?:tests?|build|job|pipeline|deployment) failed(?:\W*$|: )/i,
];
/** As GitHub's page shows it. Only a failed step ends so, whatever steps come after. */
const PAGE_VERDICT = /^Error: Process completed with exit code [1-9]\d*\.$/;
/** A prompt that was copied with the log. */
const PROMPT = /^(?:\S{0,100}|\[.{1,100}\]|PS \S{1,200}) ?[$#%>]$/;
const MAX_AFTERMATH_LINES = 400;
/** How soon after a failure the clean-up begins. */
const CLEAN_UP_REACH = 15;
const MAX_ERROR_LINES = 4;

/** Any program may end on an error, so that counts only in what is surely the job's own log. */
export function readEnding(head: LogLine[], lines: LogLine[], isSurelyTheJob: boolean): Ending {
  const closing = lines.slice(-CLOSING_LINES);
  const failed = lastMatch(closing, isSurelyTheJob ? [...FAILED, ...SAYS_FAILED] : FAILED);
  const done = lastMatch(closing, [RUNNER_DONE]);
  const passed = Math.max(done, lastMatch(closing, PASSED));
  if (failed >= 0 && failed >= passed) return 'failed';
  const after = passed < 0 ? lines : closing.slice(passed + 1);
  if (findInstallFailure(after) || (isSurelyTheJob && endsOnError(after))) return 'failed';
  // A step may have failed in the part of a hosted job's log that was left out.
  if (done >= 0 && !beginsJob(head)) return null;
  return passed >= 0 && !endsInSilentFailure(lines) ? 'passed' : null;
}

/** A job's log, less a long clean-up or gathering of logs that its last verdict, a failure, set off. */
export function withoutAftermath(lines: LogLine[]): LogLine[] {
  const verdict = lines.findIndex(({ text }) => PAGE_VERDICT.test(text));
  if (verdict >= 0) return lines.slice(0, verdict + 1);
  const end = lastMatch(lines, FAILED) + 1;
  const rest = lines.slice(end);
  if (end === 0 || rest.length < CLOSING_LINES || rest.length > MAX_AFTERMATH_LINES) return lines;
  const windsUp = bareLines(rest.slice(0, CLEAN_UP_REACH)).some(
    (line) => opensCleanUp(line) || opensDiagnostics(line),
  );
  return windsUp && lastMatch(rest, [...PASSED, RUNNER_DONE]) < 0 ? lines.slice(0, end) : lines;
}

function lastMatch(lines: LogLine[], patterns: RegExp[]): number {
  return lines.findLastIndex(({ text }) => patterns.some((pattern) => pattern.test(text)));
}

function beginsJob(head: LogLine[]): boolean {
  const opensStep = /^##\[(?:group\]Run|section\]Starting:) /.test(head[0]?.text ?? '');
  return opensStep || head.some(({ text }) => RUNNER_BEGINS.test(text));
}

/** The last thing said is an error, which may run on over a few lines. */
function endsOnError(lines: LogLine[]): boolean {
  const said = lines.filter(({ text }) => !/^\s/.test(text) && !PROMPT.test(text));
  // One record may hold a whole error, with advice after it.
  const record = lines.findLast(({ level }) => level !== undefined);
  const isLastRecord = record?.time != null && record.time === lines.at(-1)!.time;
  if (isLastRecord && record.level === 'error' && /^Error: /.test(record.text)) return true;
  for (const line of said.slice(-MAX_ERROR_LINES).reverse()) {
    if (line.level === 'fatal' || LAST_WORDS.test(line.text)) return true;
    // A program that keeps a log goes on after its errors.
    if (line.level !== undefined) return false;
    const [bare] = bareLines([line]);
    const score = bare ? scoreLine(bare) : 0;
    if (score === 0) return false;
    if (score >= 2 && GAVE_UP.test(line.text) && line.time === null) return true;
  }
  return false;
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
