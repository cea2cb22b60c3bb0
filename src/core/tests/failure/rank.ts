import type { BareLine } from './lines';
import { isEcho, isListing, isProgress, isScaffolding, isStack, isWrapper } from './noise';

/** A line that scores this much states a failure; one below it only hints at one. */
export const TELLING = 3;
const SCORED_LENGTH = 1500;

/** The writer calls it an error. One of these counts, however many fit. */
const LABELS = [
  /^(?:\W{0,4}(?:error|fatal|fail(?:ed|ure)?|critical)(?:\]|:|!| -| \d+ \(| (?:response )?from (?:server|daemon)| execution phase)|[❌✗✖✘×]|E: |X (?:Exiting due to|Error ))|\blevel=(?:error|fatal)\b|^\S{1,300}(?::| -) (?:fatal )?error\b|^error(?:\[\w+\]| [A-Z]+\d+)/iu,
  /^(?:Caused by: )?(?:[\w$]+\.)*[\w$]*(?:Error|Exception|Failure|Expired)(?: \[\w+\]| )?: \S/,
  /^\S{1,300}: (?:line )?\d+: \S|^curl: \(\d+\)|^FAIL! -- |^(?:Blocking test failures|Failing tests):$|^make(?:\[\d+\])?: \*\*\* No rule|\bFAILED! =>|^timed out waiting for |^(?:The connection to|Unable to connect to) the server|^(?:toomanyrequests|denied|unauthorized): |^CONFLICT \(|^go: (?!downloading|finding|found|extracting|added|removed|upgraded|downgraded|warning)|^thread '.*' (?:\(\d+\) )?panicked at /,
];
/** The label itself, which does not also count as a word. */
const LEADING_LABEL = /^(?:\W{0,4}(?:err(?:or)?|fail(?:ed|ure)?)[\]:!])+/i;

const SIGNS: [RegExp, number][] = [
  [/[\]a-z] (?:Error|ERROR|FATAL|FAILURE): \S/, 1],
  // It says that something went wrong.
  [
    /\b(?:fail(?:ed|s|ure)?|errors?|err|unable to|cannot|can't|could(?: not|n't)|did(?: not|n't)|does(?: not|n't)|(?:is|was|are|were|has|had|have)(?: not|n't)|never|gave up|giving up|aborting)\b/i,
    2,
  ],
  // Maven marks the error that stopped it.
  [/ -> \[Help 1\]$/, 2],
  // It says what.
  [
    /\b(?:timed? ?out(?![=:]? ?\d| of \d)|deadline ?exceeded|not found|no such|refused|denied|not permitted|rate limit|forbidden|unauthori[sz]ed|invalid|already exists|exceed(?:ed|s|ing)|no space left|out of memory|killed|segmentation fault|unbound variable|undefined|unknown|unreachable|unavailable|unhealthy|not ready|missing|mismatch|unexpected(?:ly)?|violat\w+|insufficient|too many|no match\w*|not in \w+ format|reset by peer|x509|EOF|bad gateway|internal server error)\b/i,
    2,
  ],
  [
    /\b(?:expected|wanted|want|expecting)\b.{0,300}\b(?:got|actual|but|found|have|received)\b|\b(?:got|have|actual)\b.{0,300}\b(?:want(?:ed)?|expected)\b|, want \S|^expected\b|\bshould (?:not )?(?:be|have)\b/i,
    3,
  ],
  // A check of generated or formatted files says how to mend them.
  [
    /\b(?:please (?:re-?)?run(?!.* (?:again|with|for more)\b)|(?:re-?)?run [`'"]?\S.{0,80} (?:to (?:fix|update|regenerate)|and commit))\b|\b(?:(?:is|are) (?:out[ -]of[ -]date|not up[ -]to[ -]date|dirty)|needs? to be (?:re)?(?:formatted|generated|updated))\b/i,
    3,
  ],
  // It says that nothing did, or not yet.
  [
    /\b(?:0|no|without) (?:errors?|fail(?:ed|ures?))\b|\b(?:err(?:or)?s?|fail(?:ed|ures?))"?[=:] ?(?:0\b|<nil>|nil\b|null\b|""|false)|\bas expected\b|^SUCCESS\b|\bmay be ok\b|\bexpected (?:error|failure)\b(?!.*\b(?:got|but)\b)/i,
    -4,
  ],
  [
    /\b(?:retrying|will retry|trying again|retry in|attempt [#(]?\d+|retries left|ignor(?:ed|ing)|skipping|continuing|falling back|non-fatal|deprecated|no such (?:container|object|network):? \S+$)\b/i,
    -3,
  ],
  [/^\W{0,3}warn(?:ing)?\b|\blevel=warn/i, -3],
  // Source code, in a diff or around an error.
  [
    /^(?:[+-](?: {2,}|\t)|# |>? ?\d+ +\| |(?:for|if|elif|except|def|func|return|raise|throw|print|echo)\b[ (].*[:{)";]$)/,
    -4,
  ],
  // A field of a dumped object, or advice.
  [
    /^"?[\w./-]+"?: (?:\S+|"[^"]*"),?$(?<!^(?:error|fatal|fail).*)|^(?:Please(?! (?:re-?)?run)|Try|See|For more|To (?:see|troubleshoot|debug)|Usage:|If you|Run ')/i,
    -2,
  ],
];
const LEVELS: Record<string, number> = { fatal: 4, error: 2, warning: -2, info: -2, debug: -4 };
/** It passes on that a command or some tests failed, and leaves the why to an earlier line. */
const RELAY =
  /(?:\bexit(?:ed)?(?: with)? (?:status|code)|\bnon-zero (?:exit )?(?:code|status)|\bfailed with code|\bexit value)[:= ]+['"]?\d+['"]?\W{0,3}$|\b(?:some|\d+) (?:\w+ )?(?:tests?|specs?|errors?|problems?) (?:failed|found|occurred|generated|encountered)(?!(?<=occurred):$)\W*$|^(?:error: )?(?:failed \w+ing \w+: )+failed \w+ing \w+$|^\W*\d+\/\d+ tests failed|^\d+ tests completed, |\bFailed: +\d+, Passed|\b\d+ (?:\w+ )?fail, \d+ pass\b|^Tests?(?: Suites| Files| run)?: +\d+|\b(?:build|compilation|tests?|test run|job|step) (?:has )?failed(?: in [\w. ]{1,12})?\W*$|\bdue to (?:\d+ )?previous errors?|^FAILURE: Build failed|\bThere (?:are|were) (?:test failures|failing tests)|^error: script ".*" exited|\b(?:check|see) (?:the )?(?:logs?|output|errors?) above|\btoo many (?:retries|attempts)\b|^Failed to compile|^Execution failed for task|^> Task \S+ FAILED|^Make command failed|^tar: (?:Child returned|Error is not recoverable|Exiting with failure)|^gzip: stdin: |\bAllowed exit codes are: |\bSome builds didn't complete|^Provisioning step had errors|: error executing (?:\w+ )?command\b|\bBuild (?:did NOT complete|failed\. Not running)/i;
const COMPILE_ERROR =
  /^(?:e: )?\S{1,400}\.\w{1,6}(?::\d+:\d+|:\[\d+,\d+\]|\(\d+(?:,\d+)?\)):? (?:- )?(?!warning|note)\S/;
/** A relay is the reason only if nothing near it says more. */
const RELAY_SCORE = 1.5;
const DIAGNOSTICS =
  /^(?:\++ |\W{0,40})(?:dump(?:ing|_)|collect(?:ing|_)\w* ?(?:\w+ ){0,2}(?:logs|artifacts|diagnostics)|gather(?:ing|_)|kind export logs|Events of namespace|Post job cleanup)|\bpost-?mortem\b/i;
const CLEAN_UP =
  /^(?:\++ |\W{0,40})(?:(?:performing |running )?clean(?:ing)?[ _-]?up|tear(?:ing)?[ _-]?down|kind delete|Deleting cluster)/i;
/** A script that runs this many more commands got over the error. */
const COMMAND_DISTANCE = 12;
const LEAST_WEIGHT = 1.5;

/** How much a line, taken alone, sounds like the reason for a failure. */
export function scoreLine(line: BareLine): number {
  if (isScaffolding(line) || isEcho(line) || isProgress(line) || isListing(line)) return 0;
  if (isWrapper(line)) return 0;
  // Words inside paths, flags and identifiers say nothing.
  const text = line.text
    .slice(0, SCORED_LENGTH)
    .replace(
      /(?<=\w[-/_.])(?:error|fail|timeout)\w*(?![\w:])|(?<=\/)(?:error|fail)\w*|\b(?:error|fail)\w*(?=[-_/.]\w)|--[\w-]+/gi,
      '',
    );
  let score = LEVELS[line.level ?? ''] ?? 0;
  if (COMPILE_ERROR.test(text)) score += TELLING;
  if (LABELS.some((label) => label.test(text))) score += TELLING;
  const said = text.replace(LEADING_LABEL, '');
  for (const [sign, weight] of SIGNS) if (sign.test(said)) score += weight;
  return Math.max(0, isRelay(line) ? Math.min(score, TELLING) : score);
}

/** The index of the line that says most, the earliest among equals, or -1. */
export function mostTelling(lines: BareLine[], least = TELLING): number {
  const scores = lines.map(scoreLine);
  const best = scores.reduce((most, score) => Math.max(most, score), least);
  return scores.indexOf(best);
}

export function opensDiagnostics({ text }: BareLine): boolean {
  return DIAGNOSTICS.test(text);
}

export function opensCleanUp({ text }: BareLine): boolean {
  return CLEAN_UP.test(text);
}

/**
 * The index of the line that ended a log, or -1. A program stops soon after its fatal error, so an
 * error counts for less the more work follows it, and little in the clean-up after the stop.
 */
export function fatalLine(lines: BareLine[]): number {
  const scores = lines.map(scoreLine);
  const stop = Math.min(scriptStop(lines), announcedStop(lines, scores));
  const isTraced = lines.some(isEcho);
  let [best, bestWeight, work, commands] = [-1, 0, 0, 0];
  for (let index = lines.length - 1; index >= 0; index--) {
    const [line, score] = [lines[index]!, scores[index]!];
    const own = score > 0 && isRelay(line) ? RELAY_SCORE : score;
    const distance = index >= stop ? 4 : 1 + Math.log10(1 + work / 8);
    const weight = own / distance / (own > 0 && wasSurvived(lines, index) ? 2 : 1);
    // Far from the end, only an outright error beats the last thing said.
    const counts = weight >= LEAST_WEIGHT || (own >= TELLING && index < stop);
    if (counts && weight >= bestWeight && !(isTraced && index >= stop))
      [best, bestWeight] = [index, weight];
    if (index >= stop) continue;
    if (isEcho(line) && !/^\++ (?:exit|return|echo|printf|local|\w+=|'?\[)/.test(line.text))
      commands++;
    // Whatever came before a long wait did not stop the program.
    if (commands > COMMAND_DISTANCE || (best === index && silentWaitSec(lines, index))) break;
    const tellsOfFailure =
      line.level === 'error' || isStack(line) || isWrapper(line) || isListing(line);
    if (score === 0 && !tellsOfFailure && !isRelay(line)) work += isEcho(line) ? 4 : 1;
  }
  return best >= 0 && COMPILE_ERROR.test(lines[best]!.text) ? firstCompileError(lines, best) : best;
}

/** A program that goes on logging as before did not stop for this error. */
function wasSurvived(lines: BareLine[], index: number): boolean {
  const after = lines.slice(index + 1, index + 9);
  const routine = after.filter(({ level }) => level === 'info' || level === 'debug');
  return lines[index]!.level === 'error' && routine.length >= 6 && !after.some(opensCleanUp);
}

/** The round time for which nothing was printed before a line that tells of a timeout. */
export function silentWaitSec(lines: BareLine[], index: number): number | null {
  const [from, to] = [lines[index - 1]?.time, lines[index]?.time];
  if (!from || !to || !/timed out|deadline exceeded/i.test(lines[index]!.text)) return null;
  const silenceSec = (to - from) / 1000;
  const roundSec = Math.round(silenceSec / 30) * 30;
  return roundSec > 0 && silenceSec > roundSec - 1 && silenceSec < roundSec + 3 ? roundSec : null;
}

/** A compiler's later errors tend to follow from its first. */
function firstCompileError(lines: BareLine[], index: number): number {
  let first = index;
  for (let above = index - 1; above >= Math.max(0, first - 30); above--) {
    if (COMPILE_ERROR.test(lines[above]!.text) && scoreLine(lines[above]!) >= TELLING)
      first = above;
  }
  return first;
}

export function isRelay({ text }: BareLine): boolean {
  return RELAY.test(text.slice(-SCORED_LENGTH));
}

/** Where a traced script's `trap` took over, or its length. */
export function scriptStop(lines: BareLine[]): number {
  const trap = lines.findLast(
    (line) =>
      isEcho(line) &&
      /^\++ trap \S.* (?:EXIT|ERR|0)\b/.test(line.text) &&
      !/ trap (?:-|'') /.test(line.text),
  );
  const handler =
    trap && /^\++ trap (?:-- )?['"]?([\w./-]+(?: [a-z][\w-]*(?=.*['"]))?)/.exec(trap.text)?.[1];
  const stop = handler
    ? lines.findLastIndex(
        (line) => isEcho(line) && line.text.replace(/^\++ /, '').startsWith(handler),
      )
    : -1;
  return trap && stop > lines.indexOf(trap) ? stop : lines.length;
}

/** Where make gave up, or an error set off the gathering of logs or the clean-up. */
function announcedStop(lines: BareLine[], scores: number[]): number {
  const stop = lines.findIndex((line, index) => {
    // Jobs also begin by clearing away what may not be there.
    const isLate = index > lines.length / 2;
    const isStop =
      opensDiagnostics(line) ||
      (isLate && opensCleanUp(line)) ||
      /^g?make.{0,4}: \*\*\* (?!.*ignored)/.test(line.text);
    return isStop && scores.slice(Math.max(0, index - 6), index).some((score) => score >= TELLING);
  });
  return stop < 0 ? lines.length : stop;
}
