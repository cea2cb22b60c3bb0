import type { Checkout } from '../checkout';
import type { Definition, Finder, Sought } from './definition';
import { findSpecs } from './ginkgo';
import { findGoTests, isGoTest } from './go-test';
import { findPytests, isPytest } from './pytest';
import { findScripts } from './script';

const FINDERS: [Finder, applies: (test: Sought) => boolean][] = [
  [findScripts, () => true],
  [findGoTests, isGoTest],
  [findPytests, isPytest],
  [findSpecs, (test) => test.kind !== 'step' && !isGoTest(test) && !isPytest(test)],
];

export async function findDefinitions(
  checkout: Checkout,
  tests: readonly Sought[],
): Promise<Map<Sought, Definition>> {
  const found = new Map<Sought, Definition>();
  const search = async (files: Checkout, finders: typeof FINDERS): Promise<void> => {
    for (const [find, applies] of finders) {
      const open = tests.filter((test) => !found.has(test) && applies(test));
      if (open.length === 0) continue;
      for (const [test, definition] of await find(files, open)) found.set(test, definition);
    }
  };
  await search(checkout, FINDERS);
  // Distributions vendor the upstream suites that they run. Go vendors no _test.go file.
  const suites = FINDERS.filter(([find]) => find === findSpecs);
  const isMissing = (test: Sought): boolean =>
    !found.has(test) && suites.some(([, is]) => is(test));
  if (tests.some(isMissing)) await search(await checkout.vendored(), suites);
  return found;
}
