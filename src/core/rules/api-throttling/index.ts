import {
  THROTTLED_PHRASE,
  type RejectionKind,
  rejections,
  type Rejections,
  type ThrottledClient,
} from '../../cluster/api-calls';
import { kubeApiServer, serverSubject } from '../../cluster/api-servers';
import { Families, scrapedSeries } from '../../cluster/measurements';
import { cite, pointAt } from '../../model/cite';
import { sum } from '../../model/collections';
import type { Fault } from '../../model/faults';
import type { Evidence, Section } from '../../model/findings';
import { firstRows } from '../../model/sections';
import { enclose } from '../../model/stretches';
import { formatCount, joinWords, plural, shorten } from '../../model/text';
import { formatClock } from '../../model/time';
import type { Store } from '../../store/store';
import type { Rule } from '../rule';

const KINDS: Record<RejectionKind, [string, string]> = {
  'flow-control': ['Flow control', 'The client’s priority level had no free seat.'],
  eviction: ['Eviction refused', 'A disruption budget forbade it. This is not throttling.'],
  cache: ['Cache not ready', 'A watch cache was still filling. This is not throttling.'],
  shutdown: [
    'Server stopping',
    'The client was told to try another server. This is not throttling.',
  ],
  other: ['Other', 'A handler or a webhook answered so. This is not throttling.'],
};
const MAX_CLIENTS = 20;
const MAX_CITED_CLIENTS = 5;

export const apiThrottlingRule: Rule = {
  name: 'api-throttling',
  phrases: [THROTTLED_PHRASE],
  async run({ store }) {
    const found = await rejections({ store });
    return found.counts['flow-control'] > 0 ? [await describe(store, found)] : [];
  },
};

async function describe(store: Store, found: Rejections): Promise<Fault> {
  const { counts, basis, firsts } = found;
  const clients = [...found.clients.values()].sort((a, b) => b.count - a.count);
  const throttled = counts['flow-control'];
  const cited = clients.slice(0, MAX_CITED_CLIENTS);
  const records = await store.read(cited.map(({ first }) => first));
  const kinds = (Object.keys(KINDS) as RejectionKind[]).filter((kind) => counts[kind] > 0);
  const lookAlikes = kinds.filter((kind) => kind !== 'flow-control');
  const levels = levelsSection(store);
  const named = joinWords(
    clients.slice(0, 3).map(({ name, count }) => `“${shorten(name, 80)}” (${formatCount(count)})`),
  );
  return {
    title: `Flow control rejected ${plural(throttled, 'request')} from ${plural(clients.length, 'client')}`,
    summary: `The API server answered 429 to ${clients.length > 3 ? 'clients led by ' : ''}${named}, because their priority level was full.`,
    identity: ['flow-control'],
    facts: {
      throttled,
      clientCount: clients.length,
      clients: clients
        .slice(0, MAX_CLIENTS)
        .map(({ name, agent, count }) => ({ name, agent, count })),
      evictionsRefused: counts.eviction,
      cacheNotReady: counts.cache,
      duringShutdown: counts.shutdown,
      basis,
    },
    evidence: [
      ...records.map((record, at) =>
        cite(record, `One of ${plural(cited[at]!.count, 'rejection')} of ${cited[at]!.name}`),
      ),
      ...lookAlikes.map((kind): Evidence =>
        cite(store.row(firsts[kind]!), `Another kind of 429: ${KINDS[kind][0].toLowerCase()}`),
      ),
    ],
    certainty: {
      level: 'high',
      reason: 'These requests were answered 429 before they reached a handler.',
    },
    subjects: [
      serverSubject(
        kubeApiServer(
          store,
          clients.map(({ first }) => store.row(first)),
        ),
      ),
    ],
    range: enclose(clients.map(({ range }) => range)),
    ending: 'recovered',
    explains: 'by-symptom',
    symptoms: [
      {
        patterns: [
          /the server has received too many requests|Too many requests, please try again later/,
        ],
        shows: 'a request that flow control rejected',
        seenBy: 'anyone',
      },
    ],
    nextSteps: [
      'Find the long-running calls of the same priority level: they hold its seats.',
      'Lower the clients’ request rate, or give their FlowSchema a priority level with more shares or longer queues.',
    ],
    unknowns: levels
      ? []
      : [
          'Which priority level was full, and why: a scrape of /metrics has apiserver_flowcontrol_rejected_requests_total.',
        ],
    sections: [
      clientsSection(store, clients),
      {
        title: 'Kinds of 429',
        columns: ['Kind', 'Requests', 'Meaning'],
        rows: kinds.map((kind) => ({
          cells: [KINDS[kind][0], formatCount(counts[kind]), KINDS[kind][1]],
          tone: kind === 'flow-control' ? 'warning' : 'neutral',
        })),
      },
      ...(levels ? [levels] : []),
    ],
    queries: [
      basis === 'audit'
        ? {
            label: `Every kind of 429: ${plural(sum(Object.values(counts)), 'request')}`,
            query: 'source:audit code:429 -stage:ResponseStarted',
          }
        : { label: 'Lines with any kind of 429', query: THROTTLED_PHRASE },
    ],
  };
}

function clientsSection(store: Store, clients: ThrottledClient[]): Section {
  const rows = clients.map(({ name, agent, count, range, first }) => {
    const when = range ? `${formatClock(range.from)} to ${formatClock(range.to)}` : '';
    return { cells: [name, agent ?? '', formatCount(count), when], at: pointAt(store.row(first)) };
  });
  const columns = ['Client', 'User agent', 'Rejected', 'When (UTC)'];
  return firstRows({ title: 'Throttled clients', columns, rows }, MAX_CLIENTS);
}

function levelsSection(store: Store): Section | null {
  const rows = scrapedSeries(store, Families.rejections)
    .filter(({ data }) => data.count > 0)
    .sort((a, b) => b.data.count - a.data.count)
    .map(({ file, line, data: { labels, count } }) => ({
      cells: [
        labels.priority_level ?? '',
        labels.flow_schema ?? '',
        labels.reason ?? '',
        formatCount(count),
      ],
      at: { file, line },
    }));
  if (rows.length === 0) return null;
  const columns = ['Priority level', 'FlowSchema', 'Reason', 'Rejected'];
  return firstRows({ title: 'The server’s own count', columns, rows }, MAX_CLIENTS);
}
