import ndjson from 'ndjson';
import { eventColumns, isEvent, provesAuditLog } from '../../../src/core/formats/audit/event';

/** What a JSON-lines audit log holds, by the `ndjson` package and brute force. */
export function readWithNdjson(bytes) {
  const result = { rows: [], events: [], skipped: [] };
  const parser = ndjson.parse({ strict: false });
  const parse = (text) => {
    // In a list, so that a line of `null` does not end the stream.
    parser.write(`[${text}]\n`);
    const items = parser.read();
    return items?.length === 1 ? items[0] : undefined;
  };
  for (const [index, text] of bytes.toString().split('\n').entries()) {
    if (/^[\0 \t\r]*$/.test(text)) continue;
    const data = parse(withoutPadding(text));
    if (!isEvent(data)) result.skipped.push(index + 1);
    const events = data === undefined ? eventsAtEnd(text, parse) : [data].filter(isEvent);
    for (const event of events) {
      const { text: fields, ...numbers } = eventColumns(event);
      const row = { line: index + 1, ...numbers, server: 'kube-apiserver' };
      for (const [field, value] of Object.entries(fields))
        row[field] = value?.toWellFormed().replaceAll('\n', ' ');
      result.rows.push(row);
      result.events.push(event);
    }
  }
  return result;
}

function eventsAtEnd(text, parse) {
  const rest = withoutPadding(text);
  if (!rest.endsWith('}')) return [];
  for (const { index } of rest.matchAll(/\{/g)) {
    const data = parse(rest.slice(index));
    if (!isEvent(data)) continue;
    return [...eventsAtEnd(rest.slice(0, index), parse), ...[data].filter(provesAuditLog)];
  }
  return [];
}

function withoutPadding(text) {
  return text.replace(/^[\0 \t\r]+|[\0 \t\r]+$/g, '');
}
