import {
  THROTTLED_PHRASE,
  type RejectionKind,
  rejections,
  type Rejections,
} from '../../cluster/api-calls';
import { kubeApiServer, serverSubject } from '../../cluster/api-servers';
import { scraped } from '../../cluster/measurements';
import { cite, pointAt } from '../../model/cite';
import { sum } from '../../model/collections';
import type { Fault } from '../../model/faults';
import type { Evidence } from '../../model/findings';
import { enclose } from '../../model/stretches';
import { formatCount, joinWords, plural, shorten } from '../../model/text';
import type { Store } from '../../store/store';
import type { Rule } from '../rule';
import { applicable, formatPeriod, type Rows, table } from '../shared/page';

const KINDS: Record<RejectionKind, [string, string]> = {
  'flow-control': ['Flow control', 'The client’s priority level had no free seat.'],
  eviction: ['Eviction refused', 'A disruption budget forbade it.'],
  cache: ['Cache not ready', 'A watch cache was still filling.'],
  shutdown: ['Server stopping', 'The client was told to try another server.'],
  other: ['Other', 'A handler or a webhook answered so.'],
};
const REFUSAL =
  /the server has received too many requests|Too many requests, please try again later/;
const MAX_CLIENTS = 20;
const MAX_CITED_CLIENTS = 5;

export const apiThrottlingRule: Rule = {
  name: 'api-throttling',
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
  const firstLines = clients.map(({ first }) => store.row(first));
  const levels = scraped(store, 'rejections').filter(({ count }) => count > 0);
  const named = joinWords(
    clients.slice(0, 3).map(({ name, count }) => `“${shorten(name, 80)}” (${formatCount(count)})`),
  );
  const clientRows = clients.map(({ name, agent, count, range }, at) => ({
    cells: [name, agent ?? '', formatCount(count), formatPeriod(range)],
    at: pointAt(firstLines[at]),
  }));
  const kindRows: Rows = kinds.map((kind) => ({
    cells: [KINDS[kind][0], formatCount(counts[kind]), KINDS[kind][1]],
    tone: kind === 'flow-control' ? 'warning' : 'neutral',
  }));
  const levelColumns = ['Priority level', 'FlowSchema', 'Reason', 'Rejected'];
  const levelRows = levels.map((level) => {
    const { priority_level: name = '', flow_schema: schema = '', reason = '' } = level.labels;
    return { cells: [name, schema, reason, formatCount(level.count)], at: pointAt(level) };
  });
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
    subjects: [serverSubject(kubeApiServer(store, firstLines))],
    range: enclose(clients.map(({ range }) => range)),
    ending: 'recovered',
    explains: 'by-symptom',
    symptoms: [
      { seenBy: 'anyone', patterns: [REFUSAL], shows: 'a request that flow control rejected' },
    ],
    nextSteps: [
      'Find the long-running calls of the same priority level: they hold its seats.',
      'Lower the clients’ request rate, or give their FlowSchema a priority level with more shares or longer queues.',
    ],
    unknowns: applicable([
      levels.length === 0 &&
        'Which priority level was full, and why: a scrape of /metrics has apiserver_flowcontrol_rejected_requests_total.',
    ]),
    sections: [
      ...table(
        'Throttled clients',
        ['Client', 'User agent', 'Rejected', 'When (UTC)'],
        clientRows,
        { limit: MAX_CLIENTS },
      ),
      ...table('Kinds of 429', ['Kind', 'Requests', 'Meaning'], kindRows, {
        note: 'Only flow control is throttling.',
      }),
      ...table('The server’s own count', levelColumns, levelRows, { limit: MAX_CLIENTS }),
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
