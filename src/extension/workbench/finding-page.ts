import type { Finding } from '../../core/model/findings';
import type { Triage } from '../../core/model/run';
import { shorten } from '../../core/model/text';
import type { FindingLink, FindingPage, FindingTest } from './protocol';

export function findingPage(triage: Triage, id: string): FindingPage | null {
  const { findings } = triage;
  const index = findings.findIndex((finding) => finding.id === id);
  const finding = findings[index];
  if (!finding) return null;
  const told = new Set([id]);
  const causes = walk(finding, findings, told, (from, other) => from.causedBy.includes(other.id));
  return {
    finding,
    rank: index + 1,
    count: findings.length,
    previous: findings[index - 1]?.id ?? null,
    next: findings[index + 1]?.id ?? null,
    causes: causes.reverse(),
    effects: walk(finding, findings, told, (from, other) => other.causedBy.includes(from.id)),
    tests: testsOf(finding, triage),
  };
}

/** Follows a link outwards, a step at a time. `told` keeps a circle of causes from repeating. */
function walk(
  start: Finding,
  findings: Finding[],
  told: Set<string>,
  linked: (from: Finding, other: Finding) => boolean,
): FindingLink[][] {
  const steps: FindingLink[][] = [];
  for (let last = [start]; ;) {
    const step = findings.filter(
      (other) => !told.has(other.id) && last.some((from) => linked(from, other)),
    );
    if (step.length === 0) return steps;
    for (const { id } of step) told.add(id);
    steps.push(step.map(({ id, severity, title }) => ({ id, severity, title })));
    last = step;
  }
}

function testsOf(finding: Finding, triage: Triage): FindingTest[] {
  const explained = new Set(finding.explains);
  const involved = new Set(finding.involves);
  return triage.tests
    .filter(({ id }) => explained.has(id) || involved.has(id))
    .map(({ id, name, status, failure, file, line, source }) => ({
      id,
      name,
      status,
      failure: failure && shorten(failure, 300),
      file,
      line,
      source,
      explained: explained.has(id),
    }));
}
