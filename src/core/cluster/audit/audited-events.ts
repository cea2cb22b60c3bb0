import { toEvent } from '../../formats/documents';
import { entryFor, once, stringAt, valueAt } from '../../model/collections';
import type { RecordId } from '../../model/records';
import type { Store } from '../../store/store';
import { kindKey } from '../identity/kinds';
import { apiEvent, type SeenEvent } from '../observations';
import { readEvents, rowValue, WITH_BODY, writesOfKind } from './audit-log';

const EVENT_WRITES = { ...writesOfKind(kindKey('events')), level: WITH_BODY };
/** An Event names its object, and a patch of one counts it again or words it anew. */
const EVENT_MEMBER = /"(?:involvedObject|regarding|count|message)"/;

/** Events that survive as the bodies of the requests that wrote them. */
export class AuditedEvents {
  readonly all = once(async () => this.read(await this.store.selectInFileOrder(EVENT_WRITES)));
  /** An Event is named after its object, with a suffix. */
  private readonly byObjectName = once(async () => {
    const ids = new Map<string, RecordId[]>();
    for (const segment of await this.store.selectColumns(EVENT_WRITES)) {
      const nameAt = rowValue(segment, 'name');
      for (let row = 0; row < segment.count; row++) {
        const name = nameAt(row).replace(/\.[^.]*$/, '');
        entryFor(ids, name, () => []).push(segment.idAt(row));
      }
    }
    return ids;
  });

  constructor(private readonly store: Store) {}

  /** Those that may be about an object of this name. */
  async about(name: string): Promise<SeenEvent[]> {
    return this.read((await this.byObjectName()).get(name) ?? []);
  }

  private async read(ids: readonly RecordId[]): Promise<SeenEvent[]> {
    const events = new Map<string, SeenEvent>();
    for await (const audited of readEvents(this.store, ids, (text) => EVENT_MEMBER.test(text))) {
      for (const [id, { requestObject, responseObject }] of audited) {
        const record = this.store.row(id);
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
