import { bodyIn, withoutCredentials } from '../../formats/documents';
import { listAt, once, stringAt, uniqueBy, valueAt } from '../../model/collections';
import type { Instant, RecordId, Row } from '../../model/records';
import type { Subject } from '../../model/subjects';
import { type AuditRecord, isDryRun } from '../audit/audit-log';
import { isController } from '../audit/clients';
import type { ObjectBody, Snapshot } from '../cluster';
import type { Sign } from '../identity/bearers';
import type { Catalogue } from '../identity/catalogue';
import type { Mentions } from '../identity/mentions';
import type { SeenBody } from '../observations';
import { bodyAfter } from './audited-bodies';
import { inOrder } from './order';

/** Beyond this, kubectl prints an age in hours. */
const MAX_PRECISE_AGE_MS = 3 * 3_600_000;

/** One audited write that succeeded. */
export interface Write {
  id: RecordId;
  time: Instant;
  verb: string;
  subresource: string | null;
  snapshot: Snapshot | null;
  /** Whether the object was gone after it; null where the audit level does not tell. */
  removes: boolean | null;
}

export interface History {
  writes: Write[];
  snapshots: Snapshot[];
}

/** Which of the things said of a name are about one object. */
export interface Share {
  object: Subject;
  mentions: Mentions;
  created: Instant | null;
  holds(sign: Sign): boolean;
}

export async function readHistory(catalogue: Catalogue, share: Share): Promise<History> {
  const { object, mentions } = share;
  const writes = await readWrites(catalogue, share);
  const seen: Snapshot[] = (mentions.bodies ?? [])
    .filter(({ about, time }) => share.holds({ ...about, time }))
    .map((printed) => ({
      ...printed,
      ...timeByAge(printed, share.created),
      body: safeBody(withoutGaps(printed), object),
    }));
  const dumps = (mentions.dumps ?? []).filter(({ data }) =>
    share.holds({ ...data, time: data.created ?? null }),
  );
  // A manifest among the artifacts says what was wanted. It must not pass for the last state.
  const isLive = ({ data }: (typeof dumps)[0]): boolean => !!(data.uid ?? data.created);
  // A must-gather dumps each pod twice.
  const versionsRead = new Set<number | undefined>();
  for (const { file, line, data } of dumps.some(isLive) ? dumps.filter(isLive) : dumps) {
    if (data.version && versionsRead.has(data.version)) continue;
    const [syntax, ...stretch] = data.text;
    const body =
      data.body ?? bodyIn(syntax, (await catalogue.store.readBytes(file, ...stretch)).toString());
    const isManifest = !data.uid && !data.created && !valueAt(body, 'status');
    if (!valueAt(body, 'metadata') || (isManifest && (mentions.bodies ?? mentions.writeIds)))
      continue;
    versionsRead.add(data.version);
    const place = { file, line, time: null, estimated: false, partial: false };
    seen.push({ ...place, body: safeBody(body, object) });
  }
  const audited = writes.flatMap(({ snapshot }) => snapshot ?? []);
  return { writes, snapshots: inOrder(audited, seen, object.kind) };
}

/** An age and an exact creation date a row better than the lines around it do. */
function timeByAge({ time, estimated, age }: SeenBody, created: Instant | null): Partial<Snapshot> {
  if ((time !== null && !estimated) || age == null || age > MAX_PRECISE_AGE_MS || created === null)
    return {};
  return { time: Math.max(time ?? 0, created + age), estimated: true };
}

/** What was not printed is left undefined, which would hide what another body has there. */
function withoutGaps({ body, partial }: SeenBody): unknown {
  return partial ? JSON.parse(JSON.stringify(body)) : body;
}

function safeBody(body: unknown, { kind }: Subject): ObjectBody {
  return withoutCredentials(body, kind) as ObjectBody;
}

async function readWrites(catalogue: Catalogue, share: Share): Promise<Write[]> {
  const { store } = catalogue;
  const { object, mentions } = share;
  const { sweeps } = await catalogue.index(mentions.key);
  const swept = sweeps.get(`${mentions.cluster}/${mentions.namespace ?? ''}`) ?? [];
  const rows = [...(mentions.writeIds ?? []), ...swept].map((id) => store.row(id));
  // An aggregated server logs again what kube-apiserver passed on to it.
  const ordered = uniqueBy(rows, ({ time, verb, user }) => `${time} ${verb} ${user}`)
    .filter(({ time }) => time !== null)
    .sort((a, b) => a.time! - b.time!);
  // Reading a record may mean expanding a compressed log.
  const records = await store.read(ordered.filter(saysMoreThanColumns).map(({ id }) => id));
  const fieldsById = new Map(records.map(({ id, fields }) => [id, fields]));
  const writes: Write[] = [];
  let before: unknown;
  for (const row of ordered) {
    const record = { ...row, fields: fieldsById.get(row.id) ?? {} };
    const { id, file, line, fields, verb = '', subresource = null } = record;
    const time = record.time!;
    const after = bodyAfter(record, object, before);
    const uid = after?.partial === false ? stringAt(after.body, 'metadata', 'uid') : undefined;
    const group = stringAt(fields, 'objectRef', 'apiGroup');
    if (isDryRun(record) || !share.holds({ uid, group, time })) continue;
    if (verb === 'deletecollection' && !after && !sweepsAway(record, writes, share)) continue;
    before = after?.body ?? before;
    const snapshot = after && auditedSnapshot({ file, line, time }, after, object);
    const removes = wasRemoved(record, after?.partial === false ? after.body : undefined);
    writes.push({ id, time, verb, subresource, snapshot, removes });
  }
  return writes;
}

/** With no bodies, only a person's or a test's request may be a dry run or have a selector. */
function saysMoreThanColumns({ level = '', verb = '', user = '', agent = '' }: Row): boolean {
  if (level.startsWith('Request')) return true;
  if (verb === 'deletecollection')
    return !/namespace-controller|kube-controller-manager/.test(user);
  return !isController(user, agent);
}

/** Masking costs more than parsing, so it waits until the body is asked for. */
function auditedSnapshot(
  place: Pick<Snapshot, 'file' | 'line' | 'time'>,
  { body, partial }: { body: unknown; partial: boolean },
  object: Subject,
): Snapshot {
  const masked = once(() => safeBody(body, object));
  return {
    ...{ ...place, estimated: false, partial },
    get body() {
      return masked();
    },
  };
}

/** For a `deletecollection` whose answer does not list the object. */
function sweepsAway({ fields, time }: AuditRecord, earlier: Write[], { mentions }: Share): boolean {
  if (valueAt(fields, 'responseObject', 'items')) return false;
  if (/[?&](?:label|field)Selector=[^&]/.test(stringAt(fields, 'requestURI') ?? '')) return false;
  if (earlier.some(({ verb }) => verb.startsWith('delete'))) return false;
  const isMadeLater = mentions.dumps?.every(({ data }) => (data.created ?? 0) > time!) ?? false;
  return earlier.length > 0 || (!mentions.writeIds && !isMadeLater);
}

function wasRemoved({ verb, fields }: AuditRecord, body: unknown): boolean | null {
  const isDelete = verb === 'delete' || verb === 'deletecollection';
  if (!body)
    return isDelete && stringAt(fields, 'responseObject', 'kind') === 'Status' ? true : null;
  if (!isDelete && !stringAt(body, 'metadata', 'deletionTimestamp')) return false;
  // A collection is answered as it was before the deletion, so a running pod's grace is not shown.
  const isRunningPod = verb === 'deletecollection' && !!stringAt(body, 'spec', 'nodeName');
  return (
    listAt(body, 'metadata', 'finalizers').length === 0 &&
    listAt(body, 'spec', 'finalizers').length === 0 &&
    !valueAt(body, 'metadata', 'deletionGracePeriodSeconds') &&
    !(isRunningPod && !/^(?:Succeeded|Failed)$/.test(stringAt(body, 'status', 'phase') ?? ''))
  );
}
