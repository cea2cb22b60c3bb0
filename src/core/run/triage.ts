import path from 'node:path';
import type { FileInfo } from '../model/files';
import type { Source } from '../model/records';
import type { Triage, TriageRequest } from '../model/run';
import { maskSecrets, maskSecretsIn } from '../model/secrets';
import { addKnownFailures } from '../blame';
import { guarded } from './find-faults';
import { findKnownFailures } from '../signatures';
import { locateHints, locateTests, withMarks } from '../sources';
import type { ColumnStore } from '../store/column-store';
import type { Analysis } from './analysis';
import { maskForRun } from './known-secrets';

/** Joins a run's analysis with what the workspace adds: known failures and places in the source. */
export async function buildTriage(
  runPath: string,
  store: ColumnStore,
  analysis: Analysis,
  { sourceRoots = [], signatureFiles = [], installPaths }: TriageRequest,
  signal?: AbortSignal,
): Promise<Triage> {
  const problems = [...analysis.problems];
  const withKnown = await guarded('Matching signatures', problems, null, async () => {
    const known = await findKnownFailures(signatureFiles, store, analysis.tests, problems);
    return known.length > 0 ? maskForRun(store, addKnownFailures(analysis, known, store)) : null;
  });
  let { findings, tests } = withKnown ?? analysis;

  signal?.throwIfAborted();
  if (sourceRoots.length > 0) {
    const workspace = { roots: sourceRoots.map((root) => path.resolve(root)), installPaths };
    const wanted = tests.filter(
      (test) => test.status === 'failed' || test.status === 'flaky' || test.findings.length > 0,
    );
    await guarded('Finding places in the source', problems, undefined, async () => {
      const places = await locateTests(workspace, wanted);
      tests = tests.map((test) => ({ ...test, source: places[test.id] ?? null }));
      const marks = await locateHints(workspace, findings, tests);
      findings = findings.map((finding) => withMarks(finding, marks[finding.id] ?? []));
    });
  }

  const records: Record<Source, number> = { audit: 0, journal: 0, event: 0, log: 0 };
  for (const segment of store.allSegments) records[segment.source] += segment.countedRecords;
  const { range, files } = store;
  const name = path.basename(runPath);
  return {
    path: runPath,
    name,
    job: analysis.job,
    verdict: analysis.verdict,
    overviews: analysis.overviews,
    range,
    records,
    files: maskProblems(files),
    problems: maskSecretsIn(problems),
    tests,
    findings,
  };
}

/** A reader's complaint may quote the line that it could not read. */
function maskProblems(files: readonly FileInfo[]): FileInfo[] {
  return files.map((file) => ({
    ...file,
    problems: file.problems.map((problem) => ({
      ...problem,
      message: maskSecrets(problem.message),
    })),
  }));
}
