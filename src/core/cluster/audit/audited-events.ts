import { toEvent } from '../../formats/documents';
import { entryFor, once, stringAt, valueAt } from '../../model/collections';
import type { RecordId } from '../../model/records';
import type { Store } from '../../store/store';
import { kindKey } from '../identity/kinds';
import { apiEvent, type SeenEvent } from '../observations';
import { type AuditLog, readInBatches, rowTest, rowValue } from './audit-log';

/** Events that survive as the bodies of the requests that wrote them. */
export class AuditedEvents {
  readonly all = once(() => this.read(this.parts().flatMap(({ ids }) => ids)));
  private readonly parts = once(() =>
    (this.audit.writes().get(kindKey('events'))?.parts ?? []).map(({ segment, rows }) => {
      const withBody = rows.filter(rowTest(segment, 'level', (level) => /^Request/.test(level)));
      return { segment, rows: withBody, ids: withBody.map((row) => segment.firstId + row) };
    }),
  );
  /** An Event is named after its object, with a suffix. */
  private readonly byObjectName = once(() => {
    const ids = new Map<string, RecordId[]>();
    for (const { segment, rows } of this.parts().filter((part) => part.rows.length > 0)) {
      const nameAt = rowValue(segment, 'name');
      for (const row of rows) {
        const name = nameAt(row).replace(/\.[^.]*$/, '');
        entryFor(ids, name, () => []).push(segment.firstId + row);
      }
    }
    return ids;
  });

  constructor(
    private readonly store: Store,
    private readonly audit: AuditLog,
  ) {}

  /** Those that may be about an object of this name. */
  about(name: string): Promise<SeenEvent[]> {
    return this.read(this.byObjectName().get(name) ?? []);
  }

  private async read(ids: readonly RecordId[]): Promise<SeenEvent[]> {
    const events = new Map<string, SeenEvent>();
    for await (const records of readInBatches(this.store, ids)) {
      for (const record of records) {
        const { requestObject, responseObject } = record.fields;
        const key = `${record.file} ${record.namespace} ${record.name ?? record.id}`;
        const body = toEvent(responseObject) ?? toEvent(requestObject);
        const event = body && apiEvent(body, record);
        const known = events.get(key);
        if (event) events.set(key, { ...event, first: event.first ?? record.time });
        else if (known && record.verb === 'patch') {
          const count =
            valueAt(requestObject, 'count') ?? valueAt(requestObject, 'series', 'count');
          known.count = Number(count) || known.count;
          known.message = stringAt(requestObject, 'message') ?? known.message;
          known.last = record.time;
        }
      }
    }
    return [...events.values()];
  }
}
