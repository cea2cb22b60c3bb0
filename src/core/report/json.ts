import { sum } from '../model/collections';
import type { Finding } from '../model/findings';
import type { SourceMark, SourcePlace } from '../model/places';
import type { TimeRange } from '../model/records';
import type { Triage } from '../model/run';
import type { FileInfo, Job } from '../model/files';
import type { TestResult } from '../model/tests';
import { toIso } from '../model/time';

/** A must-gather has thousands of files, and a suite may skip thousands of tests. */
const LIMITS = { files: 300, skipped: 500, detailed: 50, evidence: 20, rows: 50, brief: 3 };

/** What `inquest triage --format json` prints. Scripts depend on these names. */
export function triageJson(triage: Triage, all = false): object {
  const { verdict } = triage;
  const files = all ? triage.files : filesWorthListing(triage);
  let skipped = 0;
  const tests = triage.tests.filter(
    ({ status }) => all || status !== 'skipped' || skipped++ < LIMITS.skipped,
  );
  const findings = all ? triage.findings : triage.findings.map(shortened);
  const count = (some: Finding[], size: (finding: Finding) => number): number =>
    sum(some.map(size));
  const lost = (size: (finding: Finding) => number): number =>
    count(triage.findings, size) - count(findings, size);
  return {
    version: 1,
    name: triage.name,
    cutFiles: verdict.cutFiles,
    outcome: verdict.outcome,
    outcomeGrounds: verdict.grounds,
    job: jobJson(triage.job),
    tests: tests.map(testJson),
    findings: findings.map(findingJson),
    range: rangeJson(triage.range),
    records: triage.records,
    problems: triage.problems.map((problem) => ({ ...problem, file: problem.file || null })),
    overviews: triage.overviews,
    files: files.map((file) => ({ ...file, range: rangeJson(file.range) })),
    omitted: {
      files: triage.files.length - files.length,
      skippedTests: triage.tests.length - tests.length,
      evidence: lost(({ evidence }) => evidence.length),
      sectionRows: lost(({ sections }) => sum(sections.map(({ rows }) => rows.length))),
    },
  };
}

/** Every file that is damaged or cited, and the others with most records, in the run's order. */
function filesWorthListing({ files, findings, tests }: Triage): FileInfo[] {
  const cited = new Set([
    ...findings.flatMap(({ evidence }) => evidence.map(({ file }) => file)),
    ...tests.map(({ file }) => file),
  ]);
  const largest = new Set(files.toSorted((a, b) => b.records - a.records).slice(0, LIMITS.files));
  return files.filter(
    (file) => largest.has(file) || cited.has(file.path) || file.problems.length > 0,
  );
}

function shortened(finding: Finding, rank: number): Finding {
  const limit = (most: number): number => (rank < LIMITS.detailed ? most : LIMITS.brief);
  return {
    ...finding,
    evidence: finding.evidence.slice(0, limit(LIMITS.evidence)),
    sections: finding.sections.map((section) => ({
      ...section,
      rows: section.rows.slice(0, limit(LIMITS.rows)),
    })),
  };
}

export function jobJson(job: Job): object {
  return { ...job, started: toIso(job.started), finished: toIso(job.finished) };
}

function rangeJson(range: TimeRange | null): object | null {
  return range && { from: toIso(range.from), to: toIso(range.to) };
}

function testJson(test: TestResult): object {
  const { id, name, status, findings, kind, classname, suite, informing, failure } = test;
  return {
    ...{ id, name, status, findings, kind, classname, suite, informing, failure },
    reason: test.reason,
    causes: test.causes,
    followsFrom: test.followsFrom ?? null,
    group: test.group ?? null,
    classification: test.classification ?? null,
    durationSec: test.durationSec,
    start: toIso(test.start),
    end: toIso(test.end),
    timesEstimated: test.timesEstimated,
    file: test.file,
    line: test.line,
    source: test.source && placeJson(test.source),
  };
}

function findingJson(finding: Finding): object {
  const { id, rule, severity, signature, title, summary, facts } = finding;
  const { confidence, alternative, nextSteps, unknowns, explains, involves, causedBy } = finding;
  return {
    ...{ id, rule, severity, signature, title, summary, facts },
    evidence: finding.evidence.map(({ file, line, time, label, excerpt }) => ({
      ...{ file, line, time: toIso(time), label },
      excerpt: excerpt ?? null,
    })),
    subjects: finding.subjects.map(({ kind, namespace, name }) => ({ kind, namespace, name })),
    sources: finding.sources.map(markJson),
    range: rangeJson(finding.range),
    ...{ confidence, alternative, nextSteps, unknowns, explains, involves, causedBy },
    hints: finding.hints,
    sections: finding.sections,
    queries: finding.queries,
  };
}

function placeJson({ file, line, column, endLine, endColumn }: SourcePlace): object {
  return { file, line, column, endLine, endColumn };
}

function markJson(mark: SourceMark): object {
  return { ...placeJson(mark), kind: mark.kind, message: mark.message, fix: mark.fix ?? null };
}
