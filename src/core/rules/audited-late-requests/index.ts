import {
  API_SERVER_PHRASES,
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
import { firstRows } from '../../model/sections';
import { plural } from '../../model/text';
import { formatClock } from '../../model/time';
import {
  citeRequest,
  clientName,
  clientSection,
  describeOutcomes,
  describeRequest,
  OUTCOME_WORDS,
  requestLanes,
} from '../shared/api-servers';
import { caughtBy } from '../shared/monitored-fault';
import type { Rule } from '../rule';
import { findListed } from './listed';

const MAX_LISTED = 100;
const MAX_CITED = 10;
const LIST_TITLE = 'The requests that the test lists';

export const auditedLateRequestsRule: Rule = {
  name: 'audited-late-requests',
  phrases: API_SERVER_PHRASES,
  async run(context) {
    const listed = monitoredLateRequests(context.store);
    if (!listed) return [];
    const { ids } = listed;
    const requests = await findListed(context, ids);
    const found = new Set(requests.map(({ auditId }) => auditId));
    const missing = ids.filter((id) => !found.has(id));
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
          listSection(requests, missing),
          ...(first ? [clientSection('Late requests by client', requests)] : []),
        ],
        chart: first && {
          kind: 'lanes',
          title: LIST_TITLE,
          lanes: requestLanes(requests),
          bands: [],
        },
        queries: query ? [{ label: 'Lines with the listed audit IDs', query }] : [],
      },
    ];
  },
};

function listSection(requests: readonly Request[], missing: readonly string[]): Section {
  const rows: Section['rows'] = requests.map((request) => {
    const { auditId = '', record, received, code = 'none', outcome } = request;
    const when = formatClock(received);
    const cells = [auditId, record.node ?? '', when, describeRequest(request), String(code)];
    return { cells, tone: OUTCOME_WORDS[outcome].tone, at: pointAt(record) };
  });
  for (const id of missing)
    rows.push({ cells: [id, '', '', 'not in the run', ''], tone: 'unknown' });
  return firstRows(
    { title: LIST_TITLE, columns: ['Audit ID', 'Node', 'Time', 'Request', 'Code'], rows },
    MAX_LISTED,
  );
}
