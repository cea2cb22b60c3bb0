import { groupBy } from '../model/collections';
import { betterExplanation } from './account';
import type { Attempt } from './attempt';

const HARNESS = /^(?:kuttl(?:\/harness)?|chainsaw)$/;
const GINKGO_SUITE = /Running Suite: (.+?)(?: - \/.*)?$/m;

/** Leaves out the Go tests that only run other tests and repeat their verdict. */
export function withoutParents(tests: Attempt[]): Attempt[] {
  const children = new Map<string, Attempt[]>();
  for (const test of tests.filter(({ name }) => /^(?:Test|Fuzz|kuttl|chainsaw)\S*$/.test(name))) {
    for (const { index } of test.name.matchAll(/\//g)) {
      const parent = familyKey(test, test.name.slice(0, index));
      (children.get(parent) ?? children.set(parent, []).get(parent)!).push(test);
    }
  }
  const bySuite = groupBy(tests, ({ suite, classname }) => suite ?? classname);
  return tests.filter((test) => {
    const suite = test.name.startsWith('Test')
      ? GINKGO_SUITE.exec(test.output ?? '')?.[1]
      : undefined;
    const specs = suite ? bySuite.get(suite)?.filter((spec) => spec !== test) : undefined;
    if (specs?.length) return test.outcome === 'failed' && !specs.some(hasFailed);
    const own = children.get(familyKey(test, test.name)) ?? [];
    const failed = own.filter((child) => child.outcome === test.outcome && hasFailed(child));
    if (failed.length === 0) return own.length === 0 || !HARNESS.test(test.name) || hasFailed(test);
    return !passesOn(test, failed);
  });
}

const familyKey = ({ file, classname }: Attempt, name: string): string =>
  `${file}\0${classname}\0${name}`;
const hasFailed = ({ outcome }: Attempt): boolean => outcome === 'failed' || outcome === 'flaky';

/** A subtest that fails through its parent's `t`, or panics, leaves its reason with the parent. */
function passesOn({ explanation }: Attempt, children: Attempt[]): boolean {
  if (!explanation || (explanation.basis !== 'stated' && explanation.parsed.kind !== 'assertion'))
    return true;
  const parents = new Set(children.map(({ name }) => name.replace(/\/[^/]*$/, '')));
  const silent = children.filter(
    (child) =>
      !parents.has(child.name) &&
      (!child.explanation ||
        child.explanation.basis === 'weak' ||
        (explanation.parsed.kind === 'panic' && child.explanation.basis === 'ranked')),
  );
  for (const child of silent) child.explanation = betterExplanation(child.explanation, explanation);
  return children.some((child) => child.explanation?.reason.text === explanation.reason.text);
}
