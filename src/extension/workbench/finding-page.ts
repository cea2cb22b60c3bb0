import { displayName } from '../../core';
import { uniqueBy } from '../../core/model/collections';
import type { Finding } from '../../core/model/findings';
import type { Triage } from '../../core/model/run';
import type { Cause, TestResult } from '../../core/model/tests';
import type { Culprit, FindingLink, FindingPage, FindingTest } from './protocol';

export function findingPage(triage: Triage, id: string): FindingPage | null {
  const { findings, tests } = triage;
  const index = findings.findIndex((finding) => finding.id === id);
  const finding = findings[index];
  if (!finding) return null;
  const path = pathFromFailure(finding, triage);
  const [symptom = finding] = path;
  const told = new Set(path);
  const causes = walk(finding, findings, told, (from, other) => from.causedBy.includes(other.id));
  const effects = walk(finding, findings, told, (from, other) => other.causedBy.includes(from.id));
  const failed = testsFailedBy(symptom, tests);
  const culprits = findCulprits(symptom, failed, tests);
  const inChain = new Set([...failed, ...culprits].map((test) => test.id));
  return {
    finding,
    rank: index + 1,
    count: findings.length,
    previous: findings[index - 1]?.id ?? null,
    next: findings[index + 1]?.id ?? null,
    failed: failed.map((test) => describeTest(test, symptom, 'explained')),
    chain: [...path.map((link) => [link]), ...causes].map((step) => step.map(toLink)),
    culprits,
    otherEffects: effects.flat().map(toLink),
    otherTests: otherTests(
      finding,
      tests.filter((test) => !inChain.has(test.id)),
    ),
  };
}

/** The shortest way from a finding that failed a test down to this one. Without one, this alone. */
function pathFromFailure(finding: Finding, { findings, tests }: Triage): Finding[] {
  const paths = new Map([[finding, [finding]]]);
  for (const [nearest, path] of paths) {
    if (testsFailedBy(nearest, tests).length > 0) return path;
    for (const effect of findings) {
      if (effect.causedBy.includes(nearest.id) && !paths.has(effect))
        paths.set(effect, [effect, ...path]);
    }
  }
  return [finding];
}

/** Follows a link outwards, a step at a time. `told` keeps a circle of causes from repeating. */
function walk(
  start: Finding,
  findings: Finding[],
  told: Set<Finding>,
  linked: (from: Finding, other: Finding) => boolean,
): Finding[][] {
  const step = (last: Finding[]): Finding[][] => {
    const next = findings.filter(
      (other) => !told.has(other) && last.some((from) => linked(from, other)),
    );
    for (const finding of next) told.add(finding);
    return next.length > 0 ? [next, ...step(next)] : [];
  };
  return step([start]);
}

function toLink({ id, severity, title }: Finding): FindingLink {
  return { id, severity, title };
}

function causeIn(test: TestResult, { id }: Finding): Cause | undefined {
  return test.causes.find(({ finding }) => finding === id);
}

function testsFailedBy(finding: Finding, tests: readonly TestResult[]): TestResult[] {
  const explained = new Set(finding.explains);
  return tests.filter(
    (test) => explained.has(test.id) || (causeIn(test, finding)?.confidence ?? 'low') !== 'low',
  );
}

function otherTests(finding: Finding, tests: readonly TestResult[]): FindingTest[] {
  const involved = new Set(finding.involves);
  return [
    ...tests
      .filter(({ id }) => involved.has(id))
      .map((test) => describeTest(test, finding, 'involved')),
    ...tests
      .filter((test) => !involved.has(test.id) && causeIn(test, finding))
      .map((test) => describeTest(test, finding, 'meanwhile')),
  ];
}

function describeTest(test: TestResult, finding: Finding, role: FindingTest['role']): FindingTest {
  const { id, status, reason } = test;
  const cause = causeIn(test, finding);
  const link = cause ? { confidence: cause.confidence, grounds: splitGrounds(cause).link } : null;
  return { id, name: displayName(test), status, reason, role, cause: link };
}

function findCulprits(finding: Finding, failed: TestResult[], tests: TestResult[]): Culprit[] {
  const causes = failed.flatMap((test) => causeIn(test, finding) ?? []);
  return uniqueBy(causes, ({ culpritTest }) => culpritTest).flatMap((cause) => {
    const namesakes = tests.filter(({ name }) => name === cause.culpritTest);
    // Phases of a job repeat names, and the one that took part is meant.
    const test = namesakes.find(({ id }) => finding.involves.includes(id)) ?? namesakes[0];
    if (!test) return [];
    return {
      id: test.id,
      name: displayName(test),
      source: test.source,
      deed: splitGrounds(cause).deed,
    };
  });
}

/** Grounds join the test to the fault, and then say what the culprit did. Each goes with its link. */
function splitGrounds({ grounds, culpritTest }: Cause): { link: string; deed: string | null } {
  const [, link, deed] = (culpritTest && /^(.*) The test ".*" ([^"]*)$/s.exec(grounds)) || [];
  return link ? { link, deed: `It ${deed}` } : { link: grounds, deed: null };
}
