import { SEVERITIES, UNEXPLAINED_RULE, type Finding } from '../model/findings';
import type { TestResult } from '../model/tests';
import { CONFIDENCES } from './link';

/**
 * What explains a failed test comes first, and its causes lead their severity. A failure that
 * nothing explains follows the other errors.
 */
export function rank(findings: readonly Finding[], tests: readonly TestResult[]): Finding[] {
  const failed = new Set(
    tests.filter((t) => t.status === 'failed' && !t.informing).map((t) => t.id),
  );
  const causes = findAncestors(
    findings.filter(({ explains }) => explains.some((id) => failed.has(id))),
    findings,
  );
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
  return findings
    .map((finding) => ({ finding, key: sortKey(finding) }))
    .sort((a, b) => a.key.map((part, index) => part - b.key[index]!).find(Boolean) ?? 0)
    .map(({ finding }) => finding);
}

/** Ids of all that led to `effects`, directly or not. */
function findAncestors(effects: readonly Finding[], findings: readonly Finding[]): Set<string> {
  const byId = new Map(findings.map((finding) => [finding.id, finding]));
  const causes = new Set(effects.flatMap(({ causedBy }) => causedBy));
  for (const id of causes) byId.get(id)?.causedBy.forEach((cause) => causes.add(cause));
  return causes;
}
