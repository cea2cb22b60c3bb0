import type { ClusterObject } from '../../cluster';
import { findWorkload, spanning } from '../../cluster/health';
import { cite } from '../../model/cite';
import { groupBy, sum, uniqueBy } from '../../model/collections';
import type { Fault, Symptom } from '../../model/faults';
import { isSystemNamespace } from '../../model/namespaces';
import type { TimeRange } from '../../model/records';
import { parseServiceAccount } from '../../model/service-accounts';
import { describeSubject } from '../../model/subjects';
import { STAMP_MS } from '../../model/time';
import { joinWords } from '../../model/text';
import type { Rule, RuleContext } from '../rule';
import { quoted } from '../shared/trouble-fault';
import { findGuard } from './guards';
import { REFUSAL_PHRASES, type Refusal } from './refusals';
import { findSightings, type Sighting } from './sightings';
import { findFailedClients, findStillRefused, RETRY_SEC, workedOn } from './sufferers';

const NEXT: Record<Refusal['cause'], string> = {
  rbac: 'Grant it in a Role that is bound to this user. See what it has: kubectl auth can-i --list --as USER.',
  quota:
    "Lower the pod's requests and limits, give the ones that the quota demands, or raise the quota.",
  'limit-range': "Bring the pod's requests and limits within the namespace's LimitRange.",
  'pod-security':
    "Give the pod the securityContext that the message lists, or lower the namespace's level.",
  'missing-object': 'Create it before the workload, or correct the name that the workload uses.',
  invalid: 'Correct that field in what the controller writes, such as a pod template.',
  'owner-reference': "Let the controller's Role update the owner's finalizers subresource.",
  policy: 'Make the object meet the policy, or narrow or remove the policy.',
  'webhook-denied': "Make the object meet the webhook's demand, or narrow or remove the webhook.",
  'webhook-unreachable':
    "Wait for the webhook's server to be ready, or remove the webhook together with its server.",
};
/** A program that is denied for longer than its Role takes to arrive is held up by it. */
const PERSISTENT_MS = 10_000;
const MAX_NAMED = 3;
const CONTROLLER_NAME = /operator|controller|manager/;

export const apiRefusalRule: Rule = {
  name: 'api-refusal',
  phrases: REFUSAL_PHRASES,
  async run(context) {
    const sightings = await findSightings(context);
    const faults: Fault[] = [];
    const latest = new Map(
      sightings
        .toSorted((a, b) => (a.first ?? 0) - (b.first ?? 0))
        .flatMap((each) =>
          each.sufferer ? [[describeSubject(each.sufferer), each] as const] : [],
        ),
    );
    for (const alike of groupBy(sightings, ({ refusal }) => refusal.pattern.source).values()) {
      const { cause } = alike[0]!.refusal;
      const placed = alike.filter(({ namespace }) => namespace !== null);
      // One webhook or user is one root; a quota or a level is its namespace's own.
      const isShared = cause === 'webhook-unreachable' || cause === 'rbac' || placed.length === 0;
      for (const group of isShared
        ? [alike]
        : groupBy(placed, ({ namespace }) => namespace).values()) {
        const sorted = group.toSorted((a, b) => (a.first ?? 0) - (b.first ?? 0));
        for (const own of await splitByGuard(sorted, context)) {
          faults.push(await describe(own, latest, context));
        }
      }
    }
    return faults;
  },
};

/** A quota, policy or webhook that was removed and made again is another. */
async function splitByGuard(sightings: Sighting[], context: RuleContext): Promise<Sighting[][]> {
  const last = sightings.at(-1)!;
  const { object } = sightings.length > 1 ? await findGuard(last, last.namespace, context) : {};
  const created = (await object?.life())?.created ?? -Infinity;
  const earlier = sightings.filter(({ last }) => last !== null && last < created - STAMP_MS);
  if (earlier.length === 0 || earlier.includes(last)) return [sightings];
  const own = sightings.filter((each) => !earlier.includes(each));
  return [...(await splitByGuard(earlier, context)), own];
}

async function describe(
  sightings: Sighting[],
  latest: Map<string, Sighting>,
  context: RuleContext,
): Promise<Fault> {
  const { cluster, store } = context;
  const telling =
    sightings.find(({ sufferer }) => sufferer && sufferer.kind !== 'Namespace') ??
    sightings.find(({ isClients }) => isClients) ??
    sightings[0]!;
  const { refusal } = telling;
  const range = spanning(sightings.flatMap(({ first, last }) => [first, last]));
  const isProgram =
    refusal.cause === 'rbac' &&
    !sightings.some(({ sufferer }) => sufferer && sufferer.kind !== 'Pod');
  const persists =
    !!range && range.to - range.from >= PERSISTENT_MS && refusal.rbac?.resource !== 'events';
  const sufferers =
    isProgram && !persists
      ? await findFailedClients(sightings, cluster)
      : await findStillRefused(sightings, latest, cluster);
  const { object: guard, ...links } = await findGuard(telling, telling.namespace, context);
  const workloads = uniqueBy(
    await Promise.all(
      sufferers.map((each) => ('owners' in each ? findWorkload(each as ClusterObject) : each)),
    ),
    describeSubject,
  );
  const named = workloads.filter(({ kind }) => kind !== 'Namespace').map(describeSubject);
  const who = joinWords([
    ...named.slice(0, MAX_NAMED),
    ...(named.length > MAX_NAMED ? ['others'] : []),
  ]);
  const removed = (await guard?.life())?.deleted ?? null;
  const lasts =
    sufferers.length > 0 && !isProgram && removed === null && reachesEnd(range, store.range);
  // Clients back off, so a pause may be as long as all that went before it.
  const pauseMs = Math.max(
    1000 * (sufferers.length > 0 && !isProgram ? 300 : RETRY_SEC),
    range ? range.to - range.from : 0,
  );
  const untilRemovedMs = range && removed !== null ? Math.max(0, removed - range.to) : Infinity;
  // What a controller keeps failing to write is held up, whoever waits for it.
  const targets =
    refusal.cause !== 'rbac' && persists
      ? uniqueBy(
          sightings.flatMap(({ target }) => target ?? []),
          describeSubject,
        )
      : [];
  const last = sightings.at(-1)!;
  return {
    ...links,
    title: `${named.length === 1 ? `${who} is` : 'Requests are'} refused: ${refusal.why}`,
    summary: `${!who ? `The API server refused a request${targets[0] ? ` for ${describeSubject(targets[0])}` : ''}` : isProgram ? `${who} is refused by the API server` : `The API server refuses the pods of ${who}`}: ${refusal.words ? quoted(refusal.words, 320) : refusal.why}.`,
    identity: [
      refusal.cause,
      refusal.name.replace(/^(system:serviceaccount:)[^:]+/, '$1'),
      refusal.rbac?.resource ?? '',
    ],
    facts: {
      cause: refusal.cause,
      name: refusal.name,
      namespace: telling.namespace,
      ...refusal.rbac,
      refusals: Math.round(
        sum(sightings.filter(({ file }) => file === telling.file).map(({ count }) => count)),
      ),
    },
    evidence: [
      cite({ ...telling, time: telling.first }, 'The request is refused'),
      ...(last === telling ? [] : [cite({ ...last, time: last.last }, 'The last refusal')]),
    ],
    nextSteps: [NEXT[refusal.cause].replace('USER', refusal.name)],
    subjects: [
      ...sufferers.filter(({ kind }) => kind !== 'Namespace'),
      ...targets,
      ...(guard ? [guard] : []),
    ],
    affects: sufferers.filter(({ kind }) => kind === 'Namespace'),
    range,
    // The audit log has a controller's very first try.
    sharpStart: sightings[0]!.isClients === false,
    ending: lasts ? 'lasted' : 'unknown',
    silenceSec: Math.min(pauseMs, untilRemovedMs) / 1000,
    commonplace: !lasts,
    explains:
      sufferers.length + targets.length === 0 ||
      (isProgram && persists && (await workedOn(refusal, range, cluster)))
        ? 'by-symptom'
        : 'fully',
    weight: isProgram && isSystemNamespace(sufferers[0]?.namespace ?? '') ? 'minor' : 'serious',
    symptoms: [
      { patterns: [refusal.pattern], shows: 'this refusal', seenBy: 'anyone' },
      ...sightings.flatMap(({ isClients, namespace, first }): Symptom[] =>
        isClients && first !== null ? [{ seenBy: 'command', namespace, time: first }] : [],
      ),
      ...(isProgram && (persists || refusal.rbac?.verb === 'create') ? leftWaiting(refusal) : []),
    ],
  };
}

/** Whoever waits for what a controller may not make, or for a custom object that it may not handle. */
function leftWaiting({ name, rbac, customGroup: group }: Refusal): Symptom[] {
  const { verb, resource, namespace } = rbac!;
  const isMaker = verb === 'create' && namespace !== null;
  const isItsOwn = !!group && (CONTROLLER_NAME.test(name) || name.includes(group.split('.')[0]!));
  if (!parseServiceAccount(name) || !(isMaker || isItsOwn)) return [];
  return [{ seenBy: 'wait-for-kind', kind: resource.split('/')[0]!, group, namespace }];
}

/** A controller waits up to about 17 minutes between tries. */
function reachesEnd(range: TimeRange | null, run: TimeRange | null): boolean {
  return !range || !run || run.to - range.to < 1_020_000;
}
