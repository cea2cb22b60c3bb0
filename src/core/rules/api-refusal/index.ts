import type { Cluster, ClusterObject } from '../../cluster';
import { curedBy, findWorkload, listComplaints, spanning } from '../../cluster/health';
import { cite } from '../../model/cite';
import { groupBy, sum, uniqueBy } from '../../model/collections';
import type { Fault } from '../../model/faults';
import { isSystemNamespace } from '../../model/namespaces';
import type { TimeRange } from '../../model/records';
import { describeSubject, type Subject } from '../../model/subjects';
import { joinWords } from '../../model/text';
import type { Rule, RuleContext } from '../rule';
import { quoted } from '../trouble-fault';
import { findGuard } from './guards';
import { REFUSAL_PHRASES, type Refusal } from './refusals';
import { findSightings, type Sighting } from './sightings';

const NEXT: Record<Refusal['cause'], string> = {
  rbac: 'Grant it in a Role that is bound to this user. `kubectl auth can-i --list --as USER` shows what it has.',
  quota:
    "Lower the pod's requests and limits, give the ones that the quota demands, or raise the quota.",
  'limit-range': "Bring the pod's requests and limits within the namespace's LimitRange.",
  'pod-security':
    "Give the pod the securityContext that the message lists, or lower the namespace's level.",
  'missing-object': 'Create it before the workload, or correct the name that the workload uses.',
  invalid: "Correct that field in the workload's pod template.",
  policy: 'Make the object meet the policy, or narrow or remove the policy.',
  'webhook-denied': "Make the object meet the webhook's demand, or narrow or remove the webhook.",
  'webhook-unreachable':
    "Wait for the webhook's server to be ready, or remove the webhook together with its server.",
};
/** A program that is denied for longer than its Role takes to arrive is held up by it. */
const PERSISTENT_MS = 10_000;
const RETRY_SEC = 30;
const MAX_NAMED = 3;
const createdPods = curedBy(['SuccessfulCreate'], () => null);

export const apiRefusalRule: Rule = {
  name: 'api-refusal',
  description:
    'Requests refused by RBAC, a quota, a LimitRange, Pod Security, a policy or a webhook.',
  phrases: REFUSAL_PHRASES,
  async run(context) {
    const sightings = await findSightings(context.cluster, context.store);
    const faults: Fault[] = [];
    for (const alike of groupBy(sightings, ({ refusal }) => refusal.pattern.source).values()) {
      const { cause } = alike[0]!.refusal;
      const placed = alike.filter(({ namespace }) => namespace !== null);
      // One webhook or user is one root; a quota or a level is its namespace's own.
      const isShared = cause === 'webhook-unreachable' || cause === 'rbac' || placed.length === 0;
      for (const group of isShared
        ? [alike]
        : groupBy(placed, ({ namespace }) => namespace).values()) {
        faults.push(
          await describe(
            group.toSorted((a, b) => (a.first ?? 0) - (b.first ?? 0)),
            context,
          ),
        );
      }
    }
    return faults;
  },
};

async function describe(sightings: Sighting[], context: RuleContext): Promise<Fault> {
  const { cluster, store } = context;
  const telling =
    sightings.find(({ sufferer }) => sufferer && sufferer.kind !== 'Namespace') ?? sightings[0]!;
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
      : await findStillRefused(sightings, cluster);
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
  const lasts =
    sufferers.length > 0 &&
    !isProgram &&
    (await isStanding(guard)) &&
    reachesEnd(range, store.range);
  const last = sightings.at(-1)!;
  return {
    ...links,
    title: `${named.length === 1 ? `${who} is` : 'Requests are'} refused: ${refusal.why}`,
    summary: `${!who ? 'The API server refused a request' : isProgram ? `${who} is refused by the API server` : `The API server refuses the pods of ${who}`}: ${quoted(refusal.words, 320)}.`,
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
    subjects: [...sufferers.filter(({ kind }) => kind !== 'Namespace'), ...(guard ? [guard] : [])],
    affects: sufferers.filter(({ kind }) => kind === 'Namespace'),
    range,
    ending: lasts ? 'lasted' : 'unknown',
    // Clients back off, so a pause may be as long as all that went before it.
    silenceSec: Math.max(
      sufferers.length > 0 && !isProgram ? 300 : RETRY_SEC,
      range ? (range.to - range.from) / 1000 : 0,
    ),
    onlyAsCause: !lasts,
    onlyBySymptom: sufferers.length === 0,
    minor: isProgram && isSystemNamespace(sufferers[0]?.namespace ?? ''),
    symptoms: [{ patterns: [refusal.pattern], shows: 'this refusal', seenBy: 'anyone' }],
    serves: isProgram && persists ? refusal.customGroup : undefined,
  };
}

/** Those that were refused and not let through afterwards; for a service account, its pods too. */
async function findStillRefused(sightings: Sighting[], cluster: Cluster): Promise<Subject[]> {
  const sufferers: Subject[] = [];
  const placed = sightings.filter(({ sufferer }) => sufferer);
  for (const own of groupBy(placed, ({ sufferer }) => describeSubject(sufferer!)).values()) {
    const { sufferer, first } = own[0]!;
    const object = await cluster.find(sufferer!, first);
    const last = spanning(own.map((each) => each.last))?.to ?? null;
    const wentThrough = object && last !== null && (await madePodsAfter(object, last, cluster));
    if (!wentThrough) sufferers.push(object ?? sufferer!);
  }
  const [, kind, namespace, account] = sightings[0]!.refusal.name.split(':');
  for (const pod of kind === 'serviceaccount' ? await cluster.list('Pod', namespace) : []) {
    const uses = (await pod.needs()).some(
      (need) => need.kind === 'service-account' && need.target.name === account,
    );
    if (uses && !sufferers.includes(pod)) sufferers.push(pod);
  }
  return sufferers;
}

/** The pods of a refused account that ended in failure, so that the refusal may be why. */
async function findFailedClients(sightings: Sighting[], cluster: Cluster): Promise<Subject[]> {
  const { refusal, last } = sightings.at(-1)!;
  const [, kind, namespace, account] = refusal.name.split(':');
  if (kind !== 'serviceaccount' || refusal.rbac?.resource === 'events' || last === null) return [];
  const failed: Subject[] = [];
  for (const pod of await cluster.suspects('Pod')) {
    if (pod.namespace !== namespace) continue;
    const exit = (await listComplaints(pod)).find(({ reason }) => reason === 'Error');
    const used =
      (await pod.needs()).find((need) => need.kind === 'service-account')?.target.name ?? 'default';
    const wasAlive = ((await pod.life()).created ?? 0) <= last + 1000;
    if (
      exit &&
      used === account &&
      wasAlive &&
      Math.abs((exit.first ?? last) - last) <= RETRY_SEC * 1000
    )
      failed.push(pod);
  }
  return failed;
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

async function isStanding(guard: ClusterObject | undefined): Promise<boolean> {
  return !guard || (await guard.life()).deleted === null;
}

/** A controller waits up to about 17 minutes between tries. */
function reachesEnd(range: TimeRange | null, run: TimeRange | null): boolean {
  return !range || !run || run.to - range.to < 1_020_000;
}
