import type { Finding } from '../../core/model/findings';
import type { Triage } from '../../core/model/run';
import type { Cause, TestResult } from '../../core/model/tests';
import type { FindingLink, FindingPage, FindingTest } from './protocol';

const ROLES: FindingTest['role'][] = ['explained', 'involved', 'meanwhile'];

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
    tests: linkedTests(finding, triage),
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

function linkedTests(finding: Finding, { tests }: Triage): FindingTest[] {
  const explained = new Set(finding.explains);
  const involved = new Set(finding.involves);
  const link = (test: TestResult): Cause | undefined =>
    test.causes.find((cause) => cause.finding === finding.id);
  const culprits = new Set(tests.flatMap((test) => link(test)?.culpritTest ?? []));
  // Phases of a job repeat names, and the one that took part is meant.
  const named = (name: string): TestResult | undefined =>
    tests.find((test) => test.name === name && involved.has(test.id)) ??
    tests.find((test) => test.name === name);

  function roleOfTest(test: TestResult): FindingTest['role'] | undefined {
    if (explained.has(test.id)) return 'explained';
    // A culprit is named beside the test that it failed.
    if (involved.has(test.id)) return culprits.has(test.name) ? undefined : 'involved';
    const confidence = link(test)?.confidence;
    return confidence && (confidence === 'low' ? 'meanwhile' : 'explained');
  }

  return tests
    .flatMap((test): FindingTest | [] => {
      const role = roleOfTest(test);
      if (!role) return [];
      const { id, name, status, reason } = test;
      const cause = link(test) ?? null;
      const culprit = cause?.culpritTest ? named(cause.culpritTest) : undefined;
      return {
        ...{ id, name, status, reason, role, cause },
        culprit: culprit ? { id: culprit.id, name: culprit.name } : null,
      };
    })
    .sort((a, b) => ROLES.indexOf(a.role) - ROLES.indexOf(b.role));
}
