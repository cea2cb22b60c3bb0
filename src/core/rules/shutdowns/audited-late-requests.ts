import { groupBy } from '../../model/collections';
import type { FindingDraft, Section } from '../../model/findings';
import { quote } from '../../model/query-text';
import { Flag, type FullRecord } from '../../model/records';
import type { TestResult } from '../../model/tests';
import { plural } from '../../model/text';
import { formatClock } from '../../model/time';
import type { Store } from '../../store/store';
import type { Rule } from '../unported';
import { requestLanes } from './chart';
import { citeRequest, MAX_EVIDENCE } from './evidence';
import { isAnnotatedLate } from './late';
import { countOutcomes, fromAuditLines, type Request } from './request';
import { at, clientSection } from './sections';
import { KUBE_APISERVER, sameHost, shortHost } from './servers';
import { findShutdowns, LONGEST_DRAIN_MS, type Shutdown } from './shutdowns';
import { isRed, linkTo, severityFor, testsTitled, TITLES } from './tests';
import { clientOf, describeOutcomes, describeRequest, OUTCOME_WORDS } from './wording';

const HEADING = 'arrived when apiserver was gracefully shutting down:';
const AUDIT_ID = /^[\w.:-]{1,128}$/;
const MAX_LISTED = 100;

type Located = Request & { node: string | null };

export const auditedLateRequestsRule: Rule = {
  name: 'audited-late-requests',
  description: "Resolves the audit IDs in the audit monitor test's failure to their requests.",
  async run(context) {
    const drafts: FindingDraft[] = [];
    for (const test of testsTitled(context.tests, TITLES.audited).filter(isRed)) {
      const ids = auditIdsIn(test.failure ?? '');
      const shutdowns = await context.shared(findShutdowns);
      const requests = await resolve(context.store, ids, shutdowns);
      if (ids.length + requests.length > 0) drafts.push(describe(test, ids, requests, shutdowns));
    }
    return drafts;
  },
};

/** One ID to a line after the heading; an XML attribute turns those lines into words. */
function auditIdsIn(failure: string): string[] {
  const [, ...lists] = failure.split(HEADING);
  const words = lists.flatMap((list) => list.split(/\s+/));
  return [...new Set(words.filter((word) => AUDIT_ID.test(word) && /\d/.test(word)))];
}

/** The test's older form lists no IDs: it counts every annotated request. */
async function resolve(store: Store, ids: string[], shutdowns: Shutdown[]): Promise<Located[]> {
  const audit = { source: 'audit', server: KUBE_APISERVER } as const;
  const annotated = located(await store.find({ ...audit, anyFlag: Flag.shutdownAnnotated }));
  if (ids.length === 0) return annotated.filter(isAnnotatedLate);
  const wanted = new Set(ids);
  const found = annotated.filter(({ auditId }) => wanted.has(auditId ?? ''));
  for (const { auditId } of found) wanted.delete(auditId ?? '');
  for (const { start, end } of shutdowns) {
    if (wanted.size === 0) break;
    const lines = await store.find({ ...audit, from: start, to: end, phrases: [...wanted] });
    for (const request of located(lines))
      if (wanted.delete(request.auditId ?? '')) found.push(request);
  }
  return found.sort((a, b) => a.received - b.received);
}

function located(records: readonly FullRecord[]): Located[] {
  return [...groupBy(records, (record) => record.node ?? null)].flatMap(([node, own]) =>
    fromAuditLines(own).map((request) => ({ ...request, node })),
  );
}

function describe(
  test: TestResult,
  ids: string[],
  requests: Located[],
  shutdowns: Shutdown[],
): FindingDraft {
  const resolved = new Set(requests.map((request) => request.auditId));
  const missing = ids.filter((id) => !resolved.has(id));
  const outcomes = countOutcomes(requests);
  outcomes.unknown += missing.length;
  const told = describeOutcomes(outcomes);
  const harmless = outcomes.serverError + outcomes.unknown === 0;
  const nodes = [...new Set(requests.flatMap((request) => request.node ?? []))];
  const where = nodes.length > 0 ? ` (${nodes.map(shortHost).join(', ')})` : '';
  const result = test.status === 'flaky' ? 'Flaked' : 'Failed';
  const [first] = requests;
  const last = requests.at(-1);
  const holds = ({ instance, start, end }: Shutdown): boolean =>
    requests.some(
      ({ node, received }) =>
        sameHost(node, instance.node) && received >= start && received <= end + LONGEST_DRAIN_MS,
    );
  return {
    severity: severityFor([test], 'warning'),
    title: `${plural(requests.length + missing.length, 'request')} reached kube-apiserver late in a shutdown${nodes.length === 1 ? where : ''}`,
    summary: `The test objects to any request on a late connection, whatever its answer; the audit logs show ${told}.`,
    identity: [outcomes.serverError > 0 ? 'harmed' : harmless ? 'none' : 'unknown'],
    facts: {
      nodes,
      auditIds: ids.slice(0, MAX_LISTED),
      resolved: requests.length,
      unresolved: missing.length,
      outcomes,
    },
    evidence: [
      ...requests
        .toSorted(
          (a, b) => Number(b.outcome === 'serverError') - Number(a.outcome === 'serverError'),
        )
        .slice(0, MAX_EVIDENCE - 1)
        .map((request) => citeRequest(request, `Late, ${OUTCOME_WORDS[request.outcome].words}`)),
      { ...at(test), label: "The test's report" },
    ],
    confidence:
      missing.length === 0
        ? { level: 'high', reason: 'Each request was found in an audit log.' }
        : {
            level: first ? 'medium' : 'low',
            reason: 'Not every audit ID was found in the audit logs.',
          },
    range: first && last ? { from: first.received, to: last.received } : null,
    nextSteps: [
      first
        ? `Find out how ${clientOf(first)} at ${first.address} reaches the API: that path did not follow /readyz.`
        : "Open the run together with the job's audit-logs.tar.",
    ],
    unknowns:
      missing.length > 0
        ? [
            `What became of ${plural(missing.length, 'listed request')}. audit_logs/kube-apiserver/ with its rotated files would settle it.`,
          ]
        : [],
    ...linkTo(
      [test],
      TITLES.audited,
      [test],
      () => `${result}${harmless ? ', but no client was harmed' : ''}: ${told}${where}`,
    ),
    causedByKeys: shutdowns.filter(holds).map((shutdown) => shutdown.key),
    sections: [
      listSection(requests, missing),
      clientSection('Late requests by client', requests),
    ].filter(({ rows }) => rows.length > 0),
    chart: first && {
      kind: 'lanes',
      title: 'The requests that the test lists',
      lanes: requestLanes(requests),
      bands: [],
    },
    queries:
      ids.length > 0
        ? [
            {
              label: 'Lines with these audit IDs',
              query: ids.slice(0, MAX_LISTED).map(quote).join(' OR '),
            },
          ]
        : [],
  };
}

function listSection(requests: readonly Located[], missing: readonly string[]): Section {
  const rows: Section['rows'] = [
    ...requests.map((request) => ({
      cells: [
        request.auditId ?? '',
        request.node ?? '',
        formatClock(request.received),
        describeRequest(request),
        String(request.code ?? 'none'),
      ],
      tone: OUTCOME_WORDS[request.outcome].tone,
      at: at(request.record),
    })),
    ...missing.map((id) => ({
      cells: [id, '', '', 'not in the run', ''],
      tone: 'unknown' as const,
    })),
  ];
  return {
    title: 'The requests that the test lists',
    columns: ['Audit ID', 'Node', 'Time', 'Request', 'Code'],
    rows: rows.slice(0, MAX_LISTED),
    note:
      rows.length > MAX_LISTED
        ? `The first ${MAX_LISTED} of ${plural(rows.length, 'request')}.`
        : undefined,
  };
}
