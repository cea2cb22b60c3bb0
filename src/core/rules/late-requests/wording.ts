import { fromAuditLines, isOwnClient, isProbe, KUBE_APISERVER } from '../../cluster/api-servers';
import { shortHost } from '../../model/node-names';
import type { Fault } from '../../model/faults';
import { formatCount, formatSeconds, joinWords, plural } from '../../model/text';
import { formatClock } from '../../model/time';
import {
  clientName,
  DELAY_WORDS,
  describeOutcomes,
  describeServer,
  groupByClient,
} from '../shared/api-servers';
import { applicable } from '../shared/page';
import type { JudgedShutdown } from './verdict';

const UNHARMED = 'no client was harmed';
const STATED_DELAYS = ['event', 'measured', 'flag'];

export function writeTitle(judged: JudgedShutdown): string {
  const { shutdown, impact, requests, outcomes, refusals } = judged;
  const { server, start, phases, lateEvent } = shutdown;
  const name = describeServer(server);
  if (lateEvent || impact === 'harmed') return `Late requests to ${name}: ${describeHarm(judged)}`;
  const refused = refusals.length > 0 ? `, then ${formatCount(refusals.length)} refused` : '';
  if (requests.length > 0) return `${name} shut down: ${describeOutcomes(outcomes)}${refused}`;
  if (!phases.closed && !phases.finished)
    return `${name} began to shut down at ${formatClock(start)}`;
  return `${name} shut down at ${formatClock(start)}${impact === 'none' ? ' with no late requests' : ''}`;
}

/** The line above the monitor's source in the editor. */
export function writeMark(judged: JudgedShutdown, outcome: string): string {
  const { shutdown, verdict } = judged;
  const surprising = (describeHarm(judged) === UNHARMED) !== (verdict.result === 'pass');
  const where = shutdown.server.node ? ` (${shortHost(shutdown.server.node)})` : '';
  return `${outcome}, ${surprising ? 'but' : 'and'} ${describeHarm(judged)}: ${whatHappened(judged)}${where}`;
}

/** A client that kept sending until the listener closed was then refused, whatever it was told before. */
function describeHarm({ impact, stranded, refusals }: JudgedShutdown): string {
  if (impact === 'harmed') return 'clients were harmed';
  if (refusals.length > 0) return 'clients were refused once it had closed';
  if (impact === 'unknown') return 'harm to clients is unknown';
  return stranded ? 'clients may have been refused once it had closed' : UNHARMED;
}

function whatHappened({ outcomes, outages }: JudgedShutdown): string {
  const told = describeOutcomes(outcomes);
  return outages.length === 0
    ? told
    : `${plural(outages.length, 'outage')} with refused or reset connections, ${told}`;
}

export function writeSummary(judged: JudgedShutdown): string {
  const { stranded, closedOnClients, refusals } = judged;
  const lead = compareWithMonitor(judged);
  if (!stranded && refusals.length === 0) return `${lead}.`;
  const how = closedOnClients ? ', with no retry phase' : '';
  const then =
    refusals.length > 0
      ? `and clients then logged ${plural(refusals.length, 'refused connection')}`
      : 'so later ones may have been refused';
  return `${lead}. They came until the listener closed${how}, ${then}.`;
}

/** Where the monitor and the logs disagree, it says why. */
function compareWithMonitor(judged: JudgedShutdown): string {
  const { verdict, isReported, outcomes, impact, shutdown, requests } = judged;
  const happened = whatHappened(judged);
  const test = (verb: string): string =>
    isReported ? `The test ${verb}s` : `The test's newer form would ${verb}`;
  switch (verdict.reason) {
    case 'any-event':
      return `The job ran the test's older form, which objects to any LateConnections event and reads no audit log: the run shows ${happened}`;
    case 'reported':
      return verdict.result === 'pass'
        ? `The test passed, so it did not see this LateConnections event: the run shows ${happened}`
        : `The test objected to this LateConnections event, on grounds that the audit logs in the run do not show: they show ${happened}`;
    case 'no-node':
      return `${test('fail')} because the LateConnections event names no node, so it reads no audit log; that says nothing of harm to clients`;
    case 'no-audit-log':
      return `The server sent a LateConnections event, and the run has no audit log from ${verdict.node} to check it by: it shows ${happened}`;
    case 'no-rejection': {
      if (impact === 'harmed')
        return `${test('fail')} only for want of a 429 in the audit log, and not for the real harm: ${happened}`;
      const flaw =
        outcomes.rejected > 0
          ? "a shutdown's 429s are never audited"
          : impact === 'unknown'
            ? 'a missing line proves nothing'
            : 'a server answers as usual until its delay ends';
      return `${test('find')} no 429 in the audit log, which it takes for reset connections, but ${flaw}: the logs show ${happened}`;
    }
    case 'server-error':
      return outcomes.serverError > 0
        ? `${test('fail')} on a 5xx, and the logs agree: ${happened}`
        : `${test('fail')} on any 5xx in its window, but ${innocentErrors(judged)}: the logs show ${happened}`;
    case 'rejected-gracefully': {
      const kinds = joinWords([
        ...new Set(fromAuditLines(verdict.tooMany).flatMap((line) => line.refusal ?? [])),
      ]);
      return impact === 'harmed'
        ? `${test('flake')} on 429s from ${kinds}, and misses the real harm: ${happened}`
        : `${test('flake')} because it takes audited 429s for the shutdown's, which are never audited; these came from ${kinds}, and the logs show ${happened}`;
    }
    case 'no-event': {
      const { sec } = shutdown.delay;
      const when =
        sec > 0
          ? `in the last fifth of the ${formatSeconds(sec)} delay or after it`
          : 'after the shutdown began';
      if (requests.length > 0 || impact === 'harmed')
        return `Requests still arrived ${when}: ${happened}`;
      return impact === 'none'
        ? 'The logs cover the end of this shutdown and show no late request'
        : 'No log in the run covers the end of this shutdown, so whether requests came late is unknown';
    }
  }
}

function innocentErrors({ verdict, shutdown }: JudgedShutdown): string {
  const kinds = fromAuditLines(verdict.serverErrors).map((request) => {
    if (isProbe(request)) return 'a health probe';
    if (isOwnClient(request)) return "the server's own client";
    return request.received < shutdown.start
      ? 'a request from before the shutdown'
      : 'a request that was not late';
  });
  return `${kinds.length === 1 ? 'this one' : 'these'} went to ${joinWords([...new Set(kinds)])}`;
}

export function listNextSteps(judged: JudgedShutdown): string[] {
  const { verdict, requests, outcomes, outages, closedOnClients, watchFailures } = judged;
  const [busiest] = groupByClient(requests);
  const [stale] = watchFailures;
  return applicable([
    describeHarm(judged) === UNHARMED &&
      verdict.result === 'fail' &&
      verdict.window &&
      "Treat the failure as the test's, and have it count late requests in termination.log: the audit log cannot show a shutdown's 429s.",
    outcomes.serverError > 0 && 'Open the late 5xx lines: their status says what failed.',
    closedOnClients &&
      'Set --shutdown-send-retry-after on the server, so that it tells late clients to retry while it drains.',
    outages.length > 0 &&
      "Check that the load balancer's health checks drop a server within its shutdown delay.",
    busiest?.[0].address &&
      `Find out how ${clientName(busiest[0])} at ${busiest[0].address} reaches the API: it sent ${busiest.length} of the ${plural(requests.length, 'late request')}, so that path did not follow /readyz.`,
    stale &&
      busiest &&
      `See whether ${stale.client} routes API traffic: after ${plural(stale.count, 'watch failure')} its list of endpoints may have been stale.`,
  ]);
}

export function listUnknowns(judged: JudgedShutdown): string[] {
  const { shutdown, covered, hasHttpLog, outcomes, requests, outages, refusals } = judged;
  const { server, phases, marks, delay } = shutdown;
  const logs = `audit_logs/${server.program}/${server.node ?? '<node>'}`;
  return applicable([
    !covered &&
      `What late requests got: no log covers that span. ${logs}-audit*.log, rotated files included, would settle it.`,
    covered &&
      outcomes.unknown > 0 &&
      `What ${plural(outcomes.unknown, 'late request')} got: the logs cover the span but hold no answer. The audit policy may drop such requests, as it does discovery; the server's HTTP log would settle it.`,
    !hasHttpLog &&
      server.program === KUBE_APISERVER &&
      `How many requests were told to retry: those are never audited. ${logs}-termination.log, or the server's log at -v=3, would settle it.`,
    requests.length > 0 &&
      outages.length + refusals.length === 0 &&
      "Whether connections were refused once the listener closed: no server records that. The clients' logs, or the disruption intervals in e2e-events_*.json, would show it.",
    marks.length > 0 &&
      !phases.closed &&
      !phases.finished &&
      "When the shutdown ended: its last marks are missing. The server's own log would settle it.",
    !STATED_DELAYS.includes(delay.source) &&
      `The shutdown delay: ${formatSeconds(delay.sec)} is ${DELAY_WORDS[delay.source]}. The server's AfterShutdownDelayDuration event or log line would settle it.`,
  ]);
}

export function rateCertainty(judged: JudgedShutdown): Fault['certainty'] {
  const { impact, shutdown, annotated, outcomes, hasHttpLog, closedOnClients } = judged;
  const medium = (reason: string): Fault['certainty'] => ({ level: 'medium', reason });
  if (impact === 'unknown') {
    return closedOnClients
      ? medium('No server records what clients met after its listener closed.')
      : { level: 'low', reason: 'The logs do not show what every late request got.' };
  }
  if (impact === 'harmed' && outcomes.serverError === 0) {
    return medium('The outage fits in time, but its client does not say which server it reached.');
  }
  if (!annotated && !STATED_DELAYS.includes(shutdown.delay.source)) {
    return medium('The late span rests on an assumed shutdown delay.');
  }
  return hasHttpLog || impact === 'harmed'
    ? { level: 'high', reason: "The server's own logs give the answer to each late request." }
    : medium('The audit log covers the span, but cannot show rejections.');
}
