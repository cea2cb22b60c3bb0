import { groupBy, sum } from '../model/collections';
import type { Cluster } from '../model/digest';
import type { TestResult } from '../model/tests';

/** Messages that the passing run never logged. */
export interface Novelty extends Cluster {
  /** The passing run logged the same words about other names. */
  familiar: boolean;
}

const LEVEL_WEIGHTS: Record<string, number> = { fatal: 3.5, error: 3, warning: 1.5, info: 1 };
const UNLEVELLED_WEIGHT = 2;
/** A test runner's report of the failure is new too, but says nothing of why. */
const RUNNER_TALK =
  /^\W*(?:--- FAIL|FAIL\b|FAILED\b|Failed: \(|Failure \[|Test Suite Failed|Summarizing |Ginkgo ran|make(?:\[<n>\])?: \*\*\*|exit status|Error Trace:|<n> failed\b|FAILURES|ERRORS)|\b(?:step|[Pp]rocess|[Cc]ommand) .{0,80}(?:failed after|with exit code)|Some steps failed|wrapped process failed/;
/** A test that passes may have "error" or "timeout" in its name. */
const TEST_PROGRESS =
  /\b(?:PASSED|SKIPPED|XFAIL)\b|^\s*(?:--- (?:PASS|SKIP): |=== (?:RUN|PAUSE|CONT|NAME) |PASS |ok\s|[✓✔]|(?:started|passed|skipped): )/;
const WINDOW_SLACK_MS = 5000;

/** What is new, with what most likely caused the `failed` tests first. */
export function novelClusters(
  clusters: readonly Cluster[],
  passing: readonly Cluster[],
  failed: readonly TestResult[],
): Novelty[] {
  const templates = new Set(passing.map(({ template }) => template));
  const wordings = new Set(passing.map(wordingKey));
  const unseen = clusters.filter(
    ({ template }) => !templates.has(template) && !TEST_PROGRESS.test(template),
  );
  const score = scorer(failed);
  return [...groupBy(unseen, wordingKey)]
    .map(([wording, alike]) => {
      const earliest = alike.reduce((a, b) => (firstSeen(b) < firstSeen(a) ? b : a));
      const count = sum(alike.map((cluster) => cluster.count));
      const novelty = { ...earliest, count, familiar: wordings.has(wording) };
      return { novelty, score: score(novelty) };
    })
    .sort((a, b) => b.score - a.score || firstSeen(a.novelty) - firstSeen(b.novelty))
    .map(({ novelty }) => novelty);
}

/** A template without its names: words that hold a digit, a dash, a dot or a slash. */
function wordingKey({ template }: Cluster): string {
  return template.replace(/[\w<>./-]+/g, (word) => (/[\d<>_/-]|\.\w/.test(word) ? '*' : word));
}

function firstSeen({ first }: Cluster): number {
  return first.time ?? Number.MAX_VALUE;
}

function scorer(failed: readonly TestResult[]): (novelty: Novelty) => number {
  const failureWords = new Set(failed.flatMap(({ failure }) => splitWords(failure ?? '')));
  const windows = failed.flatMap(({ start, end }) =>
    start === null || end === null ? [] : { start, end: end + WINDOW_SLACK_MS },
  );
  const timing = (time: number | null): number => {
    if (time === null || windows.length === 0) return 0.5;
    if (windows.some(({ start, end }) => start <= time && time <= end)) return 1.5;
    // What begins after the last failure is teardown.
    return windows.every(({ end }) => time > end) ? -2 : 0;
  };
  return ({ template, level, familiar, first }) => {
    const shared = new Set(splitWords(template).filter((word) => failureWords.has(word))).size;
    const isEcho = failed.some(({ failure }) => failure?.includes(first.message));
    const weight = (level && LEVEL_WEIGHTS[level]) || UNLEVELLED_WEIGHT;
    const relevance = RUNNER_TALK.test(template) ? -5 : isEcho ? -1 : Math.min(shared, 3) * 0.5;
    return weight + timing(first.time) + relevance - (familiar ? 6 : 0);
  };
}

function splitWords(text: string): string[] {
  const words =
    text
      .slice(0, 2000)
      .toLowerCase()
      .match(/[a-z]{5,}/g) ?? [];
  return words.filter((word) => !/^(?:error|fail|expect|after|duration|address)/.test(word));
}
