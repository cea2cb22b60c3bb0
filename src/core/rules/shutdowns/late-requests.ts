import { groupBy } from '../../model/collections';
import type { FindingDraft } from '../../model/findings';
import type { TestResult } from '../../model/tests';
import { toIso } from '../../model/time';
import type { Rule } from '../unported';
import { confidenceOf, countWatchFailures, nextStepsOf, queriesOf, unknownsOf } from './advice';
import { chartOf, timelineSpanOf } from './chart';
import { DELAY_FLAG } from './delay';
import { evidenceOf } from './evidence';
import { TRAFFIC_PHRASES } from './late';
import { MARK_PHRASES } from './marks';
import { countOutcomes } from './request';
import { groupByClient, MAX_ROWS, sectionsOf } from './sections';
import { KUBE_APISERVER } from './servers';
import { rangeOf } from './shutdowns';
import { findStories, isRoutine, type Story } from './story';
import { WATCH_PHRASES } from './surroundings';
import { linkTo, redTestsAfter, severityFor, testsTitled, TITLES } from './tests';
import { clientOf, lensOf, summaryOf, titleOf } from './wording';

export const lateRequestsRule: Rule = {
  name: 'late-requests',
  description: 'Finds each API server shutdown and what became of the requests that came late.',
  phrases: [...MARK_PHRASES, ...WATCH_PHRASES, ...TRAFFIC_PHRASES, DELAY_FLAG],
  async run(context) {
    const stories = (await context.shared(findStories)).filter((story) => !isRoutine(story));
    return stories.map((story) => describe(story, stories, context.tests));
  },
};

function describe(story: Story, all: readonly Story[], tests: readonly TestResult[]): FindingDraft {
  const { shutdown, test, impact, requests } = story;
  const judged = judgedBy(story, tests);
  // A failure is the doing of the events that fail by the rule. If none does, it ran an older rule.
  const explained = judged.filter(
    (result) =>
      test.verdict === 'fail' ||
      result.status === 'flaky' ||
      !all.some(
        (other) => other.test.verdict === 'fail' && judgedBy(other, tests).includes(result),
      ),
  );
  const marksTest = shutdown.instance.server === KUBE_APISERVER && requests.length > 0;
  return {
    severity: severityFor(
      explained,
      shutdown.lateEvent || impact === 'harmed' ? 'warning' : 'info',
    ),
    title: titleOf(story),
    summary: summaryOf(story),
    identity: [shutdown.instance.server, test.reason, impact],
    key: shutdown.key,
    facts: factsOf(story),
    evidence: evidenceOf(story),
    confidence: confidenceOf(story),
    range: rangeOf(shutdown),
    nextSteps: nextStepsOf(story),
    unknowns: unknownsOf(story),
    alternative: disagreementWithReport(story, explained, tests),
    ...(marksTest && linkTo(tests, TITLES.late, explained, (result) => lensOf(story, result))),
    involves: judged.filter((result) => !explained.includes(result)).map(({ id }) => id),
    sections: sectionsOf(story),
    chart: chartOf(story),
    spans: [timelineSpanOf(story)],
    queries: queriesOf(story),
  };
}

function disagreementWithReport(
  { test }: Story,
  explained: readonly TestResult[],
  tests: readonly TestResult[],
): string | undefined {
  if (test.verdict === 'flake' && explained.some(({ status }) => status === 'failed')) {
    return 'The report says that the test failed, so the job may have run its older form, which fails on any LateConnections event.';
  }
  const reported = testsTitled(tests, TITLES.late);
  if (
    test.verdict !== 'pass' &&
    reported.length > 0 &&
    reported.every(({ status }) => status === 'passed')
  ) {
    return 'The report says that the test passed, so it did not see this event: it ran earlier, or skipped events from before its suite began.';
  }
  return undefined;
}

function judgedBy({ shutdown, test }: Story, tests: readonly TestResult[]): TestResult[] {
  if (!shutdown.lateEvent || test.verdict === 'pass') return [];
  return redTestsAfter(tests, TITLES.late, shutdown.lateEvent.time);
}

function factsOf(story: Story): FindingDraft['facts'] {
  const { shutdown, test, requests } = story;
  const { instance, phases, delay } = shutdown;
  const refusals = groupBy(
    requests.flatMap((request) => request.refusal ?? []),
    (kind) => kind,
  );
  return {
    node: instance.node,
    testVerdict: test.verdict,
    testReason: test.reason,
    outcomes: story.outcomes,
    clientImpact: story.impact,
    server: instance.server,
    pod: instance.pod,
    startedAt: toIso(phases.started?.time),
    lateFrom: toIso(shutdown.lateFrom),
    listenerClosedAt: toIso(phases.closed?.time),
    finishedAt: toIso(phases.finished?.time),
    delaySec: delay.sec,
    delaySource: delay.source,
    lateEventAt: toIso(shutdown.lateEvent?.time),
    testLines: { tooManyRequests: test.tooMany.length, serverError: test.serverErrors.length },
    logsCoverSpan: story.auditCovers || story.httpCovers,
    kindsOf429: Object.fromEntries([...refusals].map(([kind, all]) => [kind, all.length])),
    clients: groupByClient(requests)
      .slice(0, MAX_ROWS)
      .map((group) => ({
        client: clientOf(group[0]),
        address: group[0].address || null,
        outcomes: countOutcomes(group),
      })),
    clientOutages: story.brokenConnections.length,
    watchFailuresBefore: countWatchFailures(story),
    otherShutdownsBefore: story.before.otherShutdowns.length,
  };
}
