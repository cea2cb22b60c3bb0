import type { BareLine } from './lines';
import { isEcho, isListing, isProgress, isScaffolding, isWrapper } from './noise';

/** A line that scores this much states a failure; one below it only hints at one. */
export const TELLING = 3;
const SCORED_LENGTH = 1500;

const SIGNS: [RegExp, number][] = [
  // The writer calls it an error.
  [
    /^(?:\W{0,4}(?:error|fatal|fail(?:ed|ure)?|critical)(?:\]|:|!| -| from server| execution phase)|[❌✗✖✘]|E: |X Exiting due to)|\blevel=(?:error|fatal)\b|^\S{1,200}: (?:fatal )?error\b/iu,
    3,
  ],
  [/^(?:Caused by: )?(?:[\w$]+\.)*\w*(?:Error|Exception|Failure|Expired)(?: \[\w+\])?: \S/, 3],
  [
    /^\S{1,300}: (?:line )?\d+: \S|^curl: \(\d+\)|^FAIL! -- |^make(?:\[\d+\])?: \*\*\* No rule|\bFAILED! =>/,
    3,
  ],
  // It says that something went wrong.
  [
    /\b(?:fail(?:ed|s|ure)?|errors?|err|unable to|cannot|can't|could(?: not|n't)|did(?: not|n't)|does(?: not|n't)|(?:is|was|are|were|has|had|have)(?: not|n't)|never|gave up|giving up|aborting)\b/i,
    2,
  ],
  // It says what.
  [
    /\b(?:timed? ?out(?![=:]? ?\d| of \d)|deadline exceeded|not found|no such|refused|denied|forbidden|unauthori[sz]ed|invalid|already exists|exceed(?:ed|s|ing)|no space left|out of memory|killed|segmentation fault|unbound variable|undefined|unknown|unreachable|unavailable|not ready|missing|mismatch|unexpected(?:ly)?|violat\w+|insufficient|too many|no match\w*|reset by peer|x509|EOF)\b/i,
    2,
  ],
  [
    /\b(?:expected|wanted|want|expecting)\b.{0,300}\b(?:got|actual|but|found|have|received)\b|\b(?:got|have|actual)\b.{0,300}\b(?:want(?:ed)?|expected)\b|, want \S|^expected\b|\bshould (?:not )?(?:be|have)\b/i,
    3,
  ],
  // It says that nothing did, or not yet.
  [
    /\b(?:0|no|without) (?:errors?|fail(?:ed|ures?))\b|\b(?:err(?:or)?s?|fail(?:ed|ures?))"?[=:] ?(?:0\b|<nil>|nil\b|null\b|""|false)|\bas expected\b|\bexpected (?:error|failure)\b(?!.*\b(?:got|but)\b)/i,
    -4,
  ],
  [
    /\b(?:retrying|will retry|trying again|retry in|attempt #?\d+|ignor(?:ed|ing)|skipping|continuing|falling back|non-fatal|deprecated)\b/i,
    -3,
  ],
  [/^\W{0,3}warn(?:ing)?\b|\blevel=warn/i, -3],
  // A field of a dumped object, or advice.
  [
    /^"?[\w./-]+"?: (?:\S+|"[^"]*"),?$(?<!^(?:error|fatal|fail).*)|^(?:Please|Try|See|For more|To (?:see|troubleshoot|debug)|Usage:|If you|Run ')/i,
    -2,
  ],
];
const LEVELS: Record<string, number> = { fatal: 4, error: 2, warning: -2, info: -2, debug: -4 };
const CLEAN_UP =
  /^(?:\++ |\W{0,4})(?:trap\b|clean(?:ing)?[ _-]?up|tear(?:ing)?[ _-]?down|dump(?:ing|_)|collect(?:ing|_)\w* ?(?:\w+ ){0,2}(?:logs|artifacts|diagnostics)|gather(?:ing|_)|kind (?:export logs|delete)|Post job cleanup|Deleting cluster)/i;

/** How much a line, taken alone, sounds like the reason for a failure. */
export function scoreLine(line: BareLine): number {
  if (isScaffolding(line) || isEcho(line) || isProgress(line) || isListing(line)) return 0;
  if (isWrapper(line)) return 0;
  // Words inside paths, flags and identifiers say nothing.
  const text = line.text
    .slice(0, SCORED_LENGTH)
    .replace(/(?<=[\w/-][-/_])(?:error|fail|timeout)|--[\w-]+/gi, '');
  let score = LEVELS[line.level ?? ''] ?? 0;
  for (const [sign, weight] of SIGNS) if (sign.test(text)) score += weight;
  return Math.max(0, score);
}

/** The index of the line that says most, the earliest among equals, or -1. */
export function mostTelling(lines: BareLine[], least = TELLING): number {
  const scores = lines.map(scoreLine);
  const best = scores.reduce((most, score) => Math.max(most, score), least);
  return scores.indexOf(best);
}

/**
 * The index of the line that ended a log, or -1. A program stops soon after its fatal error, so
 * errors count for less the further they lie before the stop, and little in the clean-up after it.
 */
export function fatalLine(lines: BareLine[]): number {
  const scores = lines.map(scoreLine);
  const stop = stopOf(lines, scores);
  let [best, bestWeight] = [-1, 0];
  for (const [index, score] of scores.entries()) {
    if (score < 2) continue;
    const distance = stop - index;
    const weight = distance < 0 ? score / 4 : score / (1 + Math.log10(1 + distance / 8));
    if (weight > bestWeight) [best, bestWeight] = [index, weight];
  }
  return best;
}

/** Where the work ended: at the last wrapper's chain, or at the clean-up that an error set off. */
function stopOf(lines: BareLine[], scores: number[]): number {
  const followsError = (index: number): boolean =>
    scores.slice(Math.max(0, index - 6), index).some((score) => score >= TELLING);
  const cleanUp = lines.findIndex((line, index) => CLEAN_UP.test(line.text) && followsError(index));
  const wrapper = lines.findIndex(
    (line, index) => isWrapper(line) && !line.text.includes('(ignored)') && followsError(index),
  );
  const stops = [cleanUp, wrapper].filter((index) => index >= 0);
  return Math.min(lines.length, ...stops);
}

/** Under `set -e` a command may fail without a word. `set -x` then shows which one it was. */
export function lastCommand(lines: BareLine[]): BareLine | undefined {
  const commands = lines.filter(isEcho);
  const cleanUp = commands.findLastIndex(
    ({ text }) => CLEAN_UP.test(text) && !/^\++ trap/.test(text),
  );
  return commands
    .slice(0, cleanUp > 0 ? cleanUp : undefined)
    .findLast(({ text }) => !/^\++ (?:exit|return|set|trap|local|export|true|\w+=\S*$)/.test(text));
}
