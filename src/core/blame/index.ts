import type { Cluster } from '../cluster';
import { groupBy } from '../model/collections';
import type { Finding } from '../model/findings';
import { monitorNamed } from '../model/monitors';
import type { TestResult } from '../model/tests';
import type { ColumnStore } from '../store/column-store';
import type { FailedTest } from '../tests/failure/failed-test';
import type { Footprints } from '../tests/footprint';
import type { RunTest } from '../tests/run-test';
import { joinFaults } from './chains';
import { findCulprit } from './culprits';
import { noteDamage } from './damage';
import { describeFault } from './fault-finding';
import { findLinks } from './find-links';
import { rank } from './rank';
import { judgeSeverities } from './severity';
import { toCause, type TestLink } from './test-link';
import { chainFrom, traceFaults, isVague, type RuleFault, type TracedFault } from './traced-fault';
import { reportUnexplained } from './unexplained';

export { addKnownFailures } from './known-failures';
export type { RuleFault };
export { subjectsToExamine } from './to-examine';

export interface BlameContext {
  tests: readonly RunTest[];
  failures: readonly FailedTest[];
  footprints: Footprints;
  passed: boolean;
  cluster: Cluster;
  store: ColumnStore;
}

/** Turns faults into findings, in their order, and gives each failed test its causes. */
export async function blame(
  faults: readonly RuleFault[],
  { tests, failures, footprints, passed, cluster, store }: BlameContext,
): Promise<{ findings: Finding[]; tests: TestResult[] }> {
  const tracedFaults = await traceFaults(faults, cluster, footprints);
  await joinFaults(tracedFaults, cluster);

  const links: TestLink[] = [];
  for (const [{ test, waited }, own] of await findLinks(
    failures,
    tracedFaults,
    cluster,
    footprints,
  )) {
    for (const link of own) {
      const isCause = link.confidence !== 'low';
      const culprit = isCause ? await findCulprit(test, link.traced, cluster, footprints) : null;
      links.push({ ...link, test, waited, culprit });
    }
  }

  const byFault = groupBy(links, ({ traced }) => traced);
  const severity = judgeSeverities(links, { passed, failures, end: store.range?.to ?? null });
  const ran = tests.filter(({ status }) => status !== 'skipped');
  const monitors = new Set(ran.map(({ name }) => monitorNamed(name)));
  const findings = worthShowing(tracedFaults, byFault).map((traced) =>
    describeFault(traced, severity(traced), byFault.get(traced) ?? [], monitors),
  );
  const explained = new Set(findings.flatMap(({ explains }) => explains));
  const open = failures.filter(({ test }) => test.status === 'failed' && !explained.has(test.id));
  findings.push(...(await reportUnexplained(open, tests, store, footprints)));

  const causes = groupBy(
    links.filter(({ traced }) => traced.fault.explains !== 'nothing'),
    ({ test }) => test.id,
  );
  return rank(
    noteDamage(findings, store),
    tests.map(({ output, parsed, driftMs, ...test }) => ({
      ...test,
      causes: causes.get(test.id)?.map(toCause) ?? [],
    })),
  );
}

/** Each fault that is linked to a test or is news by itself, and all that led to those. */
function worthShowing(
  all: readonly TracedFault[],
  linked: ReadonlyMap<TracedFault, unknown>,
): TracedFault[] {
  const shown = new Set(
    all.flatMap((traced) => {
      if (linked.has(traced)) return chainFrom(traced);
      if (traced.fault.commonplace) return [];
      return chainFrom(traced).slice(isVague(traced) && traced.causes.length > 0 ? 1 : 0);
    }),
  );
  return all.filter((traced) => shown.has(traced));
}
