import { SEVERITY_TONES, type TimelineSpan, type Tone } from '../model/charts';
import type { Finding } from '../model/findings';
import type { Triage } from '../model/run';
import type { TestResult, TestStatus } from '../model/tests';
import { displayName } from '../report/answer';

const STATUS_TONES: Record<TestStatus, Tone> = {
  failed: 'bad',
  flaky: 'warning',
  passed: 'good',
  skipped: 'neutral',
};

export function timelineSpans({ tests, findings }: Triage): TimelineSpan[] {
  return [...tests.flatMap(testSpan), ...findings.flatMap(findingSpans)];
}

export function testSpan(test: TestResult): TimelineSpan[] {
  if (test.start === null || test.status === 'skipped') return [];
  return [
    {
      group: 'tests',
      lane: test.status,
      label: displayName(test),
      from: test.start,
      to: test.end,
      tone: STATUS_TONES[test.status],
      estimated: test.timesEstimated,
      at: { file: test.file, line: test.line },
      findingId: test.findings[0],
    },
  ];
}

function findingSpans(finding: Finding): TimelineSpan[] {
  const own = finding.spans.map((span) => ({ findingId: finding.id, ...span }));
  return [...findingSpan(finding), ...own];
}

export function findingSpan(finding: Finding): (TimelineSpan & { findingId: string })[] {
  if (!finding.range) return [];
  const [first] = finding.evidence;
  return [
    {
      group: 'findings',
      lane: finding.rule,
      label: finding.title,
      ...finding.range,
      tone: SEVERITY_TONES[finding.severity],
      at: first && { file: first.file, line: first.line },
      findingId: finding.id,
    },
  ];
}
