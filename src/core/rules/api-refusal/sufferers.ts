import type { Cluster, ClusterObject } from '../../cluster';
import { curedBy, listComplaints, spanning } from '../../cluster/health';
import { groupBy } from '../../model/collections';
import type { TimeRange } from '../../model/records';
import { parseServiceAccount } from '../../model/service-accounts';
import { describeSubject, type Subject } from '../../model/subjects';
import type { Refusal } from './refusals';
import type { Sighting } from './sightings';

export const RETRY_SEC = 30;
const HOUSEKEEPING = /^(?:leases|events|configmaps|endpoints)$/;
const createdPods = curedBy(['SuccessfulCreate'], () => null);

/** Those that were refused and not let through afterwards; for a service account, its pods too. */
export async function findStillRefused(
  sightings: Sighting[],
  latest: Map<string, Sighting>,
  cluster: Cluster,
): Promise<Subject[]> {
  const sufferers: Subject[] = [];
  const placed = sightings.filter(({ sufferer }) => sufferer);
  for (const own of groupBy(placed, ({ sufferer }) => describeSubject(sufferer!)).values()) {
    const { sufferer, first } = own[0]!;
    const object = await cluster.find(sufferer!, first);
    const last = spanning(own.map((each) => each.last))?.to ?? null;
    const wentThrough = object && last !== null && (await madePodsAfter(object, last, cluster));
    // Admission stops at the first objection, so a controller that meets another got past this one.
    const next = latest.get(describeSubject(sufferer!))!;
    const gotFurther =
      next.refusal.cause !== own[0]!.refusal.cause &&
      !/^(?:Pod|Namespace)$/.test(sufferer!.kind) &&
      (next.first ?? 0) > (last ?? Infinity);
    if (!wentThrough && !gotFurther) sufferers.push(object ?? sufferer!);
  }
  const account = parseServiceAccount(sightings[0]!.refusal.name);
  if (!account) return sufferers;
  for (const pod of await cluster.list('Pod', account.namespace)) {
    const uses = (await pod.needs()).some(
      (need) => need.kind === 'service-account' && need.target.name === account.name,
    );
    if (uses && !sufferers.includes(pod)) sufferers.push(pod);
  }
  return sufferers.length === 0 && placed.length === 0 ? [account] : sufferers;
}

/** The pods of a refused account that ended in failure, so that the refusal may be why. */
export async function findFailedClients(
  sightings: Sighting[],
  cluster: Cluster,
): Promise<Subject[]> {
  const { refusal, last } = sightings.at(-1)!;
  const account = parseServiceAccount(refusal.name);
  if (!account || refusal.rbac?.resource === 'events' || last === null) return [];
  const failed: Subject[] = [];
  // With no status on record, a Job's pod that was refused and never heard from again has failed.
  const { sufferer } = sightings.at(-1)!;
  const named = sufferer && (await cluster.find(sufferer, last));
  if (named && !(await named.snapshot()) && (await named.owners())[0]?.kind === 'Job') {
    const later = await cluster.requests({ user: refusal.name, from: last, codes: [200, 201] });
    if (later.length === 0) return [named];
  }
  for (const pod of await cluster.suspects('Pod')) {
    if (pod.namespace !== account.namespace) continue;
    const exit = (await listComplaints(pod)).find(({ reason }) => reason === 'Error');
    const used =
      (await pod.needs()).find((need) => need.kind === 'service-account')?.target.name ?? 'default';
    const wasAlive = ((await pod.life()).created ?? 0) <= last + 1000;
    if (
      exit &&
      used === account.name &&
      wasAlive &&
      Math.abs((exit.first ?? last) - last) <= RETRY_SEC * 1000
    )
      failed.push(pod);
  }
  return failed;
}

/** A program that may not read something, but goes on changing other things, is not held up as a whole. */
export async function workedOn(
  { name, rbac }: Refusal,
  range: TimeRange,
  cluster: Cluster,
): Promise<boolean> {
  if (!/^(?:get|list|watch)$/.test(rbac!.verb)) return false;
  const writes = await cluster.requests({ user: name, ...range });
  return writes.some(({ code, resource }) => code < 300 && !HOUSEKEEPING.test(resource));
}

async function madePodsAfter(
  object: ClusterObject,
  time: number,
  cluster: Cluster,
): Promise<boolean> {
  if (await createdPods(object, time + 2000)) return true;
  const pods =
    object.kind === 'Namespace' ? await cluster.list('Pod', object.name) : await object.owned();
  const lives = await Promise.all(
    pods.filter(({ kind }) => kind === 'Pod').map((pod) => pod.life()),
  );
  return lives.some(({ created }) => created !== null && created > time);
}
