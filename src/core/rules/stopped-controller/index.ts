import type { Cluster, ClusterObject } from '../../cluster';
import { CONTROL_PLANE_PARTS, controlPlanePart, haveNoStandIn } from '../../cluster/control-plane';
import { isBackingOff } from '../../cluster/health';
import { cite } from '../../model/cite';
import { once } from '../../model/collections';
import type { Fault } from '../../model/faults';
import { formatSeconds } from '../../model/text';
import { formatClock, toIso } from '../../model/time';
import type { Rule } from '../rule';
import { outageEffects } from '../shared/control-plane';
import { findLeaseGaps, findManifestGaps, readManifestLines, type Gap } from './gaps';

export const stoppedControllerRule: Rule = {
  name: 'stopped-controller',
  onlyAsCause: true,
  async run({ cluster, store }) {
    const faults: Fault[] = [];
    const systemPods = await cluster.list('Pod', 'kube-system');
    const manifestLines = once(() => readManifestLines(store));
    for (const part of CONTROL_PLANE_PARTS) {
      const pods = systemPods.filter((pod) => controlPlanePart(pod) === part);
      if ((await Promise.all(pods.map(isBackingOff))).includes(true)) continue;
      const isAlone = pods.length === 0 || (await haveNoStandIn(pods.slice(0, 1), cluster));
      const removals = isAlone ? findManifestGaps(part, await manifestLines(), store) : [];
      const gaps = removals.length > 0 ? removals : await findLeaseGaps(part, cluster, store);
      for (const gap of gaps) faults.push(await describe(part, pods, gap, cluster));
    }
    return faults;
  },
};

async function describe(
  part: string,
  pods: ClusterObject[],
  gap: Gap,
  cluster: Cluster,
): Promise<Fault> {
  const { from, to, last, next, how } = gap;
  const home = cluster.clusterOfFile(last.file);
  const what =
    how === 'manifest' ? 'Its static pod manifest was taken away' : 'It last renewed its lease';
  return {
    ...(await outageEffects(part, gap, cluster)),
    title: `${part} ${next ? `was down for ${formatSeconds(Math.round((to - from) / 1000))}` : 'is down'}`,
    summary: `${part} stopped working. ${what} at ${formatClock(from)}, and it ${next ? `was back at ${formatClock(to)}` : 'did not come back'}.`,
    identity: [part],
    facts: { component: part, downAt: toIso(from), upAt: toIso(next?.time) },
    evidence: [cite(last, what), ...(next ? [cite(next, 'It is back')] : [])],
    nextSteps: [`Have whatever stopped ${part} start it again, and wait until it leads.`],
    subjects: [
      pods.find((pod) => pod.cluster === home) ?? {
        kind: 'Pod',
        namespace: 'kube-system',
        name: part,
        cluster: home,
      },
    ],
    range: { from, to },
    ending: next ? 'recovered' : 'lasted',
    commonplace: true,
    triggers: [
      { did: `was running when ${part} stopped`, time: gap.stoppedAt, word: part.split('-')[1] },
    ],
  };
}
