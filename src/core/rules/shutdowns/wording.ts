import type { Tone } from '../../model/charts';
import type { TestResult } from '../../model/tests';
import { formatCount, formatSeconds, joinWords, plural, shorten } from '../../model/text';
import { formatClock } from '../../model/time';
import {
  fromAuditLines,
  isOwnClient,
  isProbe,
  type Outcome,
  type Outcomes,
  type Request,
} from './request';
import { nameOf, shortHost } from './servers';
import type { Story } from './story';

export const OUTCOME_WORDS: Record<Outcome, { words: string; tone: Tone }> = {
  served: { words: 'served', tone: 'good' },
  throttled: { words: 'throttled', tone: 'warning' },
  serverError: { words: 'answered with 5xx', tone: 'bad' },
  rejected: { words: 'told to retry', tone: 'neutral' },
  unknown: { words: 'with no answer on record', tone: 'unknown' },
};
const WORST_FIRST = ['serverError', 'served', 'throttled', 'rejected', 'unknown'] as const;
const IMPACT_WORDS = {
  none: 'no client was harmed',
  harmed: 'clients were harmed',
  unknown: 'harm to clients is unknown',
};

/** `13 late requests served, 23 told to retry`. */
export function describeOutcomes(outcomes: Outcomes, noun = 'late request'): string {
  const parts = WORST_FIRST.filter((outcome) => outcomes[outcome] > 0).map((outcome, index) => {
    const count = index === 0 ? plural(outcomes[outcome], noun) : formatCount(outcomes[outcome]);
    return `${count} ${OUTCOME_WORDS[outcome].words}`;
  });
  return parts.join(', ') || `no ${noun} on record`;
}

export function clientOf({ agent, user }: Request): string {
  return shorten(agent.split(/[/ ]/, 1)[0] || user || 'unnamed client', 60);
}

export function describeRequest({ verb, path }: Request): string {
  return shorten(`${verb} ${path}`, 100) || 'a request';
}

export function sentence(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

export function titleOf(story: Story): string {
  const { shutdown, impact, requests, outcomes } = story;
  const name = nameOf(shutdown.instance);
  if (shutdown.lateEvent || impact === 'harmed') {
    return `Late requests to ${name}: ${IMPACT_WORDS[impact]}`;
  }
  if (requests.length > 0) return `${name} shut down: ${describeOutcomes(outcomes)}`;
  const at = `at ${formatClock(shutdown.start)}`;
  if (!shutdown.phases.closed && !shutdown.phases.finished)
    return `${name} began to shut down ${at}`;
  return `${name} shut down ${at}${impact === 'none' ? ' with no late requests' : ''}`;
}

/** The line above the test in the editor. */
export function lensOf(story: Story, test: TestResult | null): string {
  const { impact, shutdown } = story;
  const expected = { pass: 'Would pass', flake: 'Would flake', fail: 'Would fail' };
  const reported = test?.status === 'flaky' ? 'Flaked' : 'Failed';
  const result = test ? reported : expected[story.test.verdict];
  const surprising = (impact === 'none') !== (result === expected.pass);
  const { node } = shutdown.instance;
  const where = node ? ` (${shortHost(node)})` : '';
  return `${result}, ${surprising ? 'but' : 'and'} ${IMPACT_WORDS[impact]}: ${whatHappened(story)}${where}`;
}

/** One sentence; where the test and the logs disagree, it says why. */
export function summaryOf(story: Story): string {
  const { test, outcomes, impact, shutdown } = story;
  const happened = whatHappened(story);
  switch (test.reason) {
    case 'no-node':
      return 'The test fails because the LateConnections event names no node, so it read no audit log; that says nothing of harm to clients.';
    case 'no-audit-log':
      return `The test's rule fails for want of an audit log from ${test.node}, not on any sign of harm; the run shows ${happened}.`;
    case 'no-rejection':
      if (impact === 'harmed') {
        return `The test fails only because it finds no 429 in the audit log, and misses the real harm: ${happened}.`;
      }
      if (impact === 'unknown' && outcomes.rejected === 0) {
        return `The test finds no 429 in the audit log and assumes reset connections, but a missing line proves nothing: the run shows ${happened}.`;
      }
      return outcomes.rejected > 0
        ? `The test finds no 429 in the audit log and assumes reset connections, but a shutdown's 429s are never audited: the logs show ${happened}.`
        : `The test finds no 429 in the audit log and assumes reset connections, but a server answers as usual until its delay ends: the logs show ${happened}.`;
    case 'server-error':
      return outcomes.serverError > 0
        ? `The test fails on a 5xx, and the logs agree: ${happened}.`
        : `The test fails on any 5xx in its window, but ${innocentError(story)}: the logs show ${happened}.`;
    case 'rejected-gracefully': {
      const kinds = new Set(fromAuditLines(test.tooMany).flatMap((line) => line.refusal ?? []));
      if (impact === 'harmed') {
        return `The test only flakes, on 429s from ${joinWords([...kinds])}, and misses the real harm: ${happened}.`;
      }
      return `The test flakes because it takes audited 429s for the shutdown's, which are never audited; these came from ${joinWords([...kinds])}, and the logs show ${happened}.`;
    }
    case 'no-event':
      if (impact === 'harmed') {
        return `The test passes because it sees no LateConnections event, but the run shows ${happened}.`;
      }
      if (story.requests.length > 0) {
        const { sec } = shutdown.delay;
        const when =
          sec > 0
            ? `in the last fifth of the ${formatSeconds(sec)} delay or after it`
            : 'after the shutdown began';
        return `Requests still arrived ${when}: ${happened}${mayBeRefused(story)}.`;
      }
      return impact === 'none'
        ? 'The logs cover the end of this shutdown and show no late request.'
        : 'No log in the run covers the end of this shutdown, so whether requests came late is unknown.';
  }
}

function whatHappened({ outcomes, brokenConnections }: Story): string {
  const told = describeOutcomes(outcomes);
  if (brokenConnections.length === 0) return told;
  return `${plural(brokenConnections.length, 'outage')} with refused or reset connections, ${told}`;
}

function mayBeRefused({ busyAtClose, closedOnClients }: Story): string {
  if (!busyAtClose) return '';
  const how = closedOnClients ? ', with no retry phase' : '';
  return `; they came until the listener closed${how}, so later ones may have been refused`;
}

function innocentError({ test, shutdown }: Story): string {
  const errors = fromAuditLines(test.serverErrors);
  const kinds = errors.map((request) => {
    if (isProbe(request.path)) return 'a health probe';
    if (isOwnClient(request)) return "the server's own client";
    return request.received < shutdown.start
      ? 'a request from before the shutdown'
      : 'a request that was not late';
  });
  return `${errors.length === 1 ? 'this one' : 'these'} went to ${joinWords([...new Set(kinds)])}`;
}
