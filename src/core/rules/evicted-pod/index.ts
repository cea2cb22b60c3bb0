import type { Cluster } from '../../cluster';
import {
  findChange,
  findNodeName,
  findTroubles,
  wasReady,
  type Complaint,
  type Trouble,
} from '../../cluster/health';
import { listAt, stringAt } from '../../model/collections';
import type { Fault, Trigger } from '../../model/faults';
import { describeSubject, type Subject } from '../../model/subjects';
import { escapeRegExp } from '../../model/text';
import type { Rule, RuleContext } from '../rule';
import {
  namePods,
  nameWorkloads,
  quoted,
  triggeredBy,
  troubleFault,
} from '../shared/trouble-fault';

const CAUSES: [RegExp, string][] = [
  [/^(?:Evicted|TerminationByKubelet)$/, 'evicted'],
  [/^(?:Preempted|Preempting|PreemptionByScheduler)$/, 'preempted'],
  [/^(?:TaintManagerEviction|DeletionByTaintManager)$/, 'tainted'],
  [
    /^(?:OutOf\w+|NodeAffinity|NodePorts|UnexpectedAdmissionError|NodeShutdown|SysctlForbidden)$/,
    'rejected',
  ],
];
const WORDING: Record<string, [string, string]> = {
  evicted: ['was evicted', 'Give the node more room, or the pod requests that cover what it uses.'],
  preempted: [
    'was preempted by a pod of higher priority',
    'Leave room for both pods, or give this one the same priority.',
  ],
  tainted: [
    'was evicted by a taint on its node',
    'Find who tainted the node, or let the pod tolerate the taint.',
  ],
  rejected: [
    'was rejected by the kubelet',
    'Let the scheduler choose the node, or check that the pod fits it.',
  ],
};
/** A pod over its own limit is evicted from a healthy node. */
const OWN_LIMIT = /exceeds the (?:total )?limit|exceeded its local ephemeral storage limit/;
const PREEMPTOR = /Preempted by (?:pod )?([\w./-]+) on node/;

export const evictedPodRule: Rule = {
  name: 'evicted-pod',
  async run(context) {
    const { cluster } = context;
    const preempted = await cluster.events({
      reasons: ['Preempted', 'TaintManagerEviction'],
      kind: 'Pod',
    });
    const pods = new Set([
      ...(await cluster.suspects('Pod')),
      ...preempted.map(({ object }) => object),
    ]);
    const troubles = await findTroubles([...pods], {
      classify: ({ reason, message }) =>
        message.startsWith('Cancelling')
          ? null
          : (CAUSES.find(([p]) => p.test(reason))?.[1] ?? null),
      // Only an heir can be well: the pod itself is ready until the moment it goes.
      cured: async (pod, after) => (after === null && !pods.has(pod) ? wasReady(pod, null) : null),
    });
    return Promise.all(troubles.map((trouble) => describe(trouble, context)));
  },
};

async function describe(trouble: Trouble, context: RuleContext): Promise<Fault> {
  const { cluster } = context;
  const telling = trouble.complaints.find(({ message }) => message) ?? trouble.complaints[0]!;
  const pod = telling.object;
  const [what, next] = WORDING[trouble.key]!;
  const node = await findNodeName(pod);
  const isOwnDoing = OWN_LIMIT.test(telling.message);
  const preemptor = await findPreemptor(trouble, cluster);
  const fault = troubleFault(trouble, telling, `The pod ${what}`);
  const isReplaced = trouble.ending === 'recovered';
  const names = trouble.objects.map(({ name }) => escapeRegExp(name)).join('|');
  return {
    ...fault,
    // The pod never comes back, but once it is replaced only a client of that very pod suffers.
    ending: 'lasted',
    ...(isReplaced && { weight: 'harmless', explains: 'by-symptom' }),
    symptoms: [
      {
        patterns: [
          new RegExp(`(?<![\\w-])(?:${names})(?![\\w-])`),
          /not ?found|evict|preempt|delet|gone|fail|\b137\b/i,
        ],
        shows: 'that the pod was gone',
        seenBy: (await cluster.bearers('Pod', pod.name)).length === 1 ? 'anyone' : 'nearby',
      },
    ],
    title:
      trouble.workloads[0] === pod
        ? `${describeSubject(pod)} ${what}`
        : `${nameWorkloads(trouble)}: a pod ${what}`,
    summary: `${namePods(trouble.objects)}${node ? ` on ${node}` : ''}: ${what.replace('was ', '')}${preemptor ? `, ${describeSubject(preemptor)}` : ''}. The cluster says ${quoted(telling.message || telling.reason)}.`,
    identity: [trouble.workloads[0]!.name, trouble.key],
    facts: {
      cause: trouble.key,
      node,
      pods: trouble.objects.length,
      preemptor: preemptor?.name ?? null,
    },
    nextSteps: [isOwnDoing ? "Raise the pod's storage limit, or make it write less." : next],
    dependsOn:
      node && !isOwnDoing && trouble.key !== 'preempted'
        ? [{ kind: 'Node', namespace: null, name: node, cluster: pod.cluster }]
        : [],
    triggers: preemptor
      ? [
          {
            did: `made ${describeSubject(preemptor)}, which took the pod's place`,
            object: preemptor,
          },
        ]
      : trouble.key === 'tainted' && node
        ? await findTainting(node, telling, context)
        : [],
  };
}

async function findTainting(
  name: string,
  { object, first }: Complaint,
  { cluster, store }: RuleContext,
): Promise<Trigger[]> {
  const node = await cluster.find({ kind: 'Node', namespace: null, name, cluster: object.cluster });
  const did = `tainted ${name} with NoExecute`;
  const evicts = (body: unknown): boolean =>
    listAt(body, 'spec', 'taints').some((taint) => stringAt(taint, 'effect') === 'NoExecute');
  const change =
    node &&
    first !== null &&
    (await findChange(node, evicts, first + 1000, store, 'kubectl-taint'));
  if (change) return [{ ...triggeredBy(change, did, node), word: 'taint' }];
  // The cluster's own taints evict too, so the time alone does not tell who did it.
  return [{ did, word: ':NoExecute' }];
}

/** Newer schedulers give only its UID. It waited for a node, so it is among the suspects. */
async function findPreemptor(
  { complaints }: Trouble,
  cluster: Cluster,
): Promise<Subject | undefined> {
  const named = complaints.map(({ message }) => PREEMPTOR.exec(message)?.[1]).find(Boolean);
  if (!named) return undefined;
  const [namespace, name] = named.split('/');
  if (name) return { kind: 'Pod', namespace: namespace!, name };
  return (await cluster.suspects('Pod')).find(({ uid }) => uid === named);
}
