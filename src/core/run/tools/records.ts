import * as z from 'zod/mini';
import { InputError } from '../../model/errors';
import { QUERY_FIELDS } from '../../model/query-text';
import type { FullRecord } from '../../model/records';
import { messageWithRefusal } from '../../model/refusal';
import { shorten } from '../../model/text';
import { faultOfQuery } from '../../store/query/parse';
import { isoTime } from './outlines';
import { defineTool, listed, runArgument, text, wholeNumber, type ToolRun } from './tool';

const RECORDS = 25;
const MOST_ENTRIES = 300;
const MESSAGE_LENGTH = 500;
const CONTEXT_LINES = 10;
const CITED_LENGTH = 6000;

export const queryTool = defineTool({
  title: 'Search the records of a CI run',
  description:
    "Searches or counts a run's logs, journals, Kubernetes events and audit records, merged by time, " +
    'also inside archives. Count first to see what there is.',
  arguments: {
    run: runArgument,
    query: text(
      'Terms that must all hold: word, "a phrase", /regex/, field:value, field:pre*, -term, (a OR b), ' +
        'code:5xx, duration:>1s, after:2026-03-10T09:00:00Z, before:…. source is audit, journal, event ' +
        `or log. Fields: ${QUERY_FIELDS.join(', ')}. Empty matches all.`,
    ),
    countBy: z.optional(z.enum(QUERY_FIELDS).check(z.describe('Count the records by this field.'))),
    limit: wholeNumber(1, `At most so many records or groups. Default ${RECORDS}.`),
  },
  async answer({ run, query: given, countBy, limit: wanted = RECORDS, offset = 0 }, context) {
    const fault = faultOfQuery(given);
    if (fault) throw new InputError(`Bad query at column ${fault.start + 1}: ${fault.message}`);
    const { requests, disguise } = await context.open(run);
    const query = disguise.readQuery(given);
    const limit = Math.min(wanted, MOST_ENTRIES);
    if (countBy) {
      const request = { query, field: countBy, limit: offset + limit };
      const { total, distinct, values } = await requests.values(request, context.signal);
      const entries = listed('groups', values.slice(offset));
      return { head: { total, distinct }, entries, total: distinct, disguise };
    }
    const { total, records } = await requests.records({ query, offset, limit }, context.signal);
    const entries = listed('records', records.map(outlineRecord));
    return { head: { total }, entries, total, disguise };
  },
});

function outlineRecord(record: FullRecord): object {
  const { source, node, unit, pod, kind, namespace, name, reason, level, user } = record;
  const about = {
    audit: { user },
    journal: { node, unit },
    event: { kind, namespace, name, reason },
    log: { pod },
  };
  return {
    time: isoTime(record.time),
    level: source === 'audit' ? undefined : level,
    ...about[source],
    durationSec: record.duration && Number(record.duration.toFixed(3)),
    quoted: shorten(messageWithRefusal(record) || record.text, MESSAGE_LENGTH),
    file: record.file,
    line: record.line,
  };
}

export const evidenceTool = defineTool({
  title: 'Read lines of a CI run',
  description:
    'Shows a cited line of a run with the lines around it, also inside archives and compressed files.',
  arguments: {
    run: runArgument,
    file: text('The file as a reply cited it, or the end of its path.'),
    line: z.int().check(z.minimum(1), z.maximum(1e9), z.describe('Counts from 1.')),
    before: wholeNumber(0, `Lines before it. Default ${CONTEXT_LINES}; none in an audit log.`),
    after: wholeNumber(0, 'Lines after it, with the same default.'),
  },
  async answer({ run, file: given, line, offset = 0, ...context }, { open, signal }) {
    const opened = await open(run);
    const { path: file, source } = findFile(opened, given);
    const usual = source === 'audit' ? 0 : CONTEXT_LINES;
    const { before = usual, after = usual } = context;
    const first = Math.max(1, line - before);
    const count = Math.max(0, Math.min(line + after - first + 1 - offset, MOST_ENTRIES));
    const request = { file, from: first + offset, count };
    const { from, lines, totalLines } = await opened.requests.excerpt(request, signal);
    if (line > totalLines) throw new InputError(`${given} ends at line ${totalLines}.`);
    const quote = (whole: string, index: number): object => {
      const most = from + index === line ? CITED_LENGTH : MESSAGE_LENGTH;
      return {
        line: from + index,
        quoted: whole.length > most ? `${whole.slice(0, most)}…` : whole,
      };
    };
    return {
      head: { file, totalLines },
      entries: listed('lines', lines.map(quote)),
      total: Math.min(line + after, totalLines) - first + 1,
      disguise: opened.disguise,
    };
  },
});

function findFile(
  { triage, disguise }: ToolRun,
  given: string,
): ToolRun['triage']['files'][number] {
  const readings = disguise.readings(given);
  const exact = triage.files.find(({ path }) => readings.includes(path));
  const ends = readings.flatMap((reading) => [`/${reading}`, `!${reading}`]);
  const found = exact
    ? [exact]
    : triage.files.filter(({ path }) => ends.some((end) => path.endsWith(end)));
  if (found.length === 1) return found[0]!;
  const cause = found.length === 0 ? 'is not a file' : `is the end of ${found.length} paths`;
  throw new InputError(`${given} ${cause} of this run. query with countBy "file" lists its logs.`);
}
