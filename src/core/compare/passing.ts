import { groupBy } from '../model/collections';
import type { Digest } from '../model/digest';
import { UNEXPLAINED_RULE, type Finding, type Json } from '../model/findings';
import { term } from '../model/query-text';
import type { Triage } from '../model/run';
import type { TestResult, TestStatus } from '../model/tests';
import { plural } from '../model/text';
import { isFailure } from './groups';
import { novelClusters, type Novelty } from './novelty';

export interface ComparedRun {
  triage: Triage;
  digest: Digest;
}

export interface TestChange {
  test: TestResult;
  /** Null if the passing run has no such test. */
  before: TestStatus | null;
}

export interface LatencyMove {
  /** Such as `LIST pods (cluster)`. */
  call: string;
  perc99Sec: number;
  beforeSec: number;
  thresholdSec: number | null;
  /** Lists the audit records of the resource that were slower than the lower percentile. */
  query: string;
}

/** What a run has that a passing run lacks. Each list is most telling first. */
export interface Difference {
  tests: TestChange[];
  findings: Finding[];
  messages: Novelty[];
  events: Novelty[];
  latency: LatencyMove[];
  /** Why the comparison may mislead. */
  caveats: string[];
}

const STATUSES: TestStatus[] = ['failed', 'flaky', 'skipped', 'passed'];
const LATENCY_LABELS = ['verb', 'resource', 'subresource', 'scope'];
/** Percentiles of two healthy runs differ by less than both of these. */
const MOVED_FACTOR = 2;
const MOVED_SEC = 0.1;

export function compareWithPassing(run: ComparedRun, passing: ComparedRun): Difference {
  const tests = changedTests(run.triage.tests, passing.triage.tests);
  const failed = tests.map(({ test }) => test).filter(({ status }) => status === 'failed');
  const comparisonKey = ({ signature, severity }: Finding): string => `${signature} ${severity}`;
  // A warning that has become an error is new; an error that has become a warning is not.
  const seen = new Set(passing.triage.findings.map(comparisonKey));
  const isNew = (finding: Finding): boolean =>
    !seen.has(comparisonKey(finding)) &&
    !seen.has(comparisonKey({ ...finding, severity: 'error' }));
  return {
    tests,
    // That no rule knows a failure is why the user is here, and no news.
    findings: run.triage.findings.filter(
      (finding) => isFailure(finding) && finding.rule !== UNEXPLAINED_RULE && isNew(finding),
    ),
    messages: novelClusters(run.digest.messages, passing.digest.messages, failed),
    events: novelClusters(run.digest.events, passing.digest.events, failed),
    latency: movedRows(run.digest.latency, passing.digest.latency),
    caveats: listCaveats(run, passing),
  };
}

function changedTests(tests: readonly TestResult[], passing: readonly TestResult[]): TestChange[] {
  const earlier = groupBy(passing, ({ name }) => name);
  return tests
    .flatMap((test) => {
      const statuses = earlier.get(test.name)?.map(({ status }) => status) ?? [];
      const before = statuses[0] ?? null;
      const isNews = before !== null || test.status === 'failed' || test.status === 'flaky';
      return isNews && !statuses.includes(test.status) ? { test, before } : [];
    })
    .sort((a, b) => STATUSES.indexOf(a.test.status) - STATUSES.indexOf(b.test.status));
}

function movedRows(rows: Digest['latency'], passing: Digest['latency']): LatencyMove[] {
  const callName = (row: Record<string, Json>): string => {
    const [verb, resource, subresource, scope] = LATENCY_LABELS.map((label) => row[label]);
    const target = [resource, subresource].filter(Boolean).join('/');
    return [verb, target, scope && `(${String(scope)})`].filter(Boolean).join(' ');
  };
  const earlier = new Map(passing.map((row) => [callName(row), row.perc99Sec]));
  const distance = (move: LatencyMove): number => move.perc99Sec - move.beforeSec;
  return rows
    .flatMap((row) => {
      const call = callName(row);
      const [perc99Sec, beforeSec] = [row.perc99Sec, earlier.get(call)];
      if (typeof perc99Sec !== 'number' || typeof beforeSec !== 'number') return [];
      const thresholdSec = typeof row.thresholdSec === 'number' ? row.thresholdSec : null;
      const [low, high] = [Math.min(perc99Sec, beforeSec), Math.max(perc99Sec, beforeSec)];
      const crossed = thresholdSec !== null && low <= thresholdSec && thresholdSec < high;
      const moved = high >= low * MOVED_FACTOR && high - low >= MOVED_SEC;
      const query = `source:audit -verb:watch ${term('resource', String(row.resource ?? ''))} duration:>${low.toFixed(3)}s`;
      return crossed || moved ? { call, perc99Sec, beforeSec, thresholdSec, query } : [];
    })
    .sort((a, b) => distance(b) - distance(a));
}

function listCaveats(run: ComparedRun, passing: ComparedRun): string[] {
  const { tests, job, records } = passing.triage;
  const failed = tests.filter((test) => test.status === 'failed' && !test.informing).length;
  const lacks = (source: 'log' | 'journal' | 'event'): boolean =>
    run.triage.records[source] > 0 && records[source] === 0;
  return [
    failed > 0 && `The passing run has ${plural(failed, 'failed test')} of its own.`,
    job.name &&
      run.triage.job.name &&
      job.name !== run.triage.job.name &&
      'The runs are of different jobs.',
    ...(['log', 'journal', 'event'] as const).map(
      (source) => lacks(source) && `The passing run holds no ${source}s, so all in them looks new.`,
    ),
    (run.digest.thinned || passing.digest.thinned) &&
      'The noisiest logs were thinned: counts are low, and a rare message may be missed or look new.',
  ].flatMap((caveat) => caveat || []);
}
