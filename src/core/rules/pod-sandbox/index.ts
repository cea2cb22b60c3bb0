import type { Cluster, ClusterObject } from '../../cluster';
import { findNodeName, findTroubles, mergeTroubles, wasSetUp } from '../../cluster/health';
import { findNetworkPods, findWorkload, type Complaint, type Trouble } from '../../cluster/health';
import { groupBy } from '../../model/collections';
import type { Fault, Trigger } from '../../model/faults';
import { describeSubject } from '../../model/subjects';
import type { Rule } from '../rule';
import {
  namePods,
  nameWorkloads,
  quoted,
  triggeredByLoss,
  troubleFault,
} from '../shared/trouble-fault';

const REASONS = new Set(['FailedCreatePodSandBox', 'NetworkNotReady', 'CreatePodSandboxError']);

/** Fewer pods than this use up no range. */
const CROWD = 10;

/** The first that matches wins. */
const FAILURES = [
  {
    cause: 'addresses',
    pattern:
      /no IP addresses available|failed to assign an IP|no (?:more )?(?:free|available) (?:IP|address)|range is full|Could not allocate IP|IP ?Pool.{0,40}exhausted|InsufficientFreeAddresses/i,
    why: 'no IP addresses are left for pods',
    next: 'Run fewer pods on the node, or widen its pod range. If few pods run, the network plugin has leaked addresses.',
  },
  {
    cause: 'network',
    pattern:
      /network (?:plugin|is not ready|for (?:pod|sandbox))|pod network|\bcni\b|plugin type=/i,
    why: 'the network plugin (CNI) fails',
    next: "Check the network plugin's pod and configuration on that node.",
  },
  {
    cause: 'runtime-class',
    pattern: /no runtime for|runtime handler|RuntimeClass/i,
    why: 'the node has no such runtime',
    next: "Configure the RuntimeClass's handler on the nodes, or drop runtimeClassName.",
  },
  {
    cause: 'runtime-hung',
    pattern: /deadline exceeded|DeadlineExceeded|is reserved|operation timeout/,
    why: 'the container runtime did not finish making it',
    next: "Read the container runtime's log on that node, from the first try on.",
  },
  {
    cause: 'other',
    pattern: /^/,
    why: 'the container runtime refuses',
    next: "Read the container runtime's log on that node.",
  },
];

export const podSandboxRule: Rule = {
  name: 'pod-sandbox',
  async run({ cluster }) {
    const troubles = await findTroubles(await cluster.suspects('Pod'), {
      classify: ({ reason }) => (REASONS.has(reason) ? '' : null),
      cured: wasSetUp,
      fromBirth: true,
    });
    const nodes = new Map<Trouble, string | null>();
    for (const trouble of troubles) nodes.set(trouble, await findNodeName(trouble.objects[0]!));
    const merged = mergeTroubles(troubles, (trouble) => {
      const { cause } = diagnose(trouble);
      const node = nodes.get(trouble);
      return node && (cause === 'addresses' || cause === 'network') ? `${cause} ${node}` : null;
    });
    return Promise.all(merged.map((trouble) => describe(trouble, cluster)));
  },
};

function diagnose({ complaints }: Trouble): (typeof FAILURES)[number] {
  return FAILURES.find(({ pattern }) => complaints.some(({ message }) => pattern.test(message)))!;
}

async function describe(trouble: Trouble, cluster: Cluster): Promise<Fault> {
  const { cause, pattern, why, next } = diagnose(trouble);
  const telling = trouble.complaints.find(({ message }) => pattern.test(message))!;
  const node = await findNodeName(telling.object);
  const answer = telling.message.split(/for sandbox \S+: |desc = /).at(-1)!;
  const runtimes = ['containerd.service', 'crio.service', 'docker.service'];
  return {
    ...troubleFault(trouble, telling, 'The sandbox cannot be made'),
    title: `${nameWorkloads(trouble)} gets no sandbox: ${why}`,
    summary: `${namePods(trouble.objects)} got no sandbox${node ? ` on ${node}` : ''}, because ${why}: ${quoted(answer)}.`,
    identity: [cause],
    facts: { cause, node, pods: trouble.objects.length },
    nextSteps: [next],
    triggers:
      cause === 'addresses' && node
        ? await findCrowder(node, telling, cluster)
        : cause === 'network'
          ? await triggeredByLoss(telling.object, cluster)
          : [],
    dependsOn: !node
      ? []
      : cause === 'network'
        ? await findNetworkPods(cluster, node)
        : cause === 'addresses'
          ? []
          : runtimes.map((name) => ({ kind: 'Unit', namespace: null, name, node })),
  };
}

/** The workload that had most of the node's pods, and so of its addresses. */
async function findCrowder(
  name: string,
  { object, first }: Complaint,
  cluster: Cluster,
): Promise<Trigger[]> {
  const node = await cluster.find({ kind: 'Node', namespace: null, name, cluster: object.cluster });
  const workloads: ClusterObject[] = [];
  for (const pod of node ? await cluster.podsOn(node) : []) {
    const { created, deleted } = await pod.life();
    const wasThere =
      first === null
        ? deleted === null
        : (created ?? 0) <= first + 1000 && (deleted ?? Infinity) > first;
    if (wasThere) workloads.push(await findWorkload(pod));
  }
  const [most = []] = [...groupBy(workloads, (each) => each).values()].sort(
    (a, b) => b.length - a.length,
  );
  if (most.length < CROWD || most.length * 2 <= workloads.length) return [];
  return [
    {
      did: `left ${describeSubject(most[0]!)} with ${most.length} pods on ${name}`,
      object: most[0],
    },
  ];
}
