import { groupBy, sum } from '../model/collections';
import type { Finding } from '../model/findings';
import type { Instant } from '../model/records';
import type { Triage } from '../model/run';
import type { TestResult } from '../model/tests';
import { formatCount, plural, shorten } from '../model/text';
import { toIso } from '../model/time';

/** A finding with what led to it and the others like it. */
export interface Story {
  finding: Finding;
  /** Earliest cause first. */
  causes: Finding[];
  /** Other findings with the same signature and severity. */
  repeats: Finding[];
  /** The tests that it and its repeats explain. */
  tests: TestResult[];
}

/** What a summary of a run says, whatever its form. */
export interface Outline {
  /** Those that fail the job, in the order of their causes. */
  failed: TestResult[];
  /** Flakes, and failures that do not fail the job. */
  tolerated: TestResult[];
  /** Errors, and whatever else explains a failed test. Most important first. */
  main: Story[];
  warnings: Story[];
  context: Story[];
}

export function outlineOf({ tests, findings }: Triage): Outline {
  const failed = tests.filter((test) => test.status === 'failed' && !test.informing);
  const tolerated = tests.filter(
    (test) => test.status === 'flaky' || (test.status === 'failed' && test.informing),
  );
  const testsById = new Map(tests.map((test) => [test.id, test]));
  const findingsById = new Map(findings.map((finding) => [finding.id, finding]));
  const alike = groupBy(findings, (finding) => `${finding.severity} ${finding.signature}`);
  const stories = [...alike.values()].map((group): Story => {
    const explained = new Set(group.flatMap((finding) => finding.explains));
    return {
      finding: group[0]!,
      causes: causesOf(group[0]!, findingsById),
      repeats: group.slice(1),
      tests: [...explained].flatMap((id) => testsById.get(id) ?? []),
    };
  });
  const failing = new Set(failed);
  const bySeverity = groupBy(stories, ({ finding, tests }) =>
    tests.some((test) => failing.has(test)) ? 'error' : finding.severity,
  );
  const explained = stories.flatMap((story) => story.tests).filter((test) => failing.has(test));
  return {
    failed: [...new Set([...explained, ...failed])],
    tolerated,
    main: bySeverity.get('error') ?? [],
    warnings: bySeverity.get('warning') ?? [],
    context: bySeverity.get('info') ?? [],
  };
}

function causesOf(effect: Finding, findings: Map<string, Finding>): Finding[] {
  const seen = new Set([effect]);
  const causes: Finding[] = [];
  const visit = ({ causedBy }: Finding): void => {
    for (const cause of causedBy.flatMap((id) => findings.get(id) ?? [])) {
      if (seen.has(cause)) continue;
      seen.add(cause);
      visit(cause);
      causes.push(cause);
    }
  };
  visit(effect);
  return causes.every(({ range }) => range)
    ? causes.sort((a, b) => a.range!.from - b.range!.from)
    : causes;
}

export function countFindings(stories: readonly Story[]): number {
  return sum(stories.map((story) => 1 + story.repeats.length));
}

/** `2 failed, 1 flaky, 30 passed`, or null for a run without tests. */
export function testTally(tests: readonly TestResult[]): string | null {
  const byStatus = groupBy(tests, (test) => test.status);
  const counts = (['failed', 'flaky', 'passed', 'skipped'] as const).flatMap((status) => {
    const count = byStatus.get(status)?.length;
    return count ? `${formatCount(count)} ${status}` : [];
  });
  return counts.length > 0 ? `${plural(tests.length, 'test')}: ${counts.join(', ')}` : null;
}

/** What to say of a run with no error. It never calls a run healthy on the word of no test. */
export function verdictWithoutError(triage: Triage, { failed, warnings }: Outline): string {
  if (failed.length > 0) return 'No rule explains the failure. Compare with a passing run.';
  const rest = warnings.length > 0 ? 'no error was found' : 'no fault was found';
  if (/^(?:fail|error|abort)/i.test(triage.job.result ?? '')) {
    return `The job ended in ${triage.job.result}, but no test failed and ${rest}.`;
  }
  if (triage.tests.length === 0) return `The run holds no test results, and ${rest} in it.`;
  return `This run looks healthy: no test failed the job and ${rest}.`;
}

/** The start of a test's failure text, on one line. */
export function failureLine({ failure }: TestResult, limit: number): string {
  const lines = (failure ?? '').slice(0, 4000).split('\n');
  const distinct = new Set(lines.map((line) => line.trim()).filter(Boolean));
  return shorten([...distinct].slice(0, 2).join(' '), limit);
}

/** `2026-03-10 09:00`, in UTC. */
export function formatMinute(time: Instant): string {
  return toIso(time).slice(0, 16).replace('T', ' ');
}
