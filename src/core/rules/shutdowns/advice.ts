import { sum } from '../../model/collections';
import type { FindingDraft } from '../../model/findings';
import { during, quote, term } from '../../model/query-text';
import { formatSeconds, plural } from '../../model/text';
import { DELAY_WORDS, groupByClient } from './sections';
import { KUBE_APISERVER } from './servers';
import type { Story } from './story';
import { WATCH_PHRASES } from './surroundings';
import { clientOf } from './wording';

const KNOWN_DELAYS = ['event', 'measured', 'flag'];

export function nextStepsOf(story: Story): string[] {
  const { test, impact, requests, outcomes, before, brokenConnections } = story;
  const steps: string[] = [];
  if (impact === 'none' && test.verdict === 'fail') {
    steps.push(
      "Treat the failure as the test's, and have it count late requests in termination.log: the audit log cannot show a shutdown's 429s.",
    );
  }
  if (outcomes.serverError > 0) {
    steps.push('Open the late 5xx lines: their status says what failed.');
  }
  if (story.closedOnClients) {
    steps.push(
      'Set --shutdown-send-retry-after on the server, so that it tells late clients to retry while it drains.',
    );
  }
  if (brokenConnections.length > 0) {
    steps.push(
      "Check that the load balancer's health checks drop a server within its shutdown delay.",
    );
  }
  const [busiest] = groupByClient(requests);
  if (busiest?.[0].address) {
    const [first] = busiest;
    steps.push(
      `Find out how ${clientOf(first)} at ${first.address} reaches the API: it sent ${busiest.length} of the ${plural(requests.length, 'late request')}, so that path did not follow /readyz.`,
    );
  }
  const [worst] = before.watchFailures;
  if (worst && requests.length > 0) {
    steps.push(
      `See whether ${worst.client} routes API traffic: after ${plural(worst.count, 'watch failure')} its list of endpoints may have been stale.`,
    );
  }
  return steps;
}

export function unknownsOf(story: Story): string[] {
  const { shutdown, auditCovers, httpCovers, hasHttpLog, outcomes, requests } = story;
  const { instance, phases, marks, delay } = shutdown;
  const logs = `audit_logs/${instance.server}/${instance.node ?? '<node>'}`;
  const unknowns: string[] = [];
  if (!auditCovers && !httpCovers) {
    unknowns.push(
      `What late requests got: no log covers that span. ${logs}-audit*.log, rotated files included, would settle it.`,
    );
  } else if (outcomes.unknown > 0) {
    unknowns.push(
      `What ${plural(outcomes.unknown, 'late request')} got: the logs cover the span but hold no answer. The audit policy may drop such requests, as it does discovery; the server's HTTP log would settle it.`,
    );
  }
  if (!hasHttpLog && instance.server === KUBE_APISERVER) {
    unknowns.push(
      `How many requests were told to retry: those are never audited. ${logs}-termination.log, or the server's log at -v=3, would settle it.`,
    );
  }
  if (requests.length > 0 && story.brokenConnections.length === 0) {
    unknowns.push(
      'Whether connections were refused once the listener closed: no server records that. Only client-side records, such as the disruption intervals in e2e-events_*.json, can show it.',
    );
  }
  if (marks.length > 0 && !phases.closed && !phases.finished) {
    unknowns.push(
      "When the shutdown ended: its last marks are missing. The server's own log would settle it.",
    );
  }
  if (!KNOWN_DELAYS.includes(delay.source)) {
    unknowns.push(
      `The shutdown delay: ${formatSeconds(delay.sec)} is ${DELAY_WORDS[delay.source]}. The server's AfterShutdownDelayDuration event or log line would settle it.`,
    );
  }
  return unknowns;
}

export function confidenceOf(story: Story): FindingDraft['confidence'] {
  const { impact, shutdown, annotated, outcomes, hasHttpLog } = story;
  if (impact === 'unknown' && story.closedOnClients) {
    return {
      level: 'medium',
      reason: 'No server records what clients met after its listener closed.',
    };
  }
  if (impact === 'unknown') {
    return { level: 'low', reason: 'The logs do not show what every late request got.' };
  }
  if (impact === 'harmed' && outcomes.serverError === 0) {
    return {
      level: 'medium',
      reason: 'The outage fits in time, but its client does not say which server it reached.',
    };
  }
  if (!annotated && !KNOWN_DELAYS.includes(shutdown.delay.source)) {
    return { level: 'medium', reason: 'The late span rests on an assumed shutdown delay.' };
  }
  return hasHttpLog || impact === 'harmed'
    ? { level: 'high', reason: "The server's own logs give the answer to each late request." }
    : { level: 'medium', reason: 'The audit log covers the span, but cannot show rejections.' };
}

export function queriesOf(story: Story): { label: string; query: string }[] {
  const { shutdown, test, requests, before, audit } = story;
  const queries = [];
  const node = Array.isArray(audit?.node) ? term('node', String(audit.node[0])) : '';
  const audited = `source:audit ${term('server', shutdown.instance.server)} ${node}`.trim();
  if (audit) {
    const span = during({ from: shutdown.lateFrom, to: shutdown.closed });
    queries.push({ label: 'Audited requests in the late span', query: `${audited} ${span}` });
  }
  const rejected = requests.filter((request) => request.outcome === 'rejected');
  if (rejected[0]) {
    const span = during({ from: rejected[0].received - 1, to: shutdown.end + 60_000 });
    const query = `${term('file', rejected[0].record.file)} ${span} /(resp"?[=:]|s[)] )(429|503)/ -apf_pl`;
    queries.push({ label: 'Requests told to retry', query });
  }
  if (audit && test.window) {
    queries.push({
      label: "Audit lines in the test's window",
      query: `${audited} ${during(test.window)}`,
    });
  }
  if (countWatchFailures(story) > 0) {
    const query = `${during(before.range)} (${WATCH_PHRASES.map(quote).join(' OR ')})`;
    queries.push({ label: 'Watch failures in the minute before', query });
  }
  return queries;
}

export function countWatchFailures({ before }: Story): number {
  return sum(before.watchFailures.map(({ count }) => count));
}
