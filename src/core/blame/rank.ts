import { entryFor } from '../model/collections';
import { chainOfCauses, SEVERITIES, UNEXPLAINED_RULE, type Finding } from '../model/findings';
import { isFailure, type TestResult } from '../model/tests';
import { CONFIDENCES } from './link';

/**
 * What explains a failed test comes first, and its causes lead their severity. A failure that
 * nothing explains follows the other errors. Each test is told the findings that concern it, in that order.
 */
export function rank(
  findings: readonly Finding[],
  tests: readonly TestResult[],
): { findings: Finding[]; tests: TestResult[] } {
  const failed = new Set(tests.filter(isFailure).map(({ id }) => id));
  const effects = findings.filter(({ explains }) => explains.some((id) => failed.has(id)));
  const causes = new Set(chainOfCauses(effects, findings).flatMap(({ causedBy }) => causedBy));
  const sortKey = (finding: Finding): number[] => {
    const unexplained = finding.rule === UNEXPLAINED_RULE;
    const explainsFailure = !unexplained && finding.explains.some((id) => failed.has(id));
    return [
      Number(!explainsFailure),
      SEVERITIES.indexOf(finding.severity),
      Number(unexplained),
      Number(finding.explains.length === 0),
      Number(!causes.has(finding.id)),
      CONFIDENCES.indexOf(finding.confidence.level),
    ];
  };
  const ranked = findings
    .map((finding) => ({ finding, key: sortKey(finding) }))
    .sort((a, b) => a.key.map((part, index) => part - b.key[index]!).find(Boolean) ?? 0)
    .map(({ finding }) => finding);
  const ids = new Map<string, Set<string>>();
  for (const { id, explains, involves } of ranked) {
    for (const test of [...explains, ...involves])
      entryFor(ids, test, () => new Set<string>()).add(id);
  }
  return {
    findings: ranked,
    tests: tests.map((test) => ({ ...test, findings: [...(ids.get(test.id) ?? [])] })),
  };
}
