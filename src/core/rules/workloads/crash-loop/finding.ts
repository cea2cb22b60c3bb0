import type { Evidence, FindingDraft, Json } from '../../../model/findings';
import { quote, term } from '../../../model/query-text';
import type { TestResult } from '../../../model/tests';
import { templateOf } from '../../../model/template';
import { shorten } from '../../../model/text';
import { formatClock, toIso } from '../../../model/time';
import { cite } from '../../unported';
import { type ApiHistory, outageAt } from '../outages/find';
import { workloadOf } from '../pod-names';
import { rangeOf, strongest } from '../records';
import { backOffSpans, chartOf, exitTable } from './chart';
import { hintsOf } from './hints';
import { earliestRestart } from './loop';
import type { Story } from './story';
import { clockOf, explainedExits, nextStepsOf, summaryOf, titleOf } from './wording';

export function draftOf(story: Story, tests: readonly TestResult[], api: ApiHistory): FindingDraft {
  const { loop, victims, culprit } = story;
  const { namespace, pod, container, exits } = loop;
  const range = rangeOf([
    ...exits.flatMap((exit) => [exit.time, earliestRestart(exit)]),
    loop.lastSeen,
  ]);
  const isSure = victims[0]?.confidence.level !== 'low';
  const failedTest = victims.some(({ test }) => test.status === 'failed' && !test.informing);
  const workload = workloadOf(loop);
  const lane = container && container !== workload ? `${pod} ${container}` : pod;
  return {
    severity: (failedTest && isSure) || loop.outcome === 'looping' ? 'error' : 'warning',
    title: titleOf(story),
    summary: summaryOf(story),
    // Tests make up namespaces.
    identity: [
      templateOf(workload),
      container ?? '',
      explainedExits(loop).at(-1)?.reason?.cause ?? '',
    ],
    facts: factsOf(story),
    evidence: evidenceOf(story),
    confidence: victims[0]?.confidence ?? {
      level:
        loop.event && exits.every(({ estimated, delayComputed }) => estimated && delayComputed)
          ? 'medium'
          : 'high',
      reason: 'The kubelet or the pod’s status records the loop.',
    },
    range,
    nextSteps: nextStepsOf(story),
    unknowns: unknownsOf(story, api),
    alternative:
      victims[0] && victims[0].confidence.level !== 'high'
        ? 'The test failed for a reason of its own, and the loop only ran beside it.'
        : undefined,
    // A mere suspicion must not hide that the failure is still unexplained.
    explains: isSure ? victims.map(({ test }) => test.id) : [],
    involves: [...(culprit ? [culprit] : []), ...victims.map(({ test }) => test)]
      .filter((test) => test === culprit || !isSure)
      .map(({ id }) => id),
    key: `crash-loop:${namespace}/${pod}/${container}`,
    causedByKeys: exits.flatMap(({ outage, leaseLoss }) =>
      [outage?.key ?? [], leaseLoss?.key ?? []].flat(),
    ),
    hints: hintsOf(story),
    sections: exits.length > 0 ? [exitTable(loop, tests)] : [],
    chart:
      range && backOffSpans(loop).length > 0
        ? chartOf(story, range, tests, api.outages)
        : undefined,
    spans: backOffSpans(loop).map((span) => ({ ...span, group: 'back-offs', lane })),
    queries: [
      { label: 'The pod’s own logs and Events', query: term('pod', pod) },
      { label: 'Every line that names the pod', query: quote(pod) },
    ],
  };
}

function factsOf({
  loop,
  victims,
  culprit,
  wait,
  shortfallSec,
  suggestedSec,
}: Story): Record<string, Json> {
  const { exits } = loop;
  const explained = explainedExits(loop);
  const backOffs = exits.filter(({ delaySec }) => delaySec);
  const last = exits.at(-1);
  const victim = victims[0]?.test;
  const estimates = {
    backoffSec: backOffs.at(-1)?.delayComputed,
    waitSec: wait?.estimated,
    testTimes: victim?.timesEstimated || culprit?.timesEstimated,
    firstExit: exits[0]?.time && exits[0].estimated,
    lastExit: last?.time && last.estimated,
  };
  return {
    namespace: loop.namespace,
    pod: loop.pod,
    container: loop.container,
    node: loop.node,
    restarts: loop.restarts,
    backoffSec: backOffs.at(-1)?.delaySec ?? null,
    printedBackoffsSec: backOffs
      .filter(({ delayComputed }) => !delayComputed)
      .map(({ delaySec }) => delaySec),
    cause: explained.at(-1)?.reason?.cause ?? null,
    firstCause: explained[0]?.reason?.cause ?? null,
    exitCode: exits.findLast(({ termination }) => termination)?.termination?.code ?? null,
    firstExit: toIso(exits[0]?.time),
    lastExit: toIso(last?.time),
    earliestRestart: toIso(last && earliestRestart(last)),
    outcome: loop.outcome,
    failingTest: victim?.name ?? null,
    culpritTest: culprit?.name ?? null,
    waitSec: wait?.seconds ?? null,
    shortfallSec,
    suggestedWaitSec: suggestedSec,
    estimated: Object.entries(estimates).flatMap(([name, isEstimate]) => (isEstimate ? name : [])),
  };
}

function evidenceOf({ loop, victims, series, culprit }: Story): Evidence[] {
  const explained = explainedExits(loop);
  const [first, last] = [explained[0], explained.at(-1)];
  // The container's own words are better evidence than the server's note of them.
  const clearest = explained.find(
    ({ reason }) => reason?.cause === first?.reason?.cause && !reason?.indirect,
  );
  const { test, holdingExit, evidence: waiting } = victims[0] ?? {};
  const citeTest = (each: TestResult, label: string, excerpt?: string): Evidence => {
    const { file, line, end } = each;
    return { file, line, time: end, label: `${shorten(each.name, 80)} ${label}`, excerpt };
  };
  const failure = test?.failure?.split('\n').findLast((line) => /time|ready|wait/i.test(line));
  const stop = last?.outage?.downtime?.down;
  const lastWords = last?.reason?.evidence ?? [];
  return strongest([
    lastWords[0],
    (holdingExit ?? loop.exits.at(-1))?.evidence,
    test && citeTest(test, 'fails', shorten(failure ?? test.failure ?? '', 300)),
    clearest?.reason?.evidence[0],
    culprit && {
      ...citeTest(culprit, 'starts, and the loop begins while it runs'),
      time: culprit.start,
    },
    ...lastWords.slice(1),
    loop.status?.evidence,
    waiting,
    stop && cite(stop, 'The API server stops just before the last exit'),
    first?.reason?.evidence[0],
    series[0]?.evidence,
    loop.status ? undefined : loop.event?.evidence,
  ]);
}

function unknownsOf({ loop, victims, culprit, series }: Story, api: ApiHistory): string[] {
  const first = loop.exits[0];
  const explained = explainedExits(loop);
  const last = explained.at(-1)?.reason;
  const unknowns: string[] = [];
  if (!last || (last.cause === 'exited' && last.evidence.length === 0)) {
    unknowns.push('Why it exits. The container’s previous log would show it.');
  } else if (first && !first.reason) {
    const outage = first.time === null ? undefined : outageAt(api, first.time, 'api-unreachable');
    const hint = outage?.server
      ? ` Only its time, next to the API server’s stop at ${formatClock(outage.from)}, is evidence.`
      : '';
    const when = first.time === null ? '' : `, at ${clockOf(first)}`;
    unknowns.push(`The cause of the first exit on record${when}: its log is gone.${hint}`);
  }
  if (
    victims.length > 0 &&
    !culprit &&
    series[0]?.delaySec !== 0 &&
    victims[0]?.test.kind === 'test'
  ) {
    unknowns.push('During which test the loop began. The node’s kubelet log would show it.');
  }
  if (loop.outcome === 'unknown') {
    unknowns.push('Whether it recovered or was deleted. A later list of pods would show it.');
  }
  return unknowns;
}
