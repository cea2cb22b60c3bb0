import { groupBy } from '../model/collections';
import { betterExplanation, mergeOutput } from './account';
import { withoutStep, type Attempt, type Timing } from './attempt';

/** Ginkgo runs these once in each parallel process, so a pass beside a failure is no retry. */
const SUITE_NODE = /^\[(?:Synchronized|Report)?(?:Before|After)Suite\]/;
const OPERATOR_STEP = /^Run multi-stage test \S+ - (\S+) container \S+$/;
const CLOCK_SLACK_MS = 2000;

/** One entry per test and file. A fail and a pass of one name is a flake, timed by the failure. */
export function foldRetries(attempts: Attempt[]): Attempt[] {
  const groups = groupBy(attempts, (each) => `${each.file}\0${each.classname}\0${each.name}`);
  return Array.from(groups.values(), (tries) => {
    const first = (...outcomes: Attempt['outcome'][]): Attempt | undefined =>
      tries.find(({ outcome }) => outcomes.includes(outcome));
    const failed =
      tries.find(({ outcome, explanation }) => outcome === 'failed' && explanation) ??
      first('failed');
    const passed = first('flaky') ?? first('passed');
    if (!failed) return passed ?? tries[0]!;
    return passed && !SUITE_NODE.test(failed.name) ? { ...failed, outcome: 'flaky' } : failed;
  });
}

/**
 * Adds what other files say of the same tests. Each report stands alone, because the phases of a
 * job repeat names; each echo joins the test that it fits best, or becomes one.
 */
export function mergeEchoes(reported: Attempt[], echoes: Attempt[]): Attempt[] {
  const tests = reported.map((test) => ({ ...test }));
  if (echoes.length === 0) return tests;
  const fromReport = new Set(tests);
  const byName = groupBy(tests, nameKey);
  const byUntaggedName = groupBy(tests, untaggedKey);
  for (const echo of echoes) {
    const untagged = byUntaggedName.get(untaggedKey(echo));
    const namesakes = byName.get(nameKey(echo)) ?? (untagged?.length === 1 ? untagged : []);
    // A report's zone may be unknown, so only two echoes can be told apart by their times.
    const match = namesakes
      .filter((test) => agree(test, echo) && (fromReport.has(test) || !areApart(test, echo)))
      .sort((a, b) => fit(b, echo) - fit(a, echo))[0];
    if (match) absorb(match, echo);
    else {
      const test = { ...echo };
      tests.push(test);
      byName.set(nameKey(test), [...(byName.get(nameKey(test)) ?? []), test]);
    }
  }
  return tests;
}

function nameKey({ name }: Attempt): string {
  return (
    OPERATOR_STEP.exec(name)?.[1] ??
    withoutStep(name)
      .replace(/^\[It\] |^kuttl\/harness\/|^chainsaw\//, '')
      .replace(/\s+/g, '')
  );
}

/** Reports append labels that the console leaves out, or prints elsewhere. */
function untaggedKey(test: Attempt): string {
  const key = nameKey(test);
  return /\s/.test(test.name.replace(/\[.*/, '')) || test.name.startsWith('[')
    ? key.replace(/\[[^[\]]*\]/g, '') || key
    : key;
}

function agree(test: Attempt, echo: Attempt): boolean {
  const [one, other] = [test.classname, echo.classname];
  const sameClass = !one || !other || one.endsWith(other) || other.endsWith(one);
  const outcomes = [test.outcome, echo.outcome];
  const sameOutcome =
    test.outcome === echo.outcome || (outcomes.includes('flaky') && !outcomes.includes('skipped'));
  return test.file !== echo.file && sameClass && sameOutcome;
}

function areApart({ timing: a }: Attempt, { timing: b }: Attempt): boolean {
  if (a.start === null || a.end === null || b.start === null || b.end === null) return false;
  return Math.max(a.start, b.start) - Math.min(a.end, b.end) > CLOCK_SLACK_MS;
}

/** Times count most, then the outcome, a shared folder and a like duration. */
function fit(test: Attempt, echo: Attempt): number {
  const bothTimed = test.timing.end !== null && echo.timing.end !== null;
  const byTime = !bothTimed ? 0 : areApart(test, echo) ? -1 : 1;
  const byOutcome = test.outcome === echo.outcome ? 1 : 0;
  const [ours, theirs] = [test.file.split('/'), echo.file.split('/')];
  const sharedFolders = ours.findIndex((part, index) => part !== theirs[index]);
  const gapSec = Math.abs((test.durationSec ?? 0) - (echo.durationSec ?? 0));
  return byTime * 10_000 + byOutcome * 1000 + sharedFolders + 1 / (2 + gapSec);
}

function absorb(test: Attempt, echo: Attempt): void {
  // Ginkgo's JUnit shows a spec that passed on a retry as a plain pass.
  if (test.outcome === 'passed' && echo.outcome === 'flaky') test.outcome = 'flaky';
  // JUnit has only the zoneless times of Ginkgo's timeline, where a JSON report has the zone.
  const bonus = echo.file.endsWith('.json') ? 0.5 : 0;
  const isBetterTimed = quality(echo.timing) + bonus > quality(test.timing);
  if (isBetterTimed) test.timing = echo.timing;
  test.output = mergeOutput(test.output, echo.output);
  if (test.outcome !== 'passed') absorbFailure(test, echo, isBetterTimed);
  test.durationSec ??= echo.durationSec;
  test.definedAt ??= echo.definedAt;
}

function absorbFailure(test: Attempt, echo: Attempt, isBetterTimed: boolean): void {
  const [ours, theirs] = [test.explanation, echo.explanation];
  // A report may hold a whole failure on one line, so the console is the better place to open.
  const best =
    ours?.reason.text === theirs?.reason.text && !echo.file.endsWith('.json')
      ? theirs
      : betterExplanation(ours, theirs);
  if (!test.failure || best?.reason.text !== ours?.reason.text)
    test.failure = echo.failure ?? test.failure;
  const [first, second] = isBetterTimed ? [theirs, ours] : [ours, theirs];
  const time = first?.parsed.time ?? second?.parsed.time ?? null;
  test.explanation = best && { ...best, parsed: { ...best.parsed, time } };
}

function quality({ start, end, estimated }: Timing): number {
  if (start === null || end === null) return start === end ? 0 : 1;
  return estimated ? 2 : 3;
}
