import type { Finding, Severity } from '../../core/model/findings';
import type { SourceMark } from '../../core/model/places';
import type { TestResult } from '../../core/model/tests';
import { shorten } from '../../core/model/text';
import type { OpenRun } from '../api';

/** One thing that an open run says about a place in the workspace. */
export interface Annotation {
  run: OpenRun;
  mark: SourceMark;
  severity: Severity;
  /** Null on a failed test that no finding explains. */
  finding: Finding | null;
  test: TestResult | null;
}

const FAILURE_LIMIT = 200;

/** The findings' marks, most important first, then the failed tests that those leave bare. */
export function annotateRun(run: OpenRun): Annotation[] {
  const { findings = [], tests = [] } = run.triage ?? {};
  const annotations = findings.flatMap((finding) =>
    finding.sources.map((mark): Annotation => ({
      run,
      mark,
      severity: finding.severity,
      finding,
      test: null,
    })),
  );
  const marked = new Set(annotations.map(({ mark }) => lineKey(mark)));
  for (const test of tests) {
    const { source, status } = test;
    if (!source || test.followsFrom || (status !== 'failed' && status !== 'flaky')) continue;
    // The rows of a table, and a test's parameters, can share one line.
    if (marked.has(lineKey(source))) continue;
    marked.add(lineKey(source));
    const finding = findings.find(({ explains }) => explains.includes(test.id)) ?? null;
    const verdict = status === 'failed' ? 'Failed' : 'Flaked';
    const cause = finding?.title ?? shorten(test.reason?.text ?? '', FAILURE_LIMIT);
    const message = cause ? `${verdict}: ${cause}` : verdict;
    const severity = status === 'failed' && !test.informing ? 'error' : 'warning';
    annotations.push({ run, mark: { ...source, kind: 'test', message }, severity, finding, test });
  }
  return annotations;
}

function lineKey({ root, file, line }: Pick<SourceMark, 'root' | 'file' | 'line'>): string {
  return `${root}/${file}:${line}`;
}
