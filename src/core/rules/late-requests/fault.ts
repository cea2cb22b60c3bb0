import { countOutcomes, KUBE_APISERVER, OUTCOMES, serverSubject } from '../../cluster/api-servers';
import { citeEach } from '../../model/cite';
import { groupBy, sum } from '../../model/collections';
import type { Fault } from '../../model/faults';
import type { Evidence } from '../../model/findings';
import { during, quote, term } from '../../model/query-text';
import { plural } from '../../model/text';
import { toIso } from '../../model/time';
import {
  citeMark,
  citeRequest,
  clientName,
  groupByClient,
  MAX_ROWS,
  shutdownSpan,
} from '../shared/api-servers';
import { caughtBy } from '../shared/monitored-fault';
import { WATCH_PHRASES } from './clients';
import { chartShutdown, tabulate } from './drawing';
import type { JudgedShutdown } from './verdict';
import {
  listNextSteps,
  listUnknowns,
  rateCertainty,
  writeMark,
  writeSummary,
  writeTitle,
} from './wording';

export function describeShutdown(judged: JudgedShutdown): Fault {
  const { shutdown, verdict, impact, requests } = judged;
  const { server, start, end, lateEvent } = shutdown;
  const result = verdict.result ?? undefined;
  const hasLateRequests = server.program === KUBE_APISERVER && requests.length > 0;
  const concernsMonitor = result === 'pass' ? hasLateRequests : result !== undefined;
  const mark = (outcome: string): string => writeMark(judged, outcome);
  return {
    ...caughtBy(concernsMonitor ? ['late'] : [], { shows: 'late connections', result, mark }),
    title: writeTitle(judged),
    summary: writeSummary(judged),
    identity: [server.program, verdict.reason, impact],
    facts: listFacts(judged),
    evidence: citeShutdown(judged),
    nextSteps: listNextSteps(judged),
    subjects: [serverSubject(server)],
    range: { from: start, to: end },
    weight: !lateEvent && impact !== 'harmed' ? 'routine' : 'serious',
    certainty: rateCertainty(judged),
    unknowns: listUnknowns(judged),
    sections: tabulate(judged),
    chart: chartShutdown(judged),
    spans: [shutdownSpan(judged)],
    queries: listQueries(judged),
  };
}

function listFacts(judged: JudgedShutdown): Fault['facts'] {
  const { shutdown, verdict, requests, outcomes } = judged;
  const { server, phases, delay } = shutdown;
  const refusals = requests.flatMap(({ refusal }) => refusal ?? []);
  const kinds = Array.from(groupBy(refusals, String), ([kind, all]) => [kind, all.length] as const);
  const clients = groupByClient(requests);
  return {
    node: server.node,
    testVerdict: verdict.result,
    testReason: verdict.reason,
    outcomes,
    clientImpact: judged.impact,
    refusedAfterClose: judged.refusals.length,
    server: server.program,
    pod: server.pod,
    startedAt: toIso(phases.started?.time),
    lateFrom: toIso(shutdown.lateFrom),
    listenerClosedAt: toIso(phases.closed?.time),
    finishedAt: toIso(phases.finished?.time),
    delaySec: delay.sec,
    delaySource: delay.source,
    lateEventAt: toIso(shutdown.lateEvent?.time),
    testLines: {
      tooManyRequests: verdict.tooMany.length,
      serverError: verdict.serverErrors.length,
    },
    logsCoverSpan: judged.covered,
    kindsOf429: Object.fromEntries(kinds),
    clientCount: clients.length,
    clients: clients.slice(0, MAX_ROWS).map((group) => ({
      client: clientName(group[0]),
      address: group[0].address || null,
      outcomes: countOutcomes(group),
    })),
    clientOutages: judged.outages.length,
    watchFailuresBefore: sum(judged.watchFailures.map(({ count }) => count)),
    otherShutdownsBefore: judged.otherShutdowns.length,
  };
}

function citeShutdown(judged: JudgedShutdown): Evidence[] {
  const { shutdown, requests, verdict, outages, refusals, watchFailures } = judged;
  const { lateEvent, phases, marks } = shutdown;
  const examples = OUTCOMES.flatMap(
    (outcome) => requests.find((each) => each.outcome === outcome) ?? [],
  );
  const counted = verdict.serverErrors[0] ?? verdict.tooMany[0];
  const [stale] = requests.length > 0 ? watchFailures : [];
  return [
    ...examples.map((request) => citeRequest(request, 'Late')),
    ...citeEach([
      [outages[0] ?? refusals[0], 'A client was refused or reset'],
      [lateEvent, 'The LateConnections event'],
      [counted, `The ${counted?.code} that decides the test's verdict`],
      [stale?.first, `${plural(stale?.count ?? 0, 'watch failure')} in ${stale?.client}`],
    ]),
    ...[phases.started ?? marks[0], phases.delayOver, phases.closed ?? marks.at(-1)].flatMap(
      citeMark,
    ),
  ];
}

function listQueries(judged: JudgedShutdown): Fault['queries'] {
  const { shutdown, verdict, requests, audit, watchFailures, minuteBefore } = judged;
  const { server, lateFrom, closed, end } = shutdown;
  const node = Array.isArray(audit?.node) ? ` ${term('node', String(audit.node[0]))}` : '';
  const audited = audit && `source:audit ${term('server', server.program)}${node}`;
  const rejected = requests.find(({ outcome }) => outcome === 'rejected');
  const queries = {
    'Audited requests in the late span':
      audited && `${audited} ${during({ from: lateFrom, to: closed })}`,
    'Requests told to retry':
      rejected &&
      `${term('file', rejected.record.file)} ${during({ from: rejected.received - 1, to: end + 60_000 })} /(resp"?[=:]|s[)] )(429|503)/ -apf_pl`,
    "Audit lines in the test's window":
      audited && verdict.window && `${audited} ${during(verdict.window)}`,
    'Watch failures in the minute before':
      watchFailures[0] && `${during(minuteBefore)} (${WATCH_PHRASES.map(quote).join(' OR ')})`,
  };
  return Object.entries(queries).flatMap(([label, query]) => (query ? { label, query } : []));
}
