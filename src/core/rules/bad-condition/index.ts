import type { Cluster, ClusterObject, Snapshot } from '../../cluster';
import { findWorkload, spanning } from '../../cluster/health';
import { workloadName } from '../../cluster/identity/generated-names';
import { cite } from '../../model/cite';
import { listAt, stringAt } from '../../model/collections';
import { type Condition, isBadCondition, readConditions } from '../../model/health';
import type { Fault } from '../../model/faults';
import { describeSubject, type Subject } from '../../model/subjects';
import { escapeRegExp } from '../../model/text';
import type { Rule } from '../rule';
import { kubectlArguments, quoted } from '../shared/trouble-fault';

/** These have rules of their own, or conditions that only restate their pods'. */
const OTHER_RULES =
  /^(?:Pod|Node|Namespace|Job|PersistentVolumeClaim|ReplicaSet|PodDisruptionBudget|ComponentStatus)$/;
/** Each condition, the status that is bad, and what to call it. The worst first. */
const BAD: [string, string, string][] = [
  ['Available', 'False', 'is unavailable'],
  ['Degraded', 'True', 'is degraded'],
  ['Failing', 'True', 'is failing'],
  ['Failed', 'True', 'has failed'],
  ['Succeeded', 'False', 'has failed'],
  ['Stalled', 'True', 'is stalled'],
  ['Ready', 'False', 'is not ready'],
  ['Healthy', 'False', 'is unhealthy'],
  ['Established', 'False', 'is not established'],
];
const UNDER_WAY =
  /^(?:Reconcil|Pending|Progressing|InProgress|Creating|Provisioning|Initiali[sz]|Deploying|Installing|Starting|Waiting|Running|Deleting)\w*(?<!Error|Fail(?:ed|ure))$/;
const SWITCHED_OFF = /Paused|Suspended|Disabled|Stopped|Hibernat/;
const CORE_KINDS = /^(?:ClusterOperator|ClusterVersion|APIService|MachineConfigPool|Deployment)$/;

export const badConditionRule: Rule = {
  name: 'bad-condition',
  async run({ cluster }) {
    const faults: Fault[] = [];
    for (const object of await cluster.suspects()) {
      if (OTHER_RULES.test(object.kind)) continue;
      const stated = (await object.snapshots()).filter(
        ({ body }) => readConditions(body).length > 0,
      );
      const snapshot = stated.findLast(({ body }) => !body.metadata.deletionTimestamp);
      const found = snapshot && findBad(object, snapshot);
      if (found) faults.push(await describe(object, snapshot, ...found, cluster));
    }
    return faults;
  },
};

function findBad({ kind }: ClusterObject, { body }: Snapshot): [Condition, string] | null {
  const conditions = readConditions(body);
  if (kind === 'Deployment') {
    const stuck = conditions.find(({ reason }) => reason === 'ProgressDeadlineExceeded');
    return stuck ? [stuck, 'cannot finish its rollout'] : null;
  }
  for (const [type, status, state] of BAD) {
    const condition = conditions.find((each) => each.type === type && each.status === status);
    // A summary such as `Degraded` may leave the words to `NodeDegraded`.
    const detail = conditions.find(
      (each) => each.type.endsWith(type) && each.status === status && each.message,
    );
    if (condition)
      return [
        condition.message || !detail ? condition : { ...condition, message: detail.message },
        state,
      ];
  }
  return null;
}

async function describe(
  object: ClusterObject,
  snapshot: Snapshot,
  condition: Condition,
  state: string,
  cluster: Cluster,
): Promise<Fault> {
  const { type, status, reason, message, since } = condition;
  const { deleted } = await object.life();
  const isApi = object.kind === 'APIService';
  const [version, ...group] = object.name.split('.');
  const hasNoServer =
    isApi && /^(?:ServiceNotFound|EndpointsNotFound|MissingEndpoints)$/.test(reason);
  // Many custom resources are rightly not ready: paused, switched off, or waiting for use.
  const mayBeMeant =
    (type === 'Ready' || type === 'Available') &&
    !/[Ff]ail|Err/.test(reason) &&
    !/^(?:failed|error)\b/i.test(message);
  const isVague = object.kind === 'Deployment' || !message || UNDER_WAY.test(reason);
  return {
    title: `${describeSubject(object)} ${state}${reason && `: ${reason}`}`,
    summary: `${describeSubject(object)} ${state} (${type}=${status})${message && `: ${quoted(message, 400)}`}.`,
    identity: [object.kind, object.namespace ? '' : object.name, type, reason],
    facts: {
      kind: object.kind,
      namespace: object.namespace,
      name: object.name,
      condition: type,
      reason,
    },
    evidence: [cite({ ...snapshot, message: message || undefined }, `${type} is ${status}`)],
    nextSteps: [`Read its controller's log, and kubectl describe ${kubectlArguments(object)}.`],
    subjects: [object],
    range: spanning([since ?? (await object.life()).created, snapshot.time, deleted]),
    ending: deleted === null ? 'lasted' : 'removed',
    commonplace: deleted !== null,
    weight: CORE_KINDS.test(object.kind) ? 'serious' : mayBeMeant ? 'harmless' : 'minor',
    explains: SWITCHED_OFF.test(reason) ? 'by-symptom' : isVague ? 'vaguely' : 'fully',
    dependsOn: [
      object,
      ...(await object.needs()).map(({ target }) => target),
      ...findReferenced(object, snapshot),
      ...(await findMentioned(object, snapshot, message, cluster)),
    ],
    complaint: { text: message, time: since },
    symptoms: isApi
      ? [
          {
            patterns: [
              new RegExp(
                `${escapeRegExp(`${group.join('.')}/${version}`)}: (?:the server is currently unable|stale GroupVersion|received empty)`,
              ),
            ],
            shows: 'that this API does not answer',
            seenBy: 'anyone',
          },
        ]
      : SWITCHED_OFF.test(reason)
        ? [
            {
              patterns: [
                new RegExp(`(?<![\\w-])${escapeRegExp(object.name)}(?![\\w-])`),
                /ready|available|waiting for the condition/i,
              ],
              shows: 'a wait for it to be ready',
              seenBy: 'nearby',
            },
          ]
        : [],
    triggers: hasNoServer
      ? [{ did: `left ${describeSubject(object)} with no server`, object }]
      : [],
  };
}

/** By convention a custom resource names what it needs in fields such as `issuerRef`. */
function findReferenced({ namespace, cluster }: ClusterObject, { body }: Snapshot): Subject[] {
  return Object.entries((body.spec ?? {}) as object).flatMap(([key, value]) => {
    const [kind, name] = [stringAt(value, 'kind'), stringAt(value, 'name')];
    return key.endsWith('Ref') && kind && name
      ? { kind, name, cluster, namespace: stringAt(value, 'namespace') ?? namespace }
      : [];
  });
}

/** The operators that a ClusterVersion names, and the workloads that an operator names among its own. */
async function findMentioned(
  object: ClusterObject,
  { body }: Snapshot,
  message: string,
  cluster: Cluster,
): Promise<Subject[]> {
  const said = readConditions(body)
    .filter(isBadCondition)
    .map((each) => each.message);
  const words = new Set([message, ...said].join(' ').match(/[a-z\d][a-z\d.-]*[a-z\d]/g));
  if (object.kind === 'ClusterVersion') {
    return (await cluster.suspects('ClusterOperator')).filter(({ name }) => words.has(name));
  }
  const related = listAt(body, 'status', 'relatedObjects').filter(
    (each) => stringAt(each, 'resource') === 'namespaces',
  );
  const namespaces = new Set([object.namespace, ...related.map((each) => stringAt(each, 'name'))]);
  const mentioned: Subject[] = (await cluster.suspects('Node')).filter(({ name }) =>
    words.has(name),
  );
  // An operator that is reached through a route is down whenever the routers are.
  if (
    object.kind === 'ClusterOperator' &&
    object.name !== 'ingress' &&
    /\broutes?\b/i.test(message)
  ) {
    mentioned.push({
      kind: object.kind,
      namespace: null,
      name: 'ingress',
      cluster: object.cluster,
    });
  }
  const waitsForOwn =
    object.kind === 'ClusterOperator' &&
    /Waiting for (?:Deployment|DaemonSet|the DaemonSet)\b(?! \S+[-/])/.test(message);
  for (const pod of await cluster.suspects('Pod')) {
    const isOwn = namespaces.has(pod.namespace);
    const isNamed = words.has(pod.name) && (isOwn || pod.name !== workloadName(pod));
    if (isNamed || (isOwn && (waitsForOwn || words.has((await findWorkload(pod)).name))))
      mentioned.push(pod);
  }
  return mentioned;
}
