import type { Cluster, ClusterObject, Snapshot } from '../../cluster';
import { spanning } from '../../cluster/health';
import { cite } from '../../model/cite';
import { groupBy } from '../../model/collections';
import type { Fault } from '../../model/faults';
import { readConditions, type Condition } from '../../model/health';
import { describeSubject, isSameSubject, type Subject } from '../../model/subjects';
import { joinWords } from '../../model/text';
import { parseInstant } from '../../model/time';
import type { Rule } from '../rule';
import { quoted } from '../shared/trouble-fault';

/** The cluster's own, which it removes once the object is out of use. */
const BUILT_IN =
  /^(?:kubernetes(?:\.io\/pvc?-protection)?|foregroundDeletion|orphan|batch\.kubernetes\.io\/.*)$/;
const REMAINING = /(?<![\w./-])([\w./-]+) in \d+ resource instances/g;
const API_GROUP = /(?<![a-z\d.-])([a-z\d-]+(?:\.[a-z\d-]+)+)\/(v\w+): /g;
/** Deletion that takes less is not stuck. */
const PATIENCE_MS = 10_000;

interface Held {
  object: ClusterObject;
  snapshot: Snapshot;
  finalizers: string[];
}

export const stuckDeletionRule: Rule = {
  name: 'stuck-deletion',
  async run({ cluster, store, toExamine }) {
    const held: Held[] = [];
    for (const object of new Set([...(await cluster.suspects()), ...toExamine.objects])) {
      const snapshot = (await object.snapshots()).findLast(
        ({ body }) =>
          (body.metadata.deletionTimestamp && body.metadata.finalizers?.length) ||
          (object.kind === 'Namespace' && readConditions(body).some(isBlocking)),
      );
      if (snapshot)
        held.push({ object, snapshot, finalizers: snapshot.body.metadata.finalizers ?? [] });
    }
    const namespaces = new Set(
      held.filter(({ object }) => object.kind === 'Namespace').map(({ object }) => object.name),
    );
    const groups = groupBy(held, ({ object }) => {
      const namespace = object.kind === 'Namespace' ? object.name : object.namespace;
      return namespace && namespaces.has(namespace) ? namespace : object;
    });
    const faults = await Promise.all(
      [...groups.values()].map((group) => describe(group, cluster, store.range?.to)),
    );
    return faults.flatMap((fault) => fault ?? []);
  },
};

function isBlocking({ type, status }: Condition): boolean {
  return status === 'True' && /^Namespace(?:Deletion\w+Failure|FinalizersRemaining)$/.test(type);
}

async function describe(group: Held[], cluster: Cluster, runEnd?: number): Promise<Fault | null> {
  const { object, snapshot } = group.find((each) => each.object.kind === 'Namespace') ?? group[0]!;
  const blocking = readConditions(snapshot.body).filter(isBlocking);
  const said = blocking.map(({ message }) => message).join(' ');
  const all = [
    ...group.flatMap((each) => each.finalizers),
    ...Array.from(said.matchAll(REMAINING), ([, name]) => name!),
  ];
  const custom = [...new Set(all.filter((name) => !BUILT_IN.test(name)))];
  const apis = Array.from(said.matchAll(API_GROUP), ([, api, version]): Subject => ({
    kind: 'APIService',
    namespace: null,
    name: `${version}.${api}`,
    cluster: object.cluster,
  }));
  const refusal = blocking.find(({ type }) => type === 'NamespaceDeletionContentFailure');
  const { deleted } = await object.life();
  // A printout dates the deletion only by its own time.
  const since = spanning([
    parseInstant(snapshot.body.metadata.deletionTimestamp),
    blocking[0]?.since,
  ])?.from;
  const range = spanning([since, deleted ?? snapshot.time ?? runEnd]);
  const isBrief =
    !!range &&
    since != null &&
    (deleted ?? snapshot.time ?? runEnd) != null &&
    range.to - range.from < PATIENCE_MS;
  if (isBrief || (all.length === 0 && apis.length === 0 && !refusal)) return null;

  const finalizers = custom.length > 0 ? custom : [...new Set(all)];
  const holder = group.find(
    (each) => each.object !== object && each.finalizers.includes(finalizers[0]!),
  );
  const why =
    apis.length > 0
      ? `the API ${apis[0]!.name} does not answer`
      : refusal && custom.length === 0
        ? 'what it holds cannot be deleted'
        : `the finalizer ${joinWords(finalizers.slice(0, 3))} is not removed`;
  const isOrdinary = apis.length === 0 && custom.length === 0 && !refusal;
  const user = isOrdinary ? await findUser(object, cluster) : undefined;
  const api = apis[0] && (await cluster.find(apis[0]));
  return {
    title: `${describeSubject(object)} is stuck deleting: ${why}`,
    summary: `${describeSubject(object)} stays Terminating because ${why}${holder ? ` from ${describeSubject(holder.object)}` : ''}${apis.length > 0 || refusal ? `: ${quoted(said)}` : ''}.${user ? ` ${describeSubject(user)} still uses it.` : ''}`,
    identity: [object.kind, apis[0]?.name ?? finalizers[0] ?? ''],
    facts: { kind: object.kind, name: object.name, finalizers, apiService: apis[0]?.name ?? null },
    evidence: [
      cite({ ...snapshot, message: said || undefined }, 'Its deletion has not finished'),
      ...(holder
        ? [cite(holder.snapshot, `${describeSubject(holder.object)} keeps the finalizer`)]
        : []),
    ],
    nextSteps: [
      apis.length > 0
        ? `Mend or delete the APIService: kubectl get apiservice ${apis[0]!.name}.`
        : refusal && custom.length === 0
          ? 'Remove or mend what refuses the deletion.'
          : isOrdinary
            ? 'Delete what still uses it first.'
            : 'Keep the controller that owns the finalizer running until the object is gone, or remove the finalizer in clean-up.',
    ],
    subjects: [object, ...group.map((each) => each.object).filter((each) => each !== object)],
    range,
    ending: deleted === null ? 'lasted' : 'recovered',
    sharpStart: true,
    commonplace: isOrdinary || deleted !== null,
    weight: isOrdinary ? 'harmless' : 'serious',
    dependsOn: apis,
    complaint: refusal && { text: refusal.message, time: refusal.since },
    triggers: [
      ...(api ? [{ did: `left ${describeSubject(api)} with no server`, object: api }] : []),
      ...(user ? [{ did: `left ${describeSubject(user)}, which uses it`, object: user }] : []),
    ],
    symptoms: [
      {
        patterns: [
          new RegExp(
            `namespace ${object.name.replace(/\W/g, '\\$&')} because it is being terminated`,
          ),
        ],
        shows: 'that the namespace is still being deleted',
        seenBy: 'anyone',
      },
    ],
    hints: custom
      .slice(0, 1)
      .map((text) => ({ kind: 'literal', text, message: 'Nothing removed this finalizer' })),
  };
}

/** The pod that a claim is kept for. */
async function findUser(
  claim: ClusterObject,
  cluster: Cluster,
): Promise<ClusterObject | undefined> {
  if (claim.kind !== 'PersistentVolumeClaim') return undefined;
  for (const pod of await cluster.list('Pod', claim.namespace ?? undefined)) {
    const uses = (await pod.needs()).some(({ target }) => isSameSubject(target, claim));
    if (uses && (await pod.life()).deleted === null) return pod;
  }
  return undefined;
}
