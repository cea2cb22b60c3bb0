import {
  findPodSpec,
  findTroubles,
  mergeTroubles,
  wasScheduled,
  type Trouble,
} from '../../cluster/health';
import type { Fault } from '../../model/faults';
import type { Rule, RuleContext } from '../rule';
import { namePods, nameWorkloads, quoted, troubleFault } from '../shared/trouble-fault';
import type { Explanation, Pending } from './explanation';
import { explainClaim, explainSelector } from './placement';
import { explainPorts } from './ports';
import { parseObstacle, withoutPreemption, type Obstacle } from './reasons';
import { explainResources } from './resources';
import { explainCordon, explainTaint } from './taints';

const REASONS = new Set(['FailedScheduling', 'Unschedulable', 'SchedulingGated']);

const PLAIN: Record<string, Explanation> = {
  gated: {
    why: 'a scheduling gate holds it',
    next: 'Check the controller that should remove the gate.',
  },
  'pod-affinity': {
    why: 'no node meets its pod affinity or anti-affinity',
    next: 'With one replica to a node, there must be a node for each, and one more during a rollout. Add nodes, or make the rule preferred.',
  },
  spread: {
    why: 'its topology spread constraints cannot be met',
    next: "Check that the nodes have the constraint's label, and enough different values of it.",
  },
  'volume-place': {
    why: 'its volume is on a node or in a zone where it may not run',
    next: "Compare the volume's node affinity with the nodes, or bind with WaitForFirstConsumer.",
  },
  'volume-limit': {
    why: 'no node can attach its volumes',
    next: 'Detach volumes that are done with, or add nodes.',
  },
  devices: {
    why: 'its resource claims cannot be allocated',
    next: 'Check the devices that the drivers offer: kubectl get resourceslices.',
  },
  'no-nodes': { why: 'the cluster has no nodes', next: 'Find out why no node joined.' },
  other: { why: 'no node will take it', next: 'Compare the pod with kubectl describe nodes.' },
};

export const unschedulablePodRule: Rule = {
  name: 'unschedulable-pod',
  async run(context) {
    const troubles = await findTroubles(await context.cluster.suspects('Pod'), {
      classify: ({ reason, message }) => {
        if (!REASONS.has(reason) || message.startsWith('skip schedule deleting pod')) return null;
        return JSON.stringify(parseObstacle(message || reason));
      },
      cured: wasScheduled,
      exclusive: true,
      fromBirth: true,
    });
    // `describe` and tables give the condition without its message.
    const explained = new Set(
      troubles.filter(({ key }) => !key.includes('"other"')).flatMap(({ objects }) => objects),
    );
    const telling = troubles.filter(
      ({ key, objects }) => !key.includes('"other"') || !explained.has(objects[0]!),
    );
    const merged = mergeTroubles(telling, ({ key }) =>
      /"(?:cordon|no-nodes)"|"taint","detail":"/.test(key) ? key : null,
    );
    const faults: Fault[] = [];
    for (const trouble of merged) faults.push(await describe(trouble, context));
    return faults;
  },
};

async function describe(trouble: Trouble, { cluster, store }: RuleContext): Promise<Fault> {
  const telling =
    trouble.complaints.findLast(({ message }) => message) ?? trouble.complaints.at(-1)!;
  const obstacle = JSON.parse(trouble.key) as Obstacle;
  const pod = telling.object;
  const pending = {
    pod,
    spec: await findPodSpec(pod),
    since: telling.first ?? (await pod.life()).created,
    cluster,
    store,
  };
  const { why, more, next, facts, evidence = [], ...rest } = await explain(obstacle, pending);
  const fault = troubleFault(trouble, telling, 'The scheduler finds no node');
  const says =
    telling.message && ` The scheduler says ${quoted(withoutPreemption(telling.message))}.`;
  return {
    ...fault,
    ...rest,
    title: `${nameWorkloads(trouble)} cannot be scheduled: ${why}`,
    summary: `${namePods(trouble.objects)} found no node: ${why}.${more ? ` ${more}` : ''}${says}`,
    identity: [trouble.workloads[0]!.name, obstacle.cause, obstacle.detail ?? ''],
    facts: { cause: obstacle.cause, pods: trouble.objects.length, ...facts },
    evidence: [...fault.evidence, ...evidence],
    nextSteps: [next],
  };
}

async function explain({ cause, detail }: Obstacle, pending: Pending): Promise<Explanation> {
  if (cause === 'resources') return explainResources(pending, detail!);
  if (cause === 'ports') return explainPorts(pending);
  if (cause === 'taint') return explainTaint(pending, detail);
  if (cause === 'cordon') return explainCordon(pending);
  if (cause === 'selector') return explainSelector(pending);
  if (cause === 'unbound-claim') return explainClaim(pending);
  if (cause !== 'missing-claim') return PLAIN[cause]!;
  return {
    why: `its volume claim ${detail} does not exist`,
    next: 'Create the claim, or correct its name in the pod.',
    hints: [{ kind: 'literal', text: detail!, message: 'This claim did not exist' }],
  };
}
