import type { BareLine } from './lines';

function matchingAny(patterns: RegExp[], flags = ''): RegExp {
  return new RegExp(patterns.map(({ source }) => source).join('|'), flags);
}

const STACK = matchingAny([
  /^(?:\[\w+\] )?(?:[A-Z]:)?[\w./\\@+~!-]+\.\w{1,6}:\d+(?::\d+)?:?(?: \+0x\w+.*| in \S+| \w+Error)?$/,
  /^goroutine \d+ .{0,100}\]:?$|^created by \S|^\[signal |^panic\(|^runtime stack:|^Full Stack Trace$/,
  /^[\w/@%-]+\.[\w./@*()[\]{}%-]+\((?:0x|[{_]|\.\.\.|\)$)/,
  /^[\w.-]+\/[\w./@%-]+\.[\w.*()[\]-]+$|^(?:runtime|reflect|testing)\.[\w.*()]+$/,
  /^at (?:async |new )?\S{1,300}(?: [^(]{0,200})?\(.*\)(?: ~?\[.*\]| \{)?$|^at (?:async )?\S+:\d+(?::\d+)?(?: \{)?$|^at \S+\(.* in .*:line \d+$/,
  /^\.\.\. \d+ (?:more|common frames)|^File "[^"]+", line \d+|^Traceback \(most recent call last\):$/,
  /^Call (?:tree|stack):$|^\d+: \S+:\d+ \S+\(\.\.\.\)$|^(?:!!! )?Error in \S+:\d+$/,
]);

const FRAMING = matchingAny(
  [
    /^\/\S+$/,
    /^\W{0,6}(?:Test\S*|Subtest) (?:FAILED|failed)(?: at \d| in \d|: (?:start|end) of|\W*$)/,
    /^[^\p{L}\p{N}]*$/u,
    /^=== (?:RUN|PAUSE|CONT|NAME|FAIL:|SKIP:|Failed)|^--- (?:PASS|FAIL|SKIP): |^(?:PASS|FAIL|Failed|failed|FAILED)$|^(?:ok|FAIL|\?)\s+\S+\s+[\d([]/,
    /^(?:> Enter|< Exit) \[|^In \[\w[^\]]{0,40}\] at: |^\[[A-Z]+\] in \[|^(?:<< )?Timeline(?: >>)?$|^\[(?:It|(?:Just)?(?:Before|After)\w+|DeferCleanup[^\]]{0,12})\] /,
    /^##\[(?:group|endgroup|section|command|debug)\]|^::(?:group|endgroup)::|^No test result found$|^coverage: |^-test\.shuffle \d/,
  ],
  'u',
);

const PROGRESS = matchingAny([
  /^(?:STEP:|END STEP:|By Step|[→✓✔✅]|\[?(?:INFO|DEBUG|TRACE)\b|level=(?:info|debug))/,
  /^(?:[Ss]till )?(?:[Ww]aiting|[Pp]olling|[Ss]leeping|[Rr]etrying|[Cc]hecking|[Vv]erifying|[Ee]nsuring|[Tt]rying)\b(?!.*(?:: (?:timed out|context deadline|timeout|client rate)|\bfailed\b|\btimed out\b))/,
]);

/** Rows of `kubectl get events`, `describe` and their like, which a test prints as evidence. */
const LISTING = matchingAny([
  /(?:^|\s)(?:Normal|Warning)(?:\t| {2})|\bevent for \S+: \{|^\* \d{4}-\d\d-\S+ \d+x /,
  /^\S+(?: {2,}\S+)? +\d+\/\d+ {2,}\w/,
]);

/** Only says that something before it failed. */
const WRAPPER = matchingAny([
  /^g?make(?:\[\d+\])?: (?:\*\*\* (?:\[|Waiting)|Leaving|Target)|: recipe for target .* failed$/,
  /^(?:(?:error|ERROR|Error):? )?(?:exit status|exit code:?|[Pp]rocess (?:completed|exited) with (?:exit )?(?:code|status)|Bash exited with code|script returned exit code|command terminated with exit code) '?\d+'?\.?$/,
  /^\+ (?:EXIT_VALUE=\d+|set \+o xtrace)$|"component":"entrypoint"|wrapped process failed|Error executing test process|^error: failed to execute wrapped command/,
  /^(?:Ginkgo ran \d+ suite|Test Suite Failed|There were failures detected|Summarizing \d+ Fail|Ran \d+ of \d+ Specs|DONE \d+ (?:tests|runs)|You're using deprecated)/,
  /^(?:(?:code|errno) [A-Z\d_]+$|A complete log of|This is probably not a|Failed at the \S+ \S+ script|Exit status \d|-> \[Help \d|(?:error|\W*ELIFECYCLE\W*) Command failed with exit code|info Visit https:|Finished: FAILURE|Build step .* marked build as failure|ERROR: Job failed: (?:exit code|command terminated)|Some steps failed|Reporting job state|(?:\[(?:ERROR|INFO)\] )?BUILD FAIL(?:URE|ED))/,
  /^(?:- )?(?:Failed|Failures|Errors)(?::| +tests) +\d+$/,
  /^(?:subprocess\.)?CalledProcessError: Command |^The process '\S+' failed with exit code|^✗ .* failed \([\d.]+s\)$/,
]);

export const isStack = ({ text }: { text: string }): boolean =>
  text.length < 1000 && STACK.test(text);
export const isWrapper = ({ text }: BareLine): boolean => WRAPPER.test(text);
export const isProgress = ({ text }: BareLine): boolean => PROGRESS.test(text);
export const isListing = ({ text }: BareLine): boolean => LISTING.test(text);

/** A command that `set -x` echoed. */
export const isEcho = ({ text, indent }: BareLine): boolean => indent === 0 && /^\++ \S/.test(text);

/** Commands that print what other programs logged, or the state of objects. */
const DUMP_COMMAND =
  /^\++ (?:sudo )?(?:\S*\/)?(?:(?:kubectl|oc|docker|podman|crictl)\b.{0,300}? (?:logs|describe|get events|get .*-o ?(?:yaml|json))(?: |$)|journalctl\b|dmesg\b)/;
const CLIENT_ERROR =
  /^(?:error: |Error from server|Error response from daemon|The connection to the server|Unable to connect to the server)/;

/** A traced script's lines, less the logs that it printed as evidence, with their errors and panics. */
export function withoutDumps(lines: BareLine[]): BareLine[] {
  let isDumping = false;
  return lines.filter((line, index) => {
    if (isEcho(line)) isDumping = DUMP_COMMAND.test(line.text);
    if (!isDumping || isEcho(line) || isWrapper(line)) return true;
    return isEcho(lines[index - 1]!) && CLIENT_ERROR.test(line.text);
  });
}

/** A stack frame, a rule across the page, or a runner's own bookkeeping. */
export function isScaffolding(line: BareLine): boolean {
  return FRAMING.test(line.text) || isStack(line);
}
