import type { Severity } from '../../core/model/findings';
import type { TimeRange } from '../../core/model/records';
import type { Triage } from '../../core/model/run';
import type { TestResult } from '../../core/model/tests';
import { formatCount, joinWords, plural } from '../../core/model/text';
import { toIso } from '../../core/model/time';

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

export function isFailure(test: TestResult): boolean {
  return test.status === 'failed' || test.status === 'flaky';
}

export function countFindings(triage: Triage, severity: Severity): number {
  return triage.findings.filter((finding) => finding.severity === severity).length;
}

/** `2 errors and 1 warning`, else `1 failed test`, else `no errors`. */
export function describeFindings(triage: Triage): string {
  const parts = (['error', 'warning'] as const)
    .filter((severity) => countFindings(triage, severity) > 0)
    .map((severity) => plural(countFindings(triage, severity), severity));
  const failed = triage.tests.filter((test) => test.status === 'failed').length;
  return joinWords(parts) || (failed > 0 ? plural(failed, 'failed test') : 'no errors');
}

/** `2 failed, 1 flaky of 120`. */
export function describeTests({ tests }: Triage): string {
  const parts = (['failed', 'flaky'] as const).flatMap((status) => {
    const count = tests.filter((test) => test.status === status).length;
    return count > 0 ? `${formatCount(count)} ${status}` : [];
  });
  return `${parts.join(', ') || 'none failed'} of ${formatCount(tests.length)}`;
}

/** What to say of a run that has no finding. Silence would read as a clean bill of health. */
export function describeNoFindings(triage: Triage): string {
  const failed = triage.tests.filter((test) => test.status === 'failed').length;
  if (failed > 0) return `${plural(failed, 'test')} failed, but nothing in the run says why.`;
  const tests = triage.tests.length > 0 ? 'No test failed.' : 'It holds no test report.';
  return `No known fault was found in ${plural(triage.files.length, 'file')}. ${tests}`;
}
