import type { Store } from '../../store/store';
import type { Footprints } from '../../tests/footprint';
import type { RunTest } from '../../tests/run-test';
import { wordsIn } from '../../tests/words';
import { ErrorBaseline, type Errors, type UnusualError } from './unusual-errors';

/** A wrong value, a panic or a build error needs its reason and its source line, and nothing else. */
const OWN_KINDS = new Set(['panic', 'race', 'build', 'infrastructure']);

/** Finds the unusual errors of a test's time that may be its business. */
export class Clues {
  private baseline: Promise<ErrorBaseline> | undefined;
  private readonly consoles: Set<string>;

  constructor(
    tests: readonly RunTest[],
    private readonly store: Store,
    private readonly footprints: Footprints,
  ) {
    this.consoles = new Set(tests.flatMap(({ file, reason }) => [file, reason?.file ?? file]));
  }

  async find(test: RunTest): Promise<Errors | null> {
    const { start, end, parsed } = test;
    if (start === null || end === null || OWN_KINDS.has(parsed?.kind ?? '')) return null;
    const baseline = await (this.baseline ??= ErrorBaseline.of(this.store));
    const errors = await baseline.during({ from: start, to: end });
    const unusual: UnusualError[] = [];
    for (const error of errors.unusual) {
      if (await this.mayConcern(test, error)) unusual.push(error);
    }
    return { ...errors, unusual };
  }

  private async mayConcern(test: RunTest, { first }: UnusualError): Promise<boolean> {
    if (this.consoles.has(first.file) || test.failure?.includes(first.message)) return false;
    const folderOwner = this.footprints.folderOwner(first.file);
    if (folderOwner) return folderOwner === test;
    const namespaces = [first.namespace, ...wordsIn(first.message.slice(0, 2000))];
    const isOwn = namespaces.some(
      (name) => name && /[-\d]/.test(name) && this.footprints.worksIn(test, name),
    );
    if (isOwn) return true;
    if (test.parsed?.kind === 'assertion') return false;
    // Among parallel tests, an error that names nothing of this one's is anyone's.
    if (test.kind === 'test' && this.footprints.aloneAt(first.time!) !== test) return false;
    return !first.namespace || (await this.footprints.namespaceOwner(first.namespace)) === null;
  }
}
