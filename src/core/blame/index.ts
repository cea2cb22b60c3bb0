import type { Cluster } from '../cluster';
import { cite } from '../model/cite';
import type { Fault, TestFact } from '../model/faults';
import { groupBy } from '../model/collections';
import type { Evidence, Finding, Json, Severity } from '../model/findings';
import { monitorNamed, type Monitor } from '../model/monitors';
import type { Store } from '../store/store';
import type { Footprints } from '../tests/footprint';
import type { RunTest } from '../tests/run-test';
import { joinFaults } from './chains';
import { chartAgainstTests } from './chart';
import { findCulprit } from './culprits';
import { completeFinding } from './finding';
import { CONFIDENCES } from './link';
import { findLinks } from './links';
import { sourceHints } from './marks';
import { judgeSeverity } from './severity';
import { chainFrom, describeSuspects, isVague, type RuleFault, type Suspect } from './suspect';
import { quoteTest, toCause, type Charge } from './charge';
import { measureWait } from './waits';

export type { RuleFault };

export interface BlameContext {
  tests: readonly RunTest[];
  passed: boolean;
  cluster: Cluster;
  store: Store;
  footprints: Footprints;
}

/** Turns faults into findings, and fills in each failed test's `causes`. */
export async function assignBlame(
  faults: readonly RuleFault[],
  { tests, passed, cluster, store, footprints }: BlameContext,
): Promise<Finding[]> {
  const suspects = await describeSuspects(faults, cluster, footprints);
  await joinFaults(suspects, cluster);

  const failed = tests.filter(
    ({ status, followsFrom }) => (status === 'failed' || status === 'flaky') && !followsFrom,
  );
  const charges: Charge[] = [];
  for (const [test, links] of await findLinks(failed, suspects, cluster, footprints)) {
    for (const link of links) {
      const isCause = link.confidence !== 'low';
      const culprit = isCause ? await findCulprit(test, link.suspect, cluster, footprints) : null;
      charges.push({ test, link, culprit });
    }
  }

  const blaming = charges.filter(({ link }) => link.confidence !== 'low');
  const fatal = blaming.filter(({ test }) => test.status === 'failed' && !test.informing);
  const behind = (some: Charge[]): Set<Suspect> =>
    new Set([...new Set(some.map(({ link }) => link.suspect))].flatMap(chainFrom));
  const [blamed, leadingToFailure] = [behind(blaming), behind(fatal)];
  const failingJob = new Set(fatal.map(({ link }) => link.suspect));
  const hasFailedTests = failed.some(({ kind, status }) => kind === 'test' && status === 'failed');
  const bySuspect = groupBy(charges, ({ link }) => link.suspect);

  const standsAlone = (suspect: Suspect): boolean =>
    !suspect.fault.commonplace && !(isVague(suspect) && suspect.causes.length > 0);
  const spokenFor = suspects.filter((suspect) => isVague(suspect) && !suspect.fault.commonplace);
  const monitors = new Set(
    tests.filter(({ status }) => status !== 'skipped').map(({ name }) => monitorNamed(name)),
  );
  const shown = new Set([
    ...suspects
      .filter((suspect) => standsAlone(suspect) || bySuspect.has(suspect))
      .flatMap(chainFrom),
    ...spokenFor.flatMap((suspect) => chainFrom(suspect).slice(1)),
  ]);
  const findings = suspects
    .filter((suspect) => shown.has(suspect))
    .map((suspect) => {
      const standing = {
        failsJob: failingJob.has(suspect),
        isBlamed: blamed.has(suspect),
        leadsToFailure: leadingToFailure.has(suspect),
      };
      const severity = judgeSeverity(suspect, standing, {
        passed,
        hasFailedTests,
        end: store.range?.to ?? null,
      });
      return toFinding(suspect, severity, bySuspect.get(suspect) ?? [], monitors);
    });
  for (const charge of charges) {
    if (charge.link.suspect.fault.explains !== 'nothing') charge.test.causes.push(toCause(charge));
  }
  return findings;
}

function toFinding(
  { id, rule, fault, causes }: Suspect,
  severity: Severity,
  all: Charge[],
  monitors: ReadonlySet<Monitor | undefined>,
): Finding {
  const order = ({ link, test }: Charge): number =>
    CONFIDENCES.indexOf(link.confidence) + (test.kind === 'step' ? CONFIDENCES.length : 0);
  const charges = all
    .filter(({ link }) => link.confidence !== 'low')
    .sort((a, b) => order(a) - order(b));
  const [best] = charges;
  const certainty = fault.certainty ?? { level: 'high', reason: 'The cited lines show it.' };
  const isDoubtful =
    best && CONFIDENCES.indexOf(certainty.level) > CONFIDENCES.indexOf(best.link.confidence);
  return completeFinding(
    {
      ...fault,
      severity,
      evidence: [...fault.evidence, ...citeTriggers(fault)],
      facts: { ...fault.facts, ...testFacts(fault, best) },
      confidence:
        best && !isDoubtful
          ? { level: best.link.confidence, reason: toCause(best).grounds }
          : certainty,
      nextSteps: [...cureAtCulprit(best), ...fault.nextSteps],
      explains: charges.map(({ test }) => test.id),
      involves: [...new Set(charges.flatMap(({ culprit }) => culprit?.test.id ?? []))],
      chart: best ? chartAgainstTests(best) : fault.chart,
      causedBy: causes.map((cause) => cause.id),
      hints: sourceHints(fault, charges, monitors),
    },
    rule,
    id,
  );
}

/** A test that only happened to be running when something broke has nothing to undo. */
function cureAtCulprit(charge: Charge | undefined): string[] {
  const culprit = charge?.culprit;
  return culprit?.changedObject
    ? [`Have ${quoteTest(culprit.test)} undo its change before it ends: it ${culprit.did}.`]
    : [];
}

function citeTriggers({ triggers = [] }: Fault): Evidence[] {
  return triggers.flatMap(({ request, did, time }) =>
    request ? cite({ ...request, time }, `${request.user} ${did}`) : [],
  );
}

function testFacts(fault: Fault, charge: Charge | undefined): Record<string, Json> {
  const wait = charge && measureWait(charge.test, fault);
  const facts: Record<TestFact, Json | undefined> = {
    failingTest: charge?.test.name,
    culpritTest: charge?.culprit?.test.name,
    waitSec: wait?.waitSec,
    shortfallSec: wait?.shortfallSec,
    suggestedWaitSec: wait?.suggestedSec,
  };
  return Object.fromEntries((fault.testFacts ?? []).map((name) => [name, facts[name] ?? null]));
}
