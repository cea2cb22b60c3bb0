import { isBadCondition, readConditions } from '../../model/health';
import type { ConditionChange, FieldChange, Revision } from '../../model/objects';
import type { Position } from '../../model/records';
import type { ApiRequest, ClusterObject, Snapshot } from '../cluster';
import { fieldChanges } from './changes';

/** A revision, with the request that tells who made it. */
export type WrittenRevision = Omit<Revision, 'test'> & { request?: ApiRequest };

/** Oldest first. Writes that changed nothing but noise are only counted. */
export async function findRevisions(
  object: ClusterObject,
): Promise<{ revisions: WrittenRevision[]; folded: number }> {
  const place = ({ file, line }: Position): string => `${line} ${file}`;
  const writes = new Map((await object.writes()).map((write) => [place(write), write]));
  const withoutBody = new Set(writes.values());
  const revisions: WrittenRevision[] = [];
  let folded = 0;
  let before: Snapshot | undefined;
  let wasPrinted = false;
  for (const snapshot of await object.snapshots()) {
    const request = writes.get(place(snapshot));
    const isPrinted = !request && snapshot.partial;
    // A printout that an audited body already covers would only blur the next comparison.
    if (isPrinted && before && !wasPrinted && writes.size > withoutBody.size) continue;
    const isFirst = !before && request?.verb !== 'create';
    const all = isFirst
      ? await patchedFields(request)
      : fieldChanges(before?.body ?? {}, snapshot.body);
    const changes = isPrinted || wasPrinted ? all.filter(isKnownOnBothSides) : all;
    [before, wasPrinted] = [snapshot, isPrinted];
    if (request) withoutBody.delete(request);
    if (isFirst || changes.length > 0 || request?.verb.startsWith('delete')) {
      revisions.push(revision(snapshot, request, changes, isFirst ? 'first' : 'compared'));
    } else if (request && object.kind === 'Secret') {
      // A new value looks just like the old one, since neither is kept.
      withoutBody.add(request);
    } else if (request) folded++;
  }
  for (const request of withoutBody) {
    revisions.push(revision(request, request, [], 'unknown'));
  }
  return { revisions: byTime(revisions), folded };
}

function revision(
  { file, line, time }: Pick<Snapshot, 'file' | 'line' | 'time'>,
  request: ApiRequest | undefined,
  changes: FieldChange[],
  content: Revision['content'],
): WrittenRevision {
  const { verb = 'observed', subresource = null, user = null, agent = null } = request ?? {};
  return { time, verb, subresource, user, agent, changes, content, file, line, request };
}

function isKnownOnBothSides({ from, to }: FieldChange): boolean {
  return from !== null && to !== null && from !== '' && to !== '';
}

/** With no earlier body, a patch still says what it set. */
async function patchedFields(request: ApiRequest | undefined): Promise<FieldChange[]> {
  const patch = request?.verb === 'patch' ? (await request.detail()).request : null;
  return patch && typeof patch === 'object' && !Array.isArray(patch) ? fieldChanges({}, patch) : [];
}

/** What has no time stays after what came before it. */
function byTime(revisions: WrittenRevision[]): WrittenRevision[] {
  const next = new Map<WrittenRevision, number>();
  let time = Infinity;
  for (const each of revisions.filter(({ content }) => content !== 'unknown').reverse()) {
    next.set(each, (time = each.time ?? time));
  }
  const sortTime = (each: WrittenRevision): number =>
    Math.min(each.time ?? next.get(each)!, Number.MAX_VALUE);
  return revisions.sort((a, b) => sortTime(a) - sortTime(b));
}

/** Each time that a condition took another status or reason. */
export async function findConditionChanges(object: ClusterObject): Promise<ConditionChange[]> {
  const changes: ConditionChange[] = [];
  const latest = new Map<string, ConditionChange>();
  for (const { file, line, time, partial, body } of await object.snapshots()) {
    for (const condition of readConditions(body)) {
      const { type, status } = condition;
      const [reason, message] = [condition.reason || null, condition.message || null];
      const known = latest.get(type);
      if (known?.status === status && (known.reason === reason || (partial && !reason))) continue;
      const since = known?.status === status ? null : condition.since;
      // The stamp is cut to the second, so the write that carried it is more exact.
      const isFresh = since === null || (time !== null && time - since < 2000);
      const bad = isBadCondition(condition);
      latest.set(type, {
        time: isFresh ? time : since,
        type,
        status,
        reason,
        message,
        bad,
        file,
        line,
      });
      changes.push(latest.get(type)!);
    }
  }
  return changes.sort((a, b) => (a.time ?? Number.MAX_VALUE) - (b.time ?? Number.MAX_VALUE));
}
