import { cite } from '../model/cite';
import type { Fault, TestFact } from '../model/faults';
import type { Evidence, Finding, Json, Severity } from '../model/findings';
import type { Monitor } from '../model/monitors';
import { chartAgainstTests } from './chart';
import { completeFinding } from './finding';
import { CONFIDENCES } from './link';
import { sourceHints } from './marks';
import { quoteTest, toCause, type TestLink } from './test-link';
import type { TracedFault } from './traced-fault';
import { measureWait } from './waits';

/** A fault as a finding, with what its links to tests add. `monitors` are those that ran. */
export function describeFault(
  { id, rule, fault, causes }: TracedFault,
  severity: Severity,
  all: TestLink[],
  monitors: ReadonlySet<Monitor | undefined>,
): Finding {
  const order = ({ confidence, test }: TestLink): number =>
    CONFIDENCES.indexOf(confidence) + (test.kind === 'step' ? CONFIDENCES.length : 0);
  const links = all
    .filter(({ confidence }) => confidence !== 'low')
    .sort((a, b) => order(a) - order(b));
  const [best] = links;
  const certainty = fault.certainty ?? { level: 'high', reason: 'The cited lines show it.' };
  const isDoubtful =
    best && CONFIDENCES.indexOf(certainty.level) > CONFIDENCES.indexOf(best.confidence);
  return completeFinding(
    {
      ...fault,
      severity,
      evidence: [...fault.evidence, ...citeTriggers(fault)],
      facts: { ...fault.facts, ...testFacts(fault, best) },
      confidence:
        best && !isDoubtful ? { level: best.confidence, reason: toCause(best).grounds } : certainty,
      nextSteps: [...cureAtCulprit(best), ...fault.nextSteps],
      explains: links.map(({ test }) => test.id),
      involves: [...new Set(links.flatMap(({ culprit }) => culprit?.test.id ?? []))],
      chart: best ? chartAgainstTests(best) : fault.chart,
      causedBy: causes.map((cause) => cause.id),
      hints: sourceHints(fault, links, monitors),
    },
    rule,
    id,
  );
}

/** A test that only happened to be running when something broke has nothing to undo. */
function cureAtCulprit(link: TestLink | undefined): string[] {
  const culprit = link?.culprit;
  return culprit?.changedObject
    ? [`Have ${quoteTest(culprit.test)} undo its change before it ends: it ${culprit.did}.`]
    : [];
}

function citeTriggers({ triggers = [] }: Fault): Evidence[] {
  return triggers.flatMap(({ request, did, time }) =>
    request ? cite({ ...request, time }, `${request.user} ${did}`) : [],
  );
}

function testFacts(fault: Fault, link: TestLink | undefined): Record<string, Json> {
  const wait = link && measureWait(link.test, fault);
  const facts: Record<TestFact, Json | undefined> = {
    failingTest: link?.test.name,
    culpritTest: link?.culprit?.test.name,
    waitSec: wait?.waitSec,
    shortfallSec: wait?.shortfallSec,
    suggestedWaitSec: wait?.suggestedSec,
  };
  return Object.fromEntries((fault.testFacts ?? []).map((name) => [name, facts[name] ?? null]));
}
