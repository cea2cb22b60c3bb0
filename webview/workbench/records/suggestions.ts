import { QUERY_FIELDS, term } from '../../../src/core/model/query-text';
import type { Instant } from '../../../src/core/model/records';
import { formatCount } from '../../../src/core/model/text';
import { toIso } from '../../../src/core/model/time';
import { typingAt, type Typing } from './query-editing';

export interface Suggestion {
  kind: 'history' | 'field' | 'value';
  label: string;
  detail: string;
  /** The whole query once this is chosen, and where the caret then stands. */
  query: string;
  caret: number;
}

export interface Vocabulary {
  history: string[];
  /** A moment of the run, to offer after `after:` and `before:`. */
  moment: Instant | null;
  fetchValues(field: string, part: string): Promise<{ value: string; count: number }[]>;
}

const HISTORY_SHOWN = 6;
const FIELDS: Record<(typeof QUERY_FIELDS)[number] | 'after' | 'before', string> = {
  source: 'audit, journal, event or log',
  level: 'info, warning, error…',
  node: 'host that wrote the record',
  namespace: 'Kubernetes namespace',
  name: 'object of a request or an event',
  pod: 'pod that logged it',
  container: 'container that logged it',
  unit: 'systemd unit',
  code: 'HTTP status, such as 429 or 5xx',
  verb: 'get, list, create…',
  resource: 'pods, leases…',
  subresource: 'status, exec…',
  duration: 'such as >1s',
  user: 'who made the request',
  agent: 'client’s user agent',
  stage: 'audit stage',
  server: 'API server that answered',
  path: 'URL path, such as /readyz',
  reason: 'reason of an event',
  kind: 'kind of an event’s object',
  program: 'journal tag or reporting component',
  file: 'file of the run',
  after: 'a time, in ISO 8601',
  before: 'a time, in ISO 8601',
};

export async function suggest(
  query: string,
  caret: number,
  vocabulary: Vocabulary,
): Promise<Suggestion[]> {
  const typing = typingAt(query, caret);
  const earlier = vocabulary.history
    .filter((past) => past !== query.trim() && past.includes(query.trim()))
    .slice(0, HISTORY_SHOWN)
    .map((past): Suggestion => ({
      kind: 'history',
      label: past,
      detail: 'recent',
      query: past,
      caret: past.length,
    }));
  if (!typing) return earlier;
  const completions =
    typing.field === null
      ? fieldsFor(query, typing)
      : await valuesFor(query, typing, typing.field, vocabulary);
  return query.trim() ? [...completions, ...earlier] : [...earlier, ...completions];
}

function fieldsFor(query: string, typing: Typing): Suggestion[] {
  return Object.entries(FIELDS)
    .filter(([field]) => field.startsWith(typing.part.toLowerCase()))
    .map(([field, detail]) => ({
      kind: 'field',
      label: `${field}:`,
      detail,
      ...put(query, typing, `${field}:`),
    }));
}

async function valuesFor(
  query: string,
  typing: Typing,
  field: string,
  { moment, fetchValues }: Vocabulary,
): Promise<Suggestion[]> {
  const offer = (label: string, detail: string, text: string): Suggestion => ({
    kind: 'value',
    label,
    detail,
    ...put(query, typing, `${text} `),
  });
  const times = moment === null ? [] : [`${toIso(moment).slice(0, 19)}Z`];
  const patterns = new Map([
    ['duration', ['>100ms', '>1s', '>5s', '>30s']],
    ['code', ['5xx', '4xx']],
    ['after', times],
    ['before', times],
  ]);
  const isCounted = field !== 'duration' && QUERY_FIELDS.some((known) => known === field);
  const found = isCounted ? await fetchValues(field, typing.part) : [];
  return [
    ...found.map(({ value, count }) => offer(value, formatCount(count), term(field, value))),
    ...(patterns.get(field) ?? [])
      .filter((pattern) => pattern.startsWith(typing.part))
      .map((pattern) => offer(pattern, '', `${field}:${pattern}`)),
  ];
}

function put(
  query: string,
  { start, end }: Typing,
  text: string,
): { query: string; caret: number } {
  const rest = text.endsWith(' ') ? query.slice(end).trimStart() : query.slice(end);
  return { query: query.slice(0, start) + text + rest, caret: start + text.length };
}
