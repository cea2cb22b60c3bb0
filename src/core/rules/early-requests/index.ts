import {
  countOutcomes,
  type EarlyStart,
  findEarlyStarts,
  isMonitored,
  serverSubject,
} from '../../cluster/api-servers';
import { citeEach, markAt } from '../../model/cite';
import type { Fault } from '../../model/faults';
import { plural } from '../../model/text';
import { toIso } from '../../model/time';
import {
  citeRequest,
  clientName,
  describeOutcomes,
  describeServer,
  groupByClient,
  requestLanes,
  tabulateClients,
} from '../shared/api-servers';
import { caughtBy } from '../shared/monitored-fault';
import type { Rule } from '../rule';
import { applicable, laneChart } from '../shared/page';

const MAX_EXAMPLES = 5;

export const earlyRequestsRule: Rule = {
  name: 'early-requests',
  run: async ({ store }) => (await findEarlyStarts(store)).map(describe),
};

function describe({ server, requests, event }: EarlyStart): Fault {
  const outcomes = countOutcomes(requests);
  const clients = groupByClient(requests).map(([request]) => request);
  const from = `${clientName(clients[0]!)}${clients[0]!.address ? ` at ${clients[0]!.address}` : ''}`;
  const range = { from: requests[0]!.received, to: requests.at(-1)!.received };
  const lane = describeServer(server);
  const title = `${plural(requests.length, 'request')} reached ${lane} before it was ready`;
  const label = plural(requests.length, 'early request');
  const mark = markAt(requests[0]!.record, range.from, label, 'warning');
  return {
    ...caughtBy(event && isMonitored(event) ? ['early'] : [], {
      shows: 'early requests',
      mark: () => `${title}, from ${from}`,
    }),
    title,
    summary: `Traffic arrived while /readyz still failed, ${clients.length > 1 ? 'most often ' : ''}from ${from}: ${describeOutcomes(outcomes, 'early request')}.`,
    identity: [server.program, event ? 'event' : 'no-event'],
    facts: {
      node: server.node,
      requests: requests.length,
      outcomes,
      eventAt: toIso(event?.time),
      clients: [...new Set(clients.map(clientName))],
    },
    evidence: [
      ...citeEach([[event, 'The NonReadyRequests event']]),
      ...requests.slice(0, MAX_EXAMPLES).map((request) => citeRequest(request, 'Early')),
    ],
    nextSteps: [
      `Find out how ${from} reaches the API, and whether that path checks /readyz and not only the port.`,
    ],
    subjects: [serverSubject(server)],
    range,
    weight: !event && outcomes.serverError === 0 ? 'routine' : 'serious',
    unknowns: applicable([
      outcomes.unknown > 0 &&
        `What ${plural(outcomes.unknown, 'early request')} got. The audit log of ${server.node ?? 'the server'} would settle it.`,
    ]),
    sections: tabulateClients('Early requests by client', requests),
    chart: laneChart(`Start of ${lane}`, requestLanes(requests)),
    spans: [{ ...mark, ...range, group: 'shutdowns', lane }],
  };
}
