import {
  countOutcomes,
  kubeApiServer,
  monitoredLateRequests,
  OUTCOMES,
  type Request,
  serverSubject,
} from '../../cluster/api-servers';
import { cite, pointAt } from '../../model/cite';
import type { Section } from '../../model/findings';
import { shortHost } from '../../model/node-names';
import { quote } from '../../model/query-text';
import { plural } from '../../model/text';
import { formatClock } from '../../model/time';
import {
  citeRequest,
  clientName,
  describeOutcomes,
  describeRequest,
  OUTCOME_WORDS,
  requestLanes,
  tabulateClients,
} from '../shared/api-servers';
import { caughtBy } from '../shared/monitored-fault';
import type { Rule } from '../rule';
import { laneChart, table } from '../shared/page';

const MAX_LISTED = 100;
const MAX_CITED = 10;
const LIST_TITLE = 'The requests that the test lists';

export const auditedLateRequestsRule: Rule = {
  name: 'audited-late-requests',
  async run(context) {
    const listed = await monitoredLateRequests(context);
    if (!listed) return [];
    const { ids, requests, missing } = listed;
    if (requests.length + missing.length === 0) return [];
    const outcomes = countOutcomes(requests);
    outcomes.unknown += missing.length;
    const impact = outcomes.serverError > 0 ? 'harmed' : outcomes.unknown > 0 ? 'unknown' : 'none';
    const told = describeOutcomes(outcomes);
    const records = requests.map(({ record }) => record);
    const nodes = [...new Set(records.flatMap(({ node }) => node ?? []))];
    const where = nodes.length > 0 ? ` (${nodes.map(shortHost).join(', ')})` : '';
    const mark = (outcome: string): string =>
      `${outcome}${impact === 'none' ? ', but no client was harmed' : ''}: ${told}${where}`;
    const worstFirst = requests.toSorted(
      (a, b) => OUTCOMES.indexOf(a.outcome) - OUTCOMES.indexOf(b.outcome),
    );
    const [first] = requests;
    const query = ids.slice(0, MAX_LISTED).map(quote).join(' OR ');
    return [
      {
        ...caughtBy(['audited'], { shows: 'these requests', mark }),
        title: `${plural(requests.length + missing.length, 'request')} reached kube-apiserver late in a shutdown${nodes.length === 1 ? where : ''}`,
        summary: `The test objects to any request on a late connection, whatever its answer; the audit logs show ${told}.`,
        identity: [impact],
        facts: {
          nodes,
          auditIds: ids.slice(0, MAX_LISTED),
          resolved: requests.length,
          unresolved: missing.length,
          outcomes,
        },
        evidence: [
          ...worstFirst.slice(0, MAX_CITED).map((request) => citeRequest(request, 'Late')),
          cite(listed.at, "The test's report"),
        ],
        nextSteps: [
          first
            ? `Find out how ${clientName(first)} at ${first.address} reaches the API: that path did not follow /readyz.`
            : "Open the run together with the job's audit-logs.tar.",
        ],
        subjects: nodes.map((node) => serverSubject(kubeApiServer(context.store, records, node))),
        range: first ? { from: first.received, to: requests.at(-1)!.received } : null,
        ...(missing.length > 0 && {
          certainty: {
            level: first ? 'medium' : 'low',
            reason: 'Not every audit ID was found in the audit logs.',
          },
          unknowns: [
            `What became of ${plural(missing.length, 'listed request')}. audit_logs/kube-apiserver/ with its rotated files would settle it.`,
          ],
        }),
        sections: [
          ...tabulateListed(requests, missing),
          ...tabulateClients('Late requests by client', requests),
        ],
        chart: laneChart(LIST_TITLE, requestLanes(requests)),
        queries: query ? [{ label: 'Lines with the listed audit IDs', query }] : [],
      },
    ];
  },
};

function tabulateListed(requests: Request[], missing: string[]): Section[] {
  const rows: Section['rows'] = requests.map((request) => {
    const { auditId = '', record, received, code = 'none', outcome } = request;
    const when = formatClock(received);
    const cells = [auditId, record.node ?? '', when, describeRequest(request), String(code)];
    return { cells, tone: OUTCOME_WORDS[outcome].tone, at: pointAt(record) };
  });
  for (const id of missing)
    rows.push({ cells: [id, '', '', 'not in the run', ''], tone: 'unknown' });
  const columns = ['Audit ID', 'Node', 'Time', 'Request', 'Code'];
  return table(LIST_TITLE, columns, rows, { limit: MAX_LISTED });
}
