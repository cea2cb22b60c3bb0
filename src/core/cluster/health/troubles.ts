import { groupBy, uniqueBy } from '../../model/collections';
import type { Ending } from '../../model/health';
import type { Instant, TimeRange } from '../../model/records';
import { STAMP_MS } from '../../model/time';
import type { ClusterEvent, ClusterObject } from '../cluster';
import { listComplaints, type Complaint } from './complaints';
import { findWorkload } from './fields';
import type { CureTest } from './progress';

/** One kind of complaint about one workload's objects, and how it ended. */
export interface Trouble {
  key: string;
  workloads: ClusterObject[];
  objects: ClusterObject[];
  /** Oldest first. */
  complaints: Complaint[];
  range: TimeRange | null;
  ending: Ending;
  /** Its cure would have left an Event, so it does not end by going quiet. */
  endsAloud: boolean;
}

export interface TroubleQuery {
  /** Says which trouble a complaint tells of, if any. */
  classify(complaint: Complaint): string | null;
  cured: CureTest;
  /** An object has one such trouble at a time, so the next ends the last. */
  exclusive?: boolean;
  /** It keeps the object from ever working, so it began when the object did. */
  fromBirth?: boolean;
}

/** The worst first. */
const ENDINGS = ['lasted', 'unknown', 'removed', 'recovered'] as const;

export async function findTroubles(
  objects: readonly ClusterObject[],
  query: TroubleQuery,
): Promise<Trouble[]> {
  const byController = new Map<ClusterObject, Trouble[]>();
  for (const object of objects) {
    const groups = groupBy(await listComplaints(object), query.classify);
    groups.delete(null);
    for (const [key, complaints] of groups) {
      const others = [...groups.values()].filter((other) => other !== complaints).flat();
      const trouble = await follow(object, key!, complaints, others, query);
      const [owner] = await object.owners();
      const controller = owner && owner.kind !== 'Node' ? owner : object;
      if (!byController.has(controller)) byController.set(controller, []);
      byController.get(controller)!.push(trouble);
    }
  }
  const troubles: Trouble[] = [];
  for (const replicas of byController.values()) {
    for (const alike of groupBy(replicas, ({ key }) => key).values()) {
      const open = alike.filter(({ ending }) => ending !== 'recovered');
      troubles.push(await unlessReplaced(join(open.length > 0 ? open : alike), query));
    }
  }
  return troubles;
}

/** Makes one of those that share a root and were never cured. A null root keeps a trouble apart. */
export function mergeTroubles(
  troubles: readonly Trouble[],
  root: (trouble: Trouble) => string | null,
): Trouble[] {
  const groups = groupBy(troubles, (trouble) => {
    const shared = trouble.ending === 'recovered' ? null : root(trouble);
    return shared === null ? trouble : `${trouble.objects[0]!.cluster}\0${shared}`;
  });
  return [...groups.values()].map(join);
}

async function follow(
  object: ClusterObject,
  key: string,
  complaints: Complaint[],
  others: Complaint[],
  { cured, exclusive, fromBirth }: TroubleQuery,
): Promise<Trouble> {
  const { created, deleted } = await object.life();
  const seen = spanning(complaints.flatMap(({ first, last }) => [first, last]));
  const isFirst = !others.some(({ first }) => first !== null && seen && first < seen.from);
  const workedAt = fromBirth ? (await cured(object, null))?.time : null;
  const from =
    fromBirth && isFirst && !(seen && (workedAt ?? Infinity) < seen.from - STAMP_MS)
      ? (created ?? seen?.from)
      : seen?.from;
  const trouble = (ending: Ending, end: Instant | null | undefined): Trouble => ({
    ...{
      key,
      workloads: [workload],
      objects: [object],
      complaints,
      ending,
      endsAloud: !!fromBirth,
    },
    range: spanning([from, seen?.to, end]),
  });
  const workload = await findWorkload(object);

  const next = exclusive && seen ? others.find(({ last }) => (last ?? 0) > seen.to) : undefined;
  if (next) return trouble('recovered', Math.max(next.first ?? 0, seen!.to));
  const cure = await cured(object, seen?.to ?? null);
  if (cure) return trouble('recovered', cure.time);
  const snapshot = await object.snapshot();
  if (deleted !== null) return trouble('removed', deleted);
  if (snapshot?.body.metadata.deletionTimestamp) return trouble('removed', snapshot.time);
  const dropped = snapshot ? undefined : await findDropping(object);
  if (dropped) return trouble('removed', dropped.last);
  const isCurrent = snapshot?.body.status && (snapshot.time ?? Infinity) >= (seen?.from ?? 0);
  return isCurrent ? trouble('lasted', snapshot.time) : trouble('unknown', null);
}

/** The Event in which a pod's controller says that it deleted the pod. */
async function findDropping(pod: ClusterObject): Promise<ClusterEvent | undefined> {
  const [owner] = await pod.owners();
  return (await owner?.events())?.find(({ message }) => message === `Deleted pod: ${pod.name}`);
}

/** A workload is well again once a pod that was made after the broken ones got further. */
async function unlessReplaced(trouble: Trouble, { cured }: TroubleQuery): Promise<Trouble> {
  const [workload] = trouble.workloads;
  const isStuck = async (object: ClusterObject): Promise<boolean> =>
    !/"phase":"Failed"/.test(JSON.stringify((await object.snapshot())?.body.status ?? ''));
  if (trouble.ending === 'recovered' || !trouble.range || !workload) return trouble;
  if (trouble.ending === 'lasted' && (await isStuck(trouble.objects[0]!))) return trouble;
  const lastBegan = trouble.complaints.reduce((t, { first }) => Math.max(t, first ?? 0), 0);
  const latest = trouble.ending === 'lasted' ? lastBegan : trouble.range.to;
  for (const heir of await workload.owned()) {
    if (heir.kind !== trouble.objects[0]!.kind || trouble.objects.includes(heir)) continue;
    const { created } = await heir.life();
    if (created === null || created < lastBegan - 1000) continue;
    const cure = await cured(heir, null);
    if (!cure) continue;
    const to = Math.max(Math.min(latest, created), cure.time ?? created, trouble.range.from);
    return { ...trouble, ending: 'recovered', range: { from: trouble.range.from, to } };
  }
  return trouble;
}

function join(troubles: Trouble[]): Trouble {
  if (troubles.length === 1) return troubles[0]!;
  const complaints = troubles.flatMap((trouble) => trouble.complaints);
  return {
    key: troubles[0]!.key,
    endsAloud: troubles[0]!.endsAloud,
    workloads: uniqueBy(
      troubles.flatMap(({ workloads }) => workloads),
      (each) => each,
    ),
    objects: uniqueBy(
      troubles.flatMap(({ objects }) => objects),
      (each) => each,
    ),
    complaints: complaints.sort((a, b) => (a.last ?? 0) - (b.last ?? 0)),
    range: spanning(troubles.flatMap(({ range }) => [range?.from, range?.to])),
    ending: ENDINGS.find((ending) => troubles.some((trouble) => trouble.ending === ending))!,
  };
}

/** From the earliest to the latest of the times that are known. */
export function spanning(times: readonly (Instant | null | undefined)[]): TimeRange | null {
  let [from, to] = [Infinity, -Infinity];
  for (const time of times) {
    if (time != null) [from, to] = [Math.min(from, time), Math.max(to, time)];
  }
  return from <= to ? { from, to } : null;
}
