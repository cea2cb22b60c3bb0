import { cutNotice, describeOutcome, displayName } from '../../core';
import { groupBy } from '../../core/model/collections';
import type { Finding, Severity } from '../../core/model/findings';
import type { TimeRange } from '../../core/model/records';
import type { Triage } from '../../core/model/run';
import { isFailure, type TestResult } from '../../core/model/tests';
import { formatCount, joinWords, plural } from '../../core/model/text';
import { toIso } from '../../core/model/time';

const LONG_START = 18;
const KEPT_WORDS = 3;

/** The last part of a path in a run, which may be a member of an archive. */
export function baseName(file: string): string {
  return file.slice(Math.max(file.lastIndexOf('/'), file.lastIndexOf('!')) + 1);
}

/** `09:00–11:00` within one day, else `03-10 – 03-12`. */
export function shortRange({ from, to }: TimeRange): string {
  const [start, end] = [toIso(from), toIso(to)];
  if (start.slice(0, 4) !== end.slice(0, 4)) return `${start.slice(0, 10)} – ${end.slice(0, 10)}`;
  if (start.slice(5, 10) !== end.slice(5, 10)) return `${start.slice(5, 10)} – ${end.slice(5, 10)}`;
  return [...new Set([start.slice(11, 16), end.slice(11, 16)])].join('–');
}

export function fullTime(time: number): string {
  return `${toIso(time).slice(0, 19).replace('T', ' ')} UTC`;
}

export function fullRange({ from, to }: TimeRange): string {
  return [...new Set([fullTime(from), fullTime(to)])].join(' to ');
}

/** Moves leading tags such as `[sig-node]` aside, since a narrow panel would show nothing else. */
export function splitTags(name: string): { title: string; tags: string } {
  const tags = /^(?:\[[^[\]]*\] ?)+/.exec(name)?.[0] ?? '';
  const title = name.slice(tags.length).trim();
  return title === '' ? { title: name, tags: '' } : { title, tags: tags.trim() };
}

/** `indexer cannot be scheduled`: a narrow panel would show only the kind and the namespace. */
export function briefTitle({ title, subjects }: Pick<Finding, 'title' | 'subjects'>): string {
  const [start = '', namespace] = /^[A-Z]\w+ ([a-z\d-]+)\//.exec(title) ?? [];
  const isObject = subjects.some((subject) => subject.namespace === namespace);
  return isObject ? title.slice(start.length) : title;
}

/** Titles without the first words that they share, since a narrow panel would show nothing else. */
export function distinctTitles(tests: readonly TestResult[]): Map<TestResult, string> {
  const sorted = tests
    .map((test) => ({ test, title: splitTags(displayName(test)).title }))
    .sort((a, b) => a.title.localeCompare(b.title))
    .map(({ test, title }) => ({ test, title, words: title.split(/(?<=[ /_])/) }));
  return new Map(
    sorted.map(({ test, title, words }, index) => {
      const sharedWith = (other = [] as string[]): number =>
        words.findIndex((word, at) => word !== other[at]);
      const shared = Math.max(...[-1, 1].map((step) => sharedWith(sorted[index + step]?.words)));
      const kept = title.includes(' ') ? KEPT_WORDS : 1;
      const start = words.slice(0, Math.max(0, Math.min(shared, words.length - kept))).join('');
      return [test, start.length < LONG_START ? title : `…${title.slice(start.length)}`];
    }),
  );
}

export function hasFailure(test: TestResult): boolean {
  return test.status === 'failed' || test.status === 'flaky';
}

export function countFindings(triage: Triage, severity: Severity): number {
  return triage.findings.filter((finding) => finding.severity === severity).length;
}

/** `4 tests failed`, or without a failed test `2 errors and 1 warning` or `passed, 1 warning`. */
export function describeResult(triage: Triage): string {
  const { outcome, cutFiles } = triage.verdict;
  const own = triage.tests.filter(({ status, followsFrom }) => status === 'failed' && !followsFrom);
  const failures = groupBy(outcome === 'passed' ? own : own.filter(isFailure), ({ kind }) => kind);
  const failed = [...failures].map(([kind, { length }]) => plural(length, kind));
  const counts = (['error', 'warning'] as const)
    .filter((severity) => countFindings(triage, severity) > 0)
    .map((severity) => plural(countFindings(triage, severity), severity));
  const ending = outcome === 'unknown' ? 'outcome unknown' : outcome;
  const result = failed.length > 0 ? `${joinWords(failed)} failed` : joinWords(counts);
  const isTold = outcome !== 'passed' && failed.length + countFindings(triage, 'error') > 0;
  const parts = cutFiles.length > 0 ? ['cut short', result] : [!isTold && ending, result];
  return parts.filter(Boolean).join(', ');
}

/** `2 failed, 1 flaky of 120`. */
export function describeTests(triage: Triage): string {
  const tests = triage.tests.filter(({ followsFrom, kind }) => kind === 'test' || !followsFrom);
  const parts = (['failed', 'flaky'] as const).flatMap((status) => {
    const count = tests.filter((test) => test.status === status).length;
    return count > 0 ? `${formatCount(count)} ${status}` : [];
  });
  return `${parts.join(', ') || 'none failed'} of ${formatCount(tests.length)}`;
}

/** That the download is cut, if it is, and how the run ended. */
export function describeEnding(triage: Triage): string {
  return [cutNotice(triage), describeOutcome(triage)].filter(Boolean).join(' ');
}
