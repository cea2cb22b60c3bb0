import { groupBy, sum } from '../model/collections';
import type { Finding } from '../model/findings';
import type { Instant } from '../model/records';
import type { Triage } from '../model/run';
import { isFailure, type TestResult } from '../model/tests';
import { formatCount, plural } from '../model/text';
import { toIso } from '../model/time';
import { answerFailures, chainToRoot, type Answer } from './answer';

/** A finding with what led to it and the others like it. */
export interface Topic {
  finding: Finding;
  /** Its cause, then that one's, down to the root. */
  causes: Finding[];
  /** Other findings with the same signature and severity. */
  repeats: Finding[];
}

/** What a summary of a run says, whatever its form. */
export interface Outline {
  /** What failed the job or, if nothing did, the failures that it put up with. */
  failed: Answer[];
  /** Flakes, and the other failures. */
  tolerated: Answer[];
  /** The findings that `failed` does not tell of, most important first. */
  errors: Topic[];
  warnings: Topic[];
  context: Topic[];
}

export function outlineRun(triage: Triage): Outline {
  const { tests, findings } = triage;
  const fatal = tests.filter(isFailure);
  const allowed = tests.filter(
    ({ status, informing, followsFrom }) => status === 'failed' && informing && !followsFrom,
  );
  const flaky = tests.filter(({ status }) => status === 'flaky');
  const failed = answerFailures(fatal.length > 0 ? fatal : allowed, triage);
  const tolerated = answerFailures(fatal.length > 0 ? [...allowed, ...flaky] : flaky, triage);
  const told = new Set([
    ...failed.flatMap(({ chain }) => chain),
    ...[...failed, ...tolerated].map(({ unexplained }) => unexplained),
  ]);
  const untold = findings.filter((finding) => !told.has(finding));
  const topics = groupBy(groupTopics(untold, findings), ({ finding }) => finding.severity);
  return {
    failed,
    tolerated,
    errors: topics.get('error') ?? [],
    warnings: topics.get('warning') ?? [],
    context: topics.get('info') ?? [],
  };
}

export function groupTopics(some: readonly Finding[], all: readonly Finding[]): Topic[] {
  const byId = new Map(all.map((finding) => [finding.id, finding]));
  const alike = groupBy(some, ({ severity, signature }) => `${severity} ${signature}`);
  return Array.from(alike.values(), ([finding, ...repeats]) => ({
    finding: finding!,
    causes: chainToRoot(finding!.id, byId).slice(1),
    repeats,
  }));
}

export function countFindings(topics: readonly Topic[]): number {
  return sum(topics.map(({ repeats }) => 1 + repeats.length));
}

export function countTests(answers: readonly Answer[]): number {
  return sum(answers.map(({ tests }) => tests.length));
}

/** `33 tests: 2 failed, 1 flaky, 30 passed`, or null for a run without tests. Steps are not counted. */
export function testTally(results: readonly TestResult[]): string | null {
  const tests = results.filter(({ kind }) => kind === 'test');
  const byStatus = groupBy(tests, (test) => test.status);
  const counts = (['failed', 'flaky', 'passed', 'skipped'] as const).flatMap((status) => {
    const count = byStatus.get(status)?.length;
    return count ? `${formatCount(count)} ${status}` : [];
  });
  return counts.length > 0 ? `${plural(tests.length, 'test')}: ${counts.join(', ')}` : null;
}

/** `2026-03-10 09:00`, in UTC. */
export function formatMinute(time: Instant): string {
  return toIso(time).slice(0, 16).replace('T', ' ');
}
