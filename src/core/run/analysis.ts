import path from 'node:path';
import { blame, subjectsToExamine } from '../blame';
import { openCluster } from '../cluster';
import { findOverviews } from '../cluster/overview';
import { CLUSTER_PHRASES } from '../cluster/phrases';
import type { RunIndex } from '../indexing';
import { readChecked, writeChecked } from '../indexing/cache/checked-files';
import type { Job, Problem } from '../model/files';
import type { Finding } from '../model/findings';
import type { Overview } from '../model/objects';
import type { TestResult, Verdict } from '../model/tests';
import { rules } from '../rules';
import { testPhrases } from '../tests';
import { readFailures } from '../tests/failure/failed-test';
import { describeJob, jobPhrases } from '../tests/jobs';
import type { ColumnStore } from '../store/column-store';
import { indexablePhrases } from '../store/phrase-scanner';
import { findFaults, guarded } from './find-faults';
import { maskForRun, maskLoneValues } from './known-secrets';
import { readTests } from './read-tests';

/** What follows from the artifacts alone, and so can be kept with their index. */
export interface Analysis {
  job: Job;
  verdict: Verdict;
  overviews: Overview[];
  tests: TestResult[];
  findings: Finding[];
  problems: Problem[];
}

const UNKNOWN_JOB: Job = {
  ...{ name: null, build: null, commit: null, result: null },
  ...{ platform: null, url: null, started: null, finished: null },
};

export function phrasesOfRules(): string[] {
  return indexablePhrases([
    ...testPhrases,
    ...CLUSTER_PHRASES,
    ...jobPhrases,
    ...rules.flatMap((rule) => rule.phrases ?? []),
  ]);
}

export async function analyse(store: ColumnStore, signal?: AbortSignal): Promise<Analysis> {
  const problems: Problem[] = [];
  const guard = <Result>(
    what: string,
    fallback: Result,
    work: () => Result | Promise<Result>,
  ): Promise<Result> => guarded(what, problems, fallback, work);
  const job = await guard('Reading job metadata', UNKNOWN_JOB, () => describeJob(store));
  const cluster = openCluster(store);
  const { tests, verdict, footprints, problems: unread } = await readTests({ store, cluster, job });
  problems.push(...unread);
  const failures = await readFailures(tests, () =>
    guard('Listing kinds', [], () => cluster.kinds()),
  );
  const toExamine = await guard('Finding what failures name', { objects: [], units: [] }, () =>
    subjectsToExamine(failures, cluster),
  );
  const wanted = rules.filter(({ onlyAsCause }) => !onlyAsCause || failures.length > 0);
  const seeksCauses =
    failures.length > 0 ||
    (await guarded('Reading the cluster', problems, [], () => cluster.suspects())).length > 0;
  const faults = await findFaults(
    wanted,
    { store, cluster, job, seeksCauses, toExamine },
    problems,
    signal,
  );

  const passed = verdict.outcome === 'passed';
  const context = { tests, failures, footprints, cluster, store, passed };
  // With no fault to join, each failure is still reported by its own words.
  const blamed =
    (await guard('Joining faults to tests', null, () => blame(faults, context))) ??
    (await guard('Reporting failures', null, () => blame([], context))) ??
    (await blame([], { ...context, failures: [] }));
  const overviews = needsOverview(store, tests)
    ? await guard('Describing the cluster', [], () => findOverviews(cluster))
    : [];
  const analysis = { job, verdict, overviews, ...blamed, problems };
  const texts = tests.flatMap(({ failure }) => failure ?? []);
  return maskForRun(store, maskLoneValues(analysis, texts));
}

/** A run with no tests is read for the state of its cluster, which an audit log alone does not give. */
function needsOverview({ files }: ColumnStore, tests: readonly TestResult[]): boolean {
  return (
    tests.every(({ kind }) => kind !== 'test') && files.some(({ source }) => source !== 'audit')
  );
}

export async function loadOrAnalyse(
  folder: string,
  { store, generation, reused }: RunIndex,
  signal?: AbortSignal,
): Promise<Analysis> {
  const file = path.join(folder, `analysis-${generation}`);
  const cached = reused ? await readChecked<Analysis>(file) : null;
  if (cached) return cached;
  const analysis = await analyse(store, signal);
  // A rule may have failed for a passing reason, so the next opening tries again.
  if (analysis.problems.length === 0) await writeChecked(file, analysis);
  return analysis;
}
