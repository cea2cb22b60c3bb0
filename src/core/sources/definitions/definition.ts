import type { SourcePlace, TextRange } from '../../model/places';
import type { TestResult } from '../../model/tests';
import { type Checkout, isSameFile } from '../checkout';

/** What is known of a test that is looked for. */
export type Sought = Pick<TestResult, 'name'> &
  Partial<Pick<TestResult, 'kind' | 'classname' | 'suite' | 'failure' | 'citedSources'>>;

export interface Definition {
  /** Its title or name. */
  place: SourcePlace;
  /** The code that it runs, in the same file. */
  body: TextRange;
}

/** Finds the tests of one framework, and leaves out those that it is not sure of. */
export type Finder = (
  checkout: Checkout,
  tests: readonly Sought[],
) => Promise<Map<Sought, Definition>>;

/** A finder that takes the tests one by one. */
export async function findEach(
  tests: readonly Sought[],
  find: (test: Sought) => Definition | undefined | Promise<Definition | undefined>,
): Promise<Map<Sought, Definition>> {
  const found = new Map<Sought, Definition>();
  for (const test of tests) {
    const definition = await find(test);
    if (definition) found.set(test, definition);
  }
  return found;
}

/** The lines of a file that the test's report names, most telling first. */
export function citedLines(
  checkout: Checkout,
  { citedSources = [] }: Sought,
  source: Pick<SourcePlace, 'root' | 'file'>,
): number[] {
  return citedSources
    .filter(({ file }) => isSameFile(checkout.rebase(file), source))
    .map(({ line }) => line);
}

export function holdsLine({ line, endLine }: TextRange, wanted: number): boolean {
  return line <= wanted && wanted <= endLine;
}
