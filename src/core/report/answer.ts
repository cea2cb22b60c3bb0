import { groupBy, uniqueBy } from '../model/collections';
import { UNEXPLAINED_RULE, type Finding } from '../model/findings';
import type { Triage } from '../model/run';
import type { Cause, Classification, TestResult } from '../model/tests';
import { joinWords, plural, shorten } from '../model/text';

/** All that the run says of one failure, or of several that are the same. */
export interface Answer {
  /** The first of them speaks for all. */
  tests: [TestResult, ...TestResult[]];
  /** Null unless the run shows one. */
  cause: Cause | null;
  /** The cause's finding, then what caused that, down to the root. */
  chain: Finding[];
  /** Without a cause: faults that only share the failure's time. */
  meanwhile: Finding[];
  /** Without a cause: the finding that stands for the failure. */
  unexplained: Finding | null;
  /** Steps that failed, and tests that were skipped, because of it. */
  followers: TestResult[];
}

const OUTCOMES = { failed: 'Failed', passed: 'Passed', unknown: 'Outcome unknown' };
export const CLASSES: Record<Classification['class'], string> = {
  product: 'Test or product',
  'cluster-setup': 'Cluster set-up',
  infrastructure: 'CI infrastructure',
};

/** Each distinct cause or reason comes once before any comes again, so that a cap hides none. */
export function answerFailures(failures: readonly TestResult[], triage: Triage): Answer[] {
  const findings = new Map(triage.findings.map((finding) => [finding.id, finding]));
  const followers = groupBy(triage.tests, ({ followsFrom }) => followsFrom);
  const bestCause = ({ causes }: TestResult): Cause | undefined =>
    causes.find(({ confidence, finding }) => confidence !== 'low' && findings.has(finding));
  const alike = groupBy(failures, (test) => {
    const cause = bestCause(test);
    return JSON.stringify([test.status, test.group ?? test.id, cause?.finding, cause?.culpritTest]);
  });
  const answers = Array.from(alike.values(), (group): Answer => {
    const tests = group as Answer['tests'];
    const [test] = tests;
    const cause = bestCause(test) ?? null;
    const lookUp = (ids: string[]): Finding[] =>
      cause ? [] : ids.flatMap((id) => findings.get(id) ?? []);
    return {
      tests,
      cause,
      chain: cause ? chainToRoot(cause.finding, findings) : [],
      meanwhile: lookUp(test.causes.map(({ finding }) => finding)),
      unexplained: lookUp(test.findings).find(({ rule }) => rule === UNEXPLAINED_RULE) ?? null,
      followers: tests.flatMap(({ id }) => followers.get(id) ?? []),
    };
  }).sort((a, b) => b.tests.length - a.tests.length);
  return [
    ...new Set([...uniqueBy(answers, (answer) => answer.chain.at(-1) ?? answer), ...answers]),
  ];
}

/** A finding and its first cause, and that one's, and so on. */
export function chainToRoot(id: string, findings: ReadonlyMap<string, Finding>): Finding[] {
  const chain: Finding[] = [];
  let link = findings.get(id);
  while (link) {
    chain.push(link);
    const causes = link.causedBy.flatMap((cause) => findings.get(cause) ?? []);
    link = causes.find((cause) => !chain.includes(cause));
  }
  return chain;
}

/** What to do first. A cause's cure lies at its root, unless a test brought it about. */
export function nextStep({ tests: [test], cause, chain }: Answer): string | null {
  const cures = chain.flatMap(({ nextSteps }) => nextSteps.slice(0, 1));
  const cure = cures.at(cause?.culpritTest ? 0 : -1);
  return cure ?? test.classification?.advice ?? null;
}

export function reasonText({ reason }: TestResult): string {
  return reason?.text ?? 'The run gives no reason.';
}

/** `ipi-install (e2e-aws)` for a step of ci-operator, whose names all begin alike. */
export function displayName({ name }: { name: string }): string {
  const [, test, step] = /^Run multi-stage test (\S+) - \1-(\S+) container test$/.exec(name) ?? [];
  return step ? `${step} (${test})` : name.replace(/^\[It\] /, '');
}

/** Null for the usual class. */
export function describeClass({ classification }: TestResult): string | null {
  if (!classification || classification.class === 'product') return null;
  return CLASSES[classification.class];
}

/** `2 steps failed and 30 tests were skipped`. */
export function describeFollowers({ followers }: Answer): string {
  const failed = followers.filter(({ status }) => status !== 'skipped');
  const skipped = followers.length - failed.length;
  const which = failed.length === 1 ? displayName(failed[0]!) : plural(failed.length, 'step');
  return joinWords([
    ...(failed.length > 0 ? [`${shorten(which, 100)} failed`] : []),
    ...(skipped > 0 ? [plural(skipped, 'test was skipped', 'tests were skipped')] : []),
  ]);
}

/** `Failed: 2 tests failed.` would stutter, so a failure's grounds stand alone. */
export function describeOutcome({ verdict: { outcome, grounds } }: Triage): string {
  return outcome === 'failed' ? grounds : `${OUTCOMES[outcome]}. ${grounds}`;
}

export function cutNotice({ verdict: { cutFiles } }: Pick<Triage, 'verdict'>): string | null {
  if (cutFiles.length === 0) return null;
  const [is, it] = cutFiles.length > 1 ? ['are', 'them'] : ['is', 'it'];
  const names = cutFiles.length > 3 ? plural(cutFiles.length, 'archive') : joinWords(cutFiles);
  return `${names} ${is} cut short, so part of the run is missing. Download ${it} again.`;
}
