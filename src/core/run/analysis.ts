import path from 'node:path';
import { assignBlame } from '../blame';
import { reportUnexplained } from '../blame/unexplained';
import { CLUSTER_PHRASES, openCluster } from '../cluster';
import { findOverviews } from '../cluster/overview';
import type { RunIndex } from '../indexing';
import { readChecked, writeChecked } from '../indexing/cache/checked-files';
import type { Job, Problem } from '../model/files';
import type { Finding } from '../model/findings';
import type { Overview } from '../model/objects';
import type { TestResult, Verdict } from '../model/tests';
import { rules } from '../rules';
import { noteDamage } from '../blame/damage';
import { findFaults, guarded } from './find-faults';
import { namesInFailures } from '../tests/words';
import { Footprints } from '../tests/footprint';
import { concludeJob, describeJob, jobPhrases } from '../tests/jobs';
import { collectTests, testPhrases } from '../tests';
import type { ColumnStore } from '../store/column-store';
import { indexablePhrases } from '../store/phrase-scanner';
import { maskForRun, maskLoneValues } from './known-secrets';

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

const NO_VERDICT: Verdict = {
  outcome: 'unknown',
  grounds: 'The job’s steps could not be read.',
  cutFiles: [],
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
  const job = await guarded('Reading job metadata', problems, UNKNOWN_JOB, () =>
    describeJob(store),
  );
  const found = await guarded('Collecting tests', problems, [], () => collectTests(store));
  const { tests, verdict } = await guarded(
    'Reading the job’s steps',
    problems,
    { tests: found, verdict: NO_VERDICT },
    () => concludeJob(store, job, found),
  );
  const cluster = openCluster(store);
  const faults = await findFaults(
    rules,
    { store, cluster, job, namesInQuestion: namesInFailures(tests) },
    problems,
    signal,
  );
  const footprints = new Footprints(tests, cluster);
  const passed = verdict.outcome === 'passed';
  const findings = await guarded('Joining faults to tests', problems, [], () =>
    assignBlame(faults, { tests, passed, cluster, store, footprints }),
  );
  const overviews = needsOverview(store, tests)
    ? await guarded('Describing the cluster', problems, [], () => findOverviews(cluster))
    : [];
  const explained = new Set(findings.flatMap(({ explains }) => explains));
  findings.push(
    ...(await reportUnexplained(
      tests.filter(({ id }) => !explained.has(id)),
      store,
      footprints,
    )),
  );
  const reported = tests.map(({ output, parsed, driftMs, ...test }) => test);
  const analysis = {
    job,
    verdict,
    overviews,
    tests: reported,
    findings: noteDamage(findings, store),
    problems,
  };
  const failures = tests.flatMap(({ failure }) => failure ?? []);
  return maskForRun(store, maskLoneValues(analysis, failures));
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
