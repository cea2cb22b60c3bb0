import { stringAt } from '../../model/collections';
import type { Instant, RecordId, TextField } from '../../model/records';
import { maskSecrets, maskSecretsIn } from '../../model/secrets';
import type { Subject } from '../../model/subjects';
import type { Segment } from '../../store/store';
import type { ApiRequest, RequestFilter } from '../cluster';
import type { Catalogue } from '../identity/catalogue';
import { builtInKind, kindKey } from '../identity/kinds';
import {
  isFinalStage,
  QUESTION,
  readInBatches,
  rowsWhere,
  rowsWithCode,
  rowTest,
  statusTable,
  WRITE_VERBS,
} from './audit-log';
import { isController } from './clients';

/** Holds only its place, and looks in the columns for the rest. */
class AuditedRequest implements ApiRequest {
  constructor(
    private readonly catalogue: Catalogue,
    private readonly segment: Segment,
    private readonly row: number,
    readonly time: Instant,
  ) {}

  get id(): RecordId {
    return this.segment.firstId + this.row;
  }

  get file(): string {
    return this.segment.file;
  }

  get line(): number {
    return this.segment.lines()[this.row]!;
  }

  get code(): number {
    return this.segment.codes()[this.row]!;
  }

  get verb(): string {
    return this.value('verb');
  }

  get resource(): string {
    return this.value('resource');
  }

  get subresource(): string | null {
    return this.value('subresource') || null;
  }

  get user(): string {
    return this.value('user');
  }

  get agent(): string {
    return this.value('agent');
  }

  get byController(): boolean {
    return isController(this.user, this.agent);
  }

  get target(): Subject {
    const { catalogue, resource } = this;
    const hasNamespace = builtInKind(kindKey(resource))?.hasNamespace ?? true;
    const cluster = catalogue.clusterOfFile(this.file);
    return {
      kind: catalogue.spell(resource),
      namespace: (hasNamespace && this.value('namespace')) || null,
      name: this.value('name') || catalogue.audit.generatedName(this.id),
      ...(cluster && { cluster }),
    };
  }

  async detail(): ReturnType<ApiRequest['detail']> {
    const { fields } = (await this.catalogue.store.read([this.id]))[0]!;
    const { objectRef, requestObject = null, responseObject = null } = fields;

    // `objectRef` is what tells a patch of a Secret from any other.
    const masked = maskSecretsIn({ objectRef, requestObject, responseObject });
    return {
      message: messageIn(fields),
      request: masked.requestObject,
      response: masked.responseObject,
    };
  }

  private value(field: TextField): string {
    return this.segment.valueAt(field, this.row);
  }
}

function messageIn(fields: unknown): string | null {
  const message =
    stringAt(fields, 'responseStatus', 'message') ?? stringAt(fields, 'responseObject', 'message');
  return message ? maskSecrets(message) : null;
}

export async function readMessages(
  { store }: Catalogue,
  requests: readonly ApiRequest[],
): Promise<Map<RecordId, string | null>> {
  const messages = new Map<RecordId, string | null>();
  for await (const records of readInBatches(
    store,
    requests.map(({ id }) => id).sort((a, b) => a - b),
  )) {
    for (const { id, fields } of records) messages.set(id, messageIn(fields));
  }
  return messages;
}

export function requestAt(catalogue: Catalogue, id: RecordId): ApiRequest {
  const segment = catalogue.segmentHolding(id);
  const row = id - segment.firstId;
  return new AuditedRequest(catalogue, segment, row, segment.times()[row]!);
}

export async function findRequests(
  catalogue: Catalogue,
  filter: RequestFilter,
): Promise<ApiRequest[]> {
  const { from = -Infinity, to = Infinity } = filter;
  const requests: AuditedRequest[] = [];
  const unnamed: RecordId[] = [];
  const range = { from: filter.from, to: filter.to };
  for (const segment of catalogue.store.segments({ source: 'audit', ...range })) {
    const rows = matchingRows(segment, filter);
    if (rows.length === 0) continue;
    const [times, statuses] = [segment.times(), segment.codes()];
    const hasAnswer = rowTest(segment, 'level', (level) => level === 'RequestResponse');
    for (const row of rows) {
      const time = times[row]!;
      if (!(time >= from && time <= to)) continue;
      requests.push(new AuditedRequest(catalogue, segment, row, time));
      if (statuses[row] === 201 && hasAnswer(row) && segment.text('name').codes[row] === 0) {
        unnamed.push(segment.firstId + row);
      }
    }
  }
  await catalogue.audit.readGeneratedNames(unnamed);
  return requests.sort((a, b) => a.time - b.time);
}

function matchingRows(segment: Segment, filter: RequestFilter): Uint16Array {
  const { codes, namespace, resource, byController } = filter;
  let rows = codes
    ? rowsWithCode(
        segment.codes(),
        statusTable((code) => codes.includes(code)),
      )
    : rowsWhere(segment, 'verb', (verb) => WRITE_VERBS.includes(verb));
  const keep = (field: TextField, test: (value: string) => boolean): void => {
    if (rows.length > 0) rows = rowsWhere(segment, field, test, rows);
  };
  if (resource !== undefined) keep('resource', (value) => kindKey(value) === kindKey(resource));
  else if (!codes) keep('resource', (value) => value !== '' && !QUESTION.test(value));
  if (namespace !== undefined) keep('namespace', (value) => value === namespace);
  keep('stage', isFinalStage);
  if (byController === undefined || rows.length === 0) return rows;
  const [users, agents] = [segment.text('user'), segment.text('agent')];
  const verdicts = new Map<number, boolean>();
  return rows.filter((row) => {
    const [user, agent] = [users.codes[row]!, agents.codes[row]!];
    const pair = (user << 16) | agent;
    let verdict = verdicts.get(pair);
    if (verdict === undefined) {
      verdicts.set(pair, (verdict = isController(users.values[user]!, agents.values[agent]!)));
    }
    return verdict === byController;
  });
}
