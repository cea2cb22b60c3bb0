import { Families } from '../../../formats/measurements';
import { sum } from '../../../model/collections';
import type { Evidence, FindingDraft, Section } from '../../../model/findings';
import { during } from '../../../model/query-text';
import type { TimeRange } from '../../../model/records';
import { formatCount, joinWords, plural, shorten } from '../../../model/text';
import { formatClock } from '../../../model/time';
import type { Store } from '../../../store/store';
import { cite, type Rule, type RuleContext } from '../../unported';
import { seriesOf } from '../scrapes';
import {
  REJECTION_PHRASE,
  rejectionsOf,
  type RejectionKind,
  type Rejections,
  type ThrottledClient,
} from './rejections';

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

export const throttlingRule: Rule = {
  name: 'api-throttling',
  description: 'Requests that API Priority and Fairness rejected with 429, and whose they were.',
  phrases: [REJECTION_PHRASE],
  async run(context: RuleContext) {
    const rejections = await context.shared(rejectionsOf);
    return rejections.counts['flow-control'] > 0
      ? [await findingOf(context.store, rejections)]
      : [];
  },
};

async function findingOf(store: Store, rejections: Rejections): Promise<FindingDraft> {
  const { counts, basis, firsts } = rejections;
  const clients = [...rejections.clients.values()].sort((a, b) => b.count - a.count);
  const throttled = counts['flow-control'];
  const range = rangeOf(clients);
  const cited = clients.slice(0, MAX_CITED_CLIENTS);
  const records = await store.read(cited.map(({ first }) => first));
  const kinds = (Object.keys(KINDS) as RejectionKind[]).filter((kind) => counts[kind] > 0);
  const lookAlikes = kinds.filter((kind) => kind !== 'flow-control');
  const levels = levelsSection(store);
  const named = joinWords(
    clients.slice(0, 3).map(({ name, count }) => `“${shorten(name, 80)}” (${formatCount(count)})`),
  );
  const lines = basis === 'audit' ? 'source:audit code:429' : 'source:log resp=429';
  return {
    severity: 'warning',
    title: `Flow control rejected ${plural(throttled, 'request')} from ${plural(clients.length, 'client')}`,
    summary: `The API server answered 429 to ${clients.length > 3 ? 'clients led by ' : ''}${named}, because their priority level was full.`,
    identity: ['flow-control'],
    facts: {
      throttled,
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
    confidence: {
      level: 'high',
      reason: 'These requests were answered 429 before they reached a handler.',
    },
    range,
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
      { label: 'Requests answered 429', query: range ? `${lines} ${during(range)}` : lines },
    ],
  };
}

function rangeOf(clients: ThrottledClient[]): TimeRange | null {
  return clients.reduce<TimeRange | null>((all, { range }) => {
    if (!all || !range) return all ?? range;
    return { from: Math.min(all.from, range.from), to: Math.max(all.to, range.to) };
  }, null);
}

function clientsSection(store: Store, clients: ThrottledClient[]): Section {
  const rows = clients.slice(0, MAX_CLIENTS).map(({ name, agent, count, range, first }) => {
    const { file, line } = store.row(first);
    const when = range ? `${formatClock(range.from)} to ${formatClock(range.to)}` : '';
    return { cells: [name, agent ?? '', formatCount(count), when], at: { file, line } };
  });
  const rest = clients.slice(MAX_CLIENTS);
  const note = `And ${plural(sum(rest.map(({ count }) => count)), 'request')} from ${plural(rest.length, 'other client')}.`;
  const columns = ['Client', 'User agent', 'Rejected', 'When (UTC)'];
  return { title: 'Throttled clients', columns, rows, note: rest.length > 0 ? note : undefined };
}

function levelsSection(store: Store): Section | null {
  const rows = seriesOf(store, Families.rejections)
    .filter(({ data }) => data.count > 0)
    .sort((a, b) => b.data.count - a.data.count)
    .slice(0, MAX_CLIENTS)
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
  return { title: 'The server’s own count', columns, rows };
}
