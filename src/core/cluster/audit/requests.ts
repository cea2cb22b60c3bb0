import { entryFor, listAt, once, stringAt } from '../../model/collections';
import type { Instant, RecordId, TextField } from '../../model/records';
import { maskSecretsIn } from '../../model/secrets';
import type { Subject } from '../../model/subjects';
import type { Columns } from '../../store/store';
import type { Answer, ApiRequest, RequestFilter } from '../cluster';
import type { Catalogue } from '../identity/catalogue';
import { builtInKind, kindKey } from '../identity/kinds';
import { isFinalStage, isStoredResource, readEvents, WRITE_VERBS } from './audit-log';
import { isController } from './clients';

/** Holds only its place, and looks in the columns for the rest. */
class AuditedRequest implements ApiRequest {
  constructor(
    private readonly catalogue: Catalogue,
    private readonly segment: Columns,
    private readonly row: number,
    readonly time: Instant,
  ) {}

  get id(): RecordId {
    return this.segment.idAt(this.row);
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

  get namespace(): string | null {
    const hasNamespace = builtInKind(kindKey(this.resource))?.hasNamespace ?? true;
    return (hasNamespace && this.value('namespace')) || null;
  }

  get target(): Subject {
    const { catalogue, resource, namespace } = this;
    const cluster = catalogue.clusterOfFile(this.file);
    return {
      kind: catalogue.spell(resource),
      namespace,
      name: this.value('name') || catalogue.generatedNames.get(this.id),
      ...(cluster && { cluster }),
    };
  }

  async detail(): ReturnType<ApiRequest['detail']> {
    const { fields } = (await this.catalogue.store.read([this.id]))[0]!;
    const { objectRef, requestObject = null, responseObject = null } = fields;

    // `objectRef` is what tells a patch of a Secret from any other.
    const message = messageIn(fields);
    const masked = maskSecretsIn({ objectRef, requestObject, responseObject, message });
    return {
      message: masked.message,
      request: masked.requestObject,
      response: masked.responseObject,
    };
  }

  private value(field: TextField): string {
    return this.segment.valueAt(field, this.row);
  }
}

function messageIn(fields: unknown): string | null {
  return (
    (stringAt(fields, 'responseStatus', 'message') ??
      stringAt(fields, 'responseObject', 'message')) ||
    null
  );
}

export async function readAnswers(
  { store }: Catalogue,
  requests: readonly ApiRequest[],
): Promise<Map<RecordId, Answer>> {
  const answers = new Map<RecordId, Answer>();
  const ids = requests.map(({ id }) => id).sort((a, b) => a - b);
  for await (const events of readEvents(store, ids)) {
    for (const [id, event] of events) {
      const [pod] = listAt(event, 'user', 'extra', 'authentication.kubernetes.io/pod-name');
      answers.set(id, { message: messageIn(event), pod: typeof pod === 'string' ? pod : null });
    }
  }
  return answers;
}

export function requestAt(catalogue: Catalogue, id: RecordId): ApiRequest {
  const segment = catalogue.segmentHolding(id);
  const row = id - segment.firstId;
  return new AuditedRequest(catalogue, segment, row, segment.times()[row]!);
}

export async function findRequests(
  catalogue: Catalogue,
  {
    from = -Infinity,
    to = Infinity,
    namespace,
    resource,
    verb,
    user,
    codes,
    byController,
  }: RequestFilter,
): Promise<ApiRequest[]> {
  const matches = await catalogue.store.selectColumns({
    ...{ source: 'audit', from, to, namespace, user, stage: isFinalStage },
    ...(codes
      ? { code: (code) => codes.includes(code) }
      : { verb: WRITE_VERBS, resource: isStoredResource }),
    ...(verb !== undefined && { verb }),
    ...(resource !== undefined && { resource: (name) => kindKey(name) === kindKey(resource) }),
  });
  const requests: AuditedRequest[] = [];
  const unnamed: RecordId[] = [];
  for (const segment of matches) {
    const [times, statuses] = [segment.times(), segment.codes()];
    const isByController = controllerTest(segment);
    for (let row = 0; row < segment.count; row++) {
      if (byController !== undefined && isByController(row) !== byController) continue;
      requests.push(new AuditedRequest(catalogue, segment, row, times[row]!));
      const isAnswered =
        statuses[row] === 201 && segment.valueAt('level', row) === 'RequestResponse';
      if (isAnswered && !segment.valueAt('name', row)) unnamed.push(segment.idAt(row));
    }
  }
  await catalogue.generatedNames.read(unnamed);
  return requests.sort((a, b) => a.time - b.time);
}

function controllerTest(segment: Columns): (row: number) => boolean {
  const columns = once(() => [segment.text('user'), segment.text('agent')] as const);
  const verdicts = new Map<number, boolean>();
  return (row) => {
    const [users, agents] = columns();
    const [user, agent] = [users.codes[row]!, agents.codes[row]!];
    const judge = (): boolean => isController(users.values[user]!, agents.values[agent]!);
    return entryFor(verdicts, (user << 16) | agent, judge);
  };
}
