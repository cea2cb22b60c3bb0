import { type AuditEvent, parseEvent } from '../../formats/audit/event';
import { stringAt, valueAt } from '../../model/collections';
import type { FullRecord, RecordId, Row, TextField } from '../../model/records';
import type { Columns, Filter, Store } from '../../store/store';
import { kindKey } from '../identity/kinds';

export const WRITE_VERBS = ['create', 'update', 'patch', 'delete', 'deletecollection'];
/** A request is logged again when it ends. */
const EARLY_STAGES = ['RequestReceived', 'ResponseStarted'];
/** These are questions, though their verb is `create`. */
const QUESTION = /reviews$/;
/** Subresources that change nothing. */
const CONNECTIONS = ['token', 'exec', 'attach', 'portforward', 'proxy'];
/** Parsed records that die young cost the garbage collector nothing. */
const BATCH = 400;
export const WITH_BODY = ['Request', 'RequestResponse'];

/** The writes that succeeded. */
export const WRITES: Filter = {
  source: 'audit',
  verb: WRITE_VERBS,
  code: (code) => code < 300,
  stage: isFinalStage,
  subresource: (name) => !CONNECTIONS.includes(name),
  resource: isStoredResource,
};

export function isStoredResource(resource: string): boolean {
  return resource !== '' && !QUESTION.test(resource);
}

export function writesOfKind(key: string): Filter {
  return { ...WRITES, resource: (name) => isStoredResource(name) && kindKey(name) === key };
}

/** Tests each distinct value once, and then any row by its code. */
export function rowTest(
  segment: Columns,
  field: TextField,
  test: (value: string) => boolean,
): (row: number) => boolean {
  const { values, codes } = segment.text(field);
  const passes = values.map(test);
  return (row) => passes[codes[row]!]!;
}

export function rowValue(segment: Columns, field: TextField): (row: number) => string {
  const { values, codes } = segment.text(field);
  return (row) => values[codes[row]!]!;
}

export function isFinalStage(stage: string): boolean {
  return !EARLY_STAGES.includes(stage);
}

/** Reads any number of records without holding them all. */
export async function* readInBatches(
  store: Store,
  ids: readonly RecordId[],
): AsyncGenerator<FullRecord[]> {
  for (let from = 0; from < ids.length; from += BATCH) {
    yield await store.read(ids.slice(from, from + BATCH));
  }
}

/** The audit events that `isWanted` picks by their text. It spares the columns, and parsing the rest. */
export async function* readEvents(
  store: Store,
  ids: readonly RecordId[],
  isWanted: (text: string) => boolean = () => true,
): AsyncGenerator<[RecordId, AuditEvent][]> {
  for (let from = 0; from < ids.length; from += BATCH) {
    const texts = await store.readTexts(ids.slice(from, from + BATCH));
    yield texts.flatMap((text, at) =>
      isWanted(text) ? [[ids[from + at]!, parseEvent(text)]] : [],
    );
  }
}

export type AuditRecord = Row & Pick<FullRecord, 'fields'>;

export function isDryRun({ fields }: AuditRecord): boolean {
  const inBody = valueAt(fields, 'requestObject', 'dryRun');
  return /[?&]dryRun=/.test(stringAt(fields, 'requestURI') ?? '') || Array.isArray(inBody);
}

/** The names that the server chose for creates, where the answer was logged. */
export class GeneratedNames {
  private readonly names = new Map<RecordId, string>();

  constructor(private readonly store: Store) {}

  async read(ids: readonly RecordId[]): Promise<void> {
    const unread = ids.filter((id) => !this.names.has(id));
    for await (const events of readEvents(this.store, unread)) {
      for (const [id, event] of events) {
        this.names.set(id, stringAt(event, 'responseObject', 'metadata', 'name') ?? '');
      }
    }
  }

  get(id: RecordId): string {
    return this.names.get(id) ?? '';
  }
}
