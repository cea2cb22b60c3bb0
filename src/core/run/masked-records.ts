import { mapText } from '../model/map-text';
import { MASK } from '../model/masking/mask';
import { findNamedValues } from '../model/masking/named-values';
import type { FullRecord, RecordId } from '../model/records';
import type { ColumnStore } from '../store/column-store';
import { maskForRun } from './known-secrets';

/** A line of base64, perhaps after a prefix that no reader knew. */
const BODY_LINE = /(?:^|\s)([A-Za-z\d+/]{2,76}={0,2})$/;
const LINE_OF_KEY =
  /BEGIN [A-Z\d ]{0,30}PRIVATE KEY-----$|(?:^|\s)(?![\da-f]+$)[A-Za-z\d+/]{64,76}$/;
const TAIL = 100;
/** The value of a container's variable, or a line of a YAML block. */
const LONE_VALUE = /^\s*"?value"?: |^ +[^\s:][^\n:]*$/;
const LINES_ABOVE = 4;

/**
 * Reads records for display. What is printed into a log is a record a line, so the short last line
 * of a key, or a value below its name, can be told only by the records before it.
 */
export async function readMasked(
  store: ColumnStore,
  ids: readonly RecordId[],
): Promise<FullRecord[]> {
  const records = await maskForRun(store, await store.read(ids));
  const suspects = records.flatMap((record) => {
    if (record.source === 'audit') return [];
    const reach = LONE_VALUE.test(record.message) ? LINES_ABOVE : Number(keyLineIn(record) !== '');
    const above = Array.from({ length: reach }, (_, index) => record.id - reach + index);
    return reach > 0 ? { record, above: above.filter((id) => store.has(id)) } : [];
  });
  const earlier = await store.read([...new Set(suspects.flatMap(({ above }) => above))]);
  const messages = new Map(earlier.map(({ id, message }) => [id, message]));
  for (const { record, above } of suspects) {
    const secret = secretIn(
      record,
      above.map((id) => messages.get(id)!.slice(-2 * TAIL)).join('\n'),
    );
    if (secret === '') continue;
    const hide = (text: string): string => text.replaceAll(secret, MASK);
    const { text, message, fields } = record;
    Object.assign(record, mapText({ text, message, fields }, hide));
  }
  return records;
}

function secretIn(record: FullRecord, above: string): string {
  if (LINE_OF_KEY.test(above.slice(-TAIL)) && keyLineIn(record)) return keyLineIn(record);
  const text = `${above}\n${record.message}`;
  const span = findNamedValues(text).find(({ end }) => end > above.length + 1);
  return span ? text.slice(Math.max(span.start, above.length), span.end).trim() : '';
}

function keyLineIn({ message }: FullRecord): string {
  const body = BODY_LINE.exec(message.slice(-TAIL))?.[1] ?? '';
  return body.length % 4 === 0 || body.length === 70 ? body : '';
}
