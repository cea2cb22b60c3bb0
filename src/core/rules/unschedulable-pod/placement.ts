import { findChange, selects } from '../../cluster/health';
import { listAt, stringAt, valueAt } from '../../model/collections';
import { triggeredBy } from '../shared/trouble-fault';
import type { Explanation, Pending } from './explanation';

const REQUIRED = 'requiredDuringSchedulingIgnoredDuringExecution';

export async function explainSelector({
  spec,
  since,
  cluster,
  store,
}: Pending): Promise<Explanation> {
  const selector = valueAt(spec, 'nodeSelector') ?? {};
  const terms = listAt(spec, 'affinity', 'nodeAffinity', REQUIRED, 'nodeSelectorTerms');
  const wanted = [
    ...Object.entries(selector).map(([key, value]) => `${key}=${value}`),
    ...terms
      .flatMap((term) => listAt(term, 'matchExpressions'))
      .map(
        (each) =>
          `${stringAt(each, 'key')} ${stringAt(each, 'operator')} (${listAt(each, 'values').join(', ')})`,
      ),
  ];
  const explanation: Explanation = {
    why: 'no node matches its node selector or affinity',
    more: wanted.length > 0 ? `It asks for ${wanted.join(' and ')}.` : undefined,
    next: 'Compare what it asks for with kubectl get nodes --show-labels.',
    facts: { selector: wanted.join(', ') || null },
  };
  if (Object.keys(selector).length === 0 || since === null) return explanation;
  for (const node of await cluster.list('Node')) {
    const matched = (await node.snapshots()).findLast(
      ({ body, time }) => time !== null && time < since && selects(selector, body.metadata.labels),
    );
    if (!matched) continue;
    const isUnlabelled = (body: { metadata?: { labels?: unknown } }): boolean =>
      !selects(selector, body.metadata?.labels);
    const change = await findChange(node, isUnlabelled, since, store, 'kubectl-label');
    if (!change || change.time <= matched.time!) continue;
    const did = `took that label off ${node.name}`;
    return {
      ...explanation,
      triggers: [triggeredBy(change, did, node)],
    };
  }
  return explanation;
}

export async function explainClaim({ pod, cluster }: Pending): Promise<Explanation> {
  const known = (await pod.needs())
    .filter(({ kind }) => kind === 'claim')
    .map(({ target }) => target);
  const unbound = (await cluster.suspects('PersistentVolumeClaim')).filter(
    ({ namespace }) => namespace === pod.namespace,
  );
  return {
    why: 'its volume claim is not bound',
    next: `See why: kubectl describe pvc -n ${pod.namespace}.`,
    // A table does not say which claim a pod uses.
    dependsOn: known.length > 0 || unbound.length > 1 ? known : unbound,
  };
}
