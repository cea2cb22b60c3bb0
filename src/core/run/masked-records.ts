import { mapText } from '../model/map-text';
import { MASK } from '../model/masking/mask';
import type { FullRecord, RecordId } from '../model/records';
import { maskSecretsIn } from '../model/secrets';
import type { ColumnStore } from '../store/column-store';

/** A line of base64, perhaps after a prefix that no reader knew. */
const BODY_LINE = /(?:^|\s)([A-Za-z\d+/]{2,76}={0,2})$/;
const LINE_OF_KEY =
  /BEGIN [A-Z\d ]{0,30}PRIVATE KEY-----$|(?:^|\s)(?![\da-f]+$)[A-Za-z\d+/]{64,76}$/;
const TAIL = 100;

/**
 * Reads records for display. A key printed into a log is a record a line, and its short last line
 * can be told from a word only by the line before it.
 */
export async function readMasked(
  store: ColumnStore,
  ids: readonly RecordId[],
): Promise<FullRecord[]> {
  const records = maskSecretsIn(await store.read(ids));
  const suspects = records.flatMap((record) => {
    const body = record.source !== 'audit' && BODY_LINE.exec(record.message.slice(-TAIL))?.[1];
    const fits = body && (body.length % 4 === 0 || body.length === 70);
    return fits && store.has(record.id - 1) ? { record, body } : [];
  });
  const previous = await store.read(suspects.map(({ record }) => record.id - 1));
  suspects.forEach(({ record, body }, index) => {
    if (!LINE_OF_KEY.test(previous[index]!.message.slice(-TAIL))) return;
    Object.assign(record, {
      text: record.text.replaceAll(body, MASK),
      message: record.message.replaceAll(body, MASK),
      fields: mapText(record.fields, (text) => text.replaceAll(body, MASK)),
    });
  });
  return records;
}
