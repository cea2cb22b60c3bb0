import { findPodSpec, findWorkload } from '../../cluster/health';
import { listAt, numberAt } from '../../model/collections';
import { isSystemNamespace } from '../../model/namespaces';
import { describeSubject } from '../../model/subjects';
import type { Explanation, Pending } from './explanation';
import { findNeighbours } from './neighbours';

export async function explainPorts(pending: Pending): Promise<Explanation> {
  const wanted = hostPorts(pending.spec);
  const explanation = {
    why: 'its host port is taken on every node',
    next: 'Drop the hostPort, or remove the pod that holds it.',
  };
  const own = await findWorkload(pending.pod);
  for (const pod of wanted.length > 0 ? [...(await findNeighbours(pending)).values()].flat() : []) {
    const port = hostPorts(await findPodSpec(pod)).find((each) => wanted.includes(each));
    if (!port) continue;
    const holder = await findWorkload(pod);
    const isInTheWay = holder !== own && !isSystemNamespace(holder.namespace ?? '');
    const did = `left ${describeSubject(holder)} holding the host port ${port}`;
    return {
      ...explanation,
      more: `${describeSubject(pod)} holds port ${port}.`,
      facts: { port, holder: describeSubject(pod) },
      triggers: isInTheWay ? [{ did, object: pod }] : [],
    };
  }
  return explanation;
}

function hostPorts(spec: unknown): number[] {
  return listAt(spec, 'containers')
    .flatMap((container) => listAt(container, 'ports'))
    .flatMap((port) => numberAt(port, 'hostPort') || []);
}
