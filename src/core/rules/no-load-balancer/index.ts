import { curedBy, findTroubles, type Trouble } from '../../cluster/health';
import { listAt } from '../../model/collections';
import type { Fault } from '../../model/faults';
import { describeSubject } from '../../model/subjects';
import { messageTemplate } from '../../model/template';
import type { Rule } from '../rule';
import { quoted, troubleFault } from '../shared/trouble-fault';

/** A cloud's controller gives the first two, and MetalLB the last. */
const REASONS = new Set([
  'SyncLoadBalancerFailed',
  'CreatingLoadBalancerFailed',
  'AllocationFailed',
]);

export const noLoadBalancerRule: Rule = {
  name: 'no-load-balancer',
  async run({ cluster }) {
    const troubles = await findTroubles(await cluster.suspects('Service'), {
      classify: ({ reason }) => (REASONS.has(reason) ? '' : null),
      cured: curedBy(['EnsuredLoadBalancer', 'IPAllocated'], (body) =>
        listAt(body, 'status', 'loadBalancer', 'ingress').length > 0 ? { time: null } : null,
      ),
      fromBirth: true,
    });
    return troubles.map(describe);
  },
};

function describe(trouble: Trouble): Fault {
  const telling = trouble.complaints.at(-1)!;
  const service = telling.object;
  const answer = telling.message.replace(/^.*?failed to ensure load balancer[^:]*: /, '');
  return {
    ...troubleFault(trouble, telling, 'The provider refuses'),
    title: `${describeSubject(service)} gets no load balancer`,
    summary: `${describeSubject(service)} gets no load balancer: ${quoted(answer, 320)}.`,
    identity: [messageTemplate(answer)],
    facts: { namespace: service.namespace, service: service.name },
    nextSteps: [
      "Check the account's quota and permissions, and delete load balancers that earlier runs left.",
    ],
  };
}
