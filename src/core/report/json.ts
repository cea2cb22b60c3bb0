import type { Finding } from '../model/findings';
import type { SourceMark, SourcePlace } from '../model/places';
import type { TimeRange } from '../model/records';
import type { Triage } from '../model/run';
import type { Job } from '../model/files';
import type { TestResult } from '../model/tests';
import { toIso } from '../model/time';

/** What `inquest triage --format json` prints. Scripts depend on these names. */
export function triageJson(triage: Triage): object {
  return {
    version: 1,
    name: triage.name,
    outcome: triage.verdict.outcome,
    outcomeGrounds: triage.verdict.grounds,
    cutFiles: triage.verdict.cutFiles,
    job: jobJson(triage.job),
    range: rangeJson(triage.range),
    records: triage.records,
    problems: triage.problems.map((problem) => ({ ...problem, file: problem.file || null })),
    files: triage.files.map((file) => ({ ...file, range: rangeJson(file.range) })),
    overviews: triage.overviews,
    tests: triage.tests.map(testJson),
    findings: triage.findings.map(findingJson),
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
