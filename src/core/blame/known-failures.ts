import { UNEXPLAINED_RULE, type Finding } from '../model/findings';
import type { Cause, TestResult } from '../model/tests';
import type { ColumnStore } from '../store/column-store';
import { noteDamage } from './damage';
import { rank } from './rank';

/** Adds what signatures recognise to what `blame` found. A failure that they explain is no longer unexplained. */
export function addKnownFailures(
  { findings, tests }: { findings: readonly Finding[]; tests: readonly TestResult[] },
  known: readonly Finding[],
  store: ColumnStore,
): { findings: Finding[]; tests: TestResult[] } {
  const recognised = new Set(known.flatMap(({ explains }) => explains));
  const isSuperseded = ({ rule, explains }: Finding): boolean =>
    rule === UNEXPLAINED_RULE && explains.every((id) => recognised.has(id));
  return rank(
    [...findings.filter((finding) => !isSuperseded(finding)), ...noteDamage(known, store)],
    tests.map((test) => withKnownCauses(test, known)),
  );
}

/** A signature says what a failure looks like, so a cause that the run proves stays ahead of it. */
function withKnownCauses(test: TestResult, known: readonly Finding[]): TestResult {
  const causes = known
    .filter(({ explains }) => explains.includes(test.id))
    .map(({ id, confidence }): Cause => ({
      finding: id,
      confidence: 'high',
      grounds: confidence.reason,
      culpritTest: null,
    }));
  const proven = test.causes.filter(({ confidence }) => confidence === 'high');
  return { ...test, causes: [...new Set([...proven, ...causes, ...test.causes])] };
}
