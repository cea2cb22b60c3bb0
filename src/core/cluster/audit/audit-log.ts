import { entryFor, once, stringAt, valueAt } from '../../model/collections';
import type { FullRecord, RecordId, Row, TextField } from '../../model/records';
import type { Segment, Store } from '../../store/store';
import { kindKey } from '../identity/kinds';

export const WRITE_VERBS = ['create', 'update', 'patch', 'delete', 'deletecollection'];
/** A request is logged again when it ends. */
const EARLY_STAGES = ['RequestReceived', 'ResponseStarted'];
/** These are questions, though their verb is `create`. */
export const QUESTION = /reviews$/;
/** Subresources that change nothing. */
const CONNECTIONS = ['token', 'exec', 'attach', 'portforward', 'proxy'];
/** Parsed records that die young cost the garbage collector nothing. */
const BATCH = 400;
const EVERY_ROW: Uint16Array = new Uint16Array(1 << 16).map((_, row) => row);

/** Rows of one segment, in file order. */
export interface SegmentRows {
  segment: Segment;
  rows: number[];
}

/** Tests each distinct value once, and then any row by its code. */
export function rowTest(
  segment: Segment,
  field: TextField,
  test: (value: string) => boolean,
): (row: number) => boolean {
  const { values, codes } = segment.text(field);
  const passes = values.map(test);
  return (row) => passes[codes[row]!]!;
}

/** The rows whose value passes, out of `rows` or else all. Its loop calls nothing, so it is fast at once. */
export function rowsWhere(
  segment: Segment,
  field: TextField,
  test: (value: string) => boolean,
  rows?: Uint16Array,
): Uint16Array {
  const { values, codes } = segment.text(field);
  const passes = Uint8Array.from(values, (value) => Number(test(value)));
  return rows && !passes.includes(0) ? rows : rowsWithCode(codes, passes, rows);
}

/** `passes` holds 1 for each code that is wanted. */
export function rowsWithCode(
  codes: Uint16Array,
  passes: Uint8Array,
  rows = EVERY_ROW,
): Uint16Array {
  const kept = new Uint16Array(Math.min(rows.length, codes.length));
  let count = 0;
  for (let at = 0; at < kept.length; at++) {
    const row = rows[at]!;
    kept[count] = row;
    count += passes[codes[row]!]!;
  }
  return kept.subarray(0, count);
}

export function statusTable(test: (code: number) => boolean): Uint8Array {
  return new Uint8Array(1000).map((_, code) => Number(test(code)));
}

export function rowValue(segment: Segment, field: TextField): (row: number) => string {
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

export type AuditRecord = Row & Pick<FullRecord, 'fields'>;

export function isDryRun({ fields }: AuditRecord): boolean {
  const inBody = valueAt(fields, 'requestObject', 'dryRun');
  return /[?&]dryRun=/.test(stringAt(fields, 'requestURI') ?? '') || Array.isArray(inBody);
}

/** The writes that succeeded, found from columns alone. */
export class AuditLog {
  /** By the key of their kind. */
  readonly writes = once(() => this.findWrites());
  private readonly generatedNames = new Map<RecordId, string>();

  constructor(private readonly store: Store) {}

  /** Learns the names that the server chose for these creates, where the answer was logged. */
  async readGeneratedNames(ids: readonly RecordId[]): Promise<void> {
    const unread = ids.filter((id) => !this.generatedNames.has(id));
    for await (const records of readInBatches(this.store, unread)) {
      for (const { id, fields } of records) {
        this.generatedNames.set(id, stringAt(fields, 'responseObject', 'metadata', 'name') ?? '');
      }
    }
  }

  generatedName(id: RecordId): string {
    return this.generatedNames.get(id) ?? '';
  }

  private findWrites(): Map<string, { resource: string; parts: SegmentRows[] }> {
    const byKind = new Map<string, { resource: string; parts: SegmentRows[] }>();
    const succeeded = statusTable((code) => code < 300);
    for (const segment of this.store.segments({ source: 'audit' })) {
      let rows = rowsWhere(segment, 'verb', (verb) => WRITE_VERBS.includes(verb));
      rows = rowsWithCode(segment.codes(), succeeded, rows);
      rows = rowsWhere(segment, 'stage', isFinalStage, rows);
      rows = rowsWhere(segment, 'subresource', (name) => !CONNECTIONS.includes(name), rows);
      const { values, codes } = segment.text('resource');
      const rowsByCode = values.map((): number[] => []);
      for (let at = 0; at < rows.length; at++) rowsByCode[codes[rows[at]!]!]!.push(rows[at]!);
      rowsByCode.forEach((rows, code) => {
        const resource = values[code]!;
        if (!resource || rows.length === 0 || QUESTION.test(resource)) return;
        const writes = entryFor(byKind, kindKey(resource), () => ({ resource, parts: [] }));
        writes.parts.push({ segment, rows });
      });
    }
    return byKind;
  }
}
