import type { Cluster, ClusterEvent, ClusterObject } from '../../cluster';
import { findNetworkPods, findNodeName, spanning } from '../../cluster/health';
import { cite } from '../../model/cite';
import { groupBy } from '../../model/collections';
import type { Fault } from '../../model/faults';
import { term } from '../../model/query-text';
import { escapeRegExp } from '../../model/text';
import type { Rule } from '../rule';
import { quoted } from '../shared/trouble-fault';
import { AILMENTS, findEpisodes, type Ailment, type Episode } from './episodes';

const WORDING: Record<Ailment, [string, string]> = {
  Ready: ['NotReady', "Read the kubelet's and the runtime's journals on the node."],
  DiskPressure: [
    'short of disk space (disk pressure)',
    'Free disk space on the machine before the job, or give it a larger disk.',
  ],
  MemoryPressure: [
    'short of memory (memory pressure)',
    "Set memory limits on the node's largest pods, or use a larger node.",
  ],
  PIDPressure: [
    'short of process ids (PID pressure)',
    'Find the pod that leaks processes or threads.',
  ],
};
const UNITS = ['kubelet', 'containerd', 'crio', 'docker', 'k3s', 'k3s-agent', 'rke2-agent'];
/** A new node is not ready until its network is. */
const JOINING_MS = 300_000;

export const unwellNodeRule: Rule = {
  name: 'unwell-node',
  async run({ cluster }) {
    const reasons = Object.values(AILMENTS).map(({ begins }) => begins);
    const events = await cluster.events({ reasons: [...reasons, 'Rebooted'], kind: 'Node' });
    const nodes = new Set([
      ...(await cluster.suspects('Node')),
      ...events.map(({ object }) => object),
    ]);
    const podsByNode =
      nodes.size > 0 ? await listStrandedPods(cluster) : new Map<string, never[]>();
    const faults: Fault[] = [];
    for (const node of nodes) {
      for (const ailment of Object.keys(AILMENTS) as Ailment[]) {
        for (const episode of await findEpisodes(node, ailment)) {
          const stranded = ailment === 'Ready' ? (podsByNode.get(node.name) ?? []) : [];
          faults.push(await describe(node, ailment, episode, stranded, cluster));
        }
      }
    }
    for (const event of events.filter(({ reason }) => reason === 'Rebooted')) {
      faults.push(describeReboot(event, await cluster.podsOn(event.object)));
    }
    return faults;
  },
};

async function listStrandedPods(cluster: Cluster): Promise<Map<string | null, ClusterObject[]>> {
  const pods = await cluster.suspects('Pod');
  const nodes = new Map<ClusterObject, string | null>();
  for (const pod of pods) nodes.set(pod, await findNodeName(pod));
  return groupBy(pods, (pod) => nodes.get(pod) ?? null);
}

async function describe(
  node: ClusterObject,
  ailment: Ailment,
  { signs, end }: Episode,
  stranded: ClusterObject[],
  cluster: Cluster,
): Promise<Fault> {
  const [state, next] = WORDING[ailment];
  const telling = signs.findLast(({ stated, message }) => stated && message) ?? signs[0]!;
  const range = spanning([...signs, end].map((sign) => sign?.time));
  const { created, deleted } = await node.life();
  const isJoining = created !== null && range !== null && range.from - created < JOINING_MS;
  const ending = end ? 'recovered' : deleted !== null ? 'removed' : 'lasted';
  const affects: ClusterObject[] = [];
  for (const pod of stranded) {
    const life = await pod.life();
    const wasThere =
      !range ||
      ((life.deleted ?? Infinity) >= range.from && (!end || (life.created ?? 0) <= range.to));
    if (wasThere) affects.push(pod);
  }
  const units = UNITS.map((unit) => ({
    kind: 'Unit',
    namespace: null,
    name: `${unit}.service`,
    node: node.name,
  }));
  const lacksNetwork = /network|\bcni\b/i.test(telling.message);
  return {
    title: `Node ${node.name} ${end ? 'was' : 'is'} ${state}`,
    summary: `Node ${node.name} ${end ? `was ${state} for a while` : `is ${state}`}${telling.stated && telling.message ? `: ${quoted(telling.message)}` : ''}.`,
    identity: [ailment],
    facts: { node: node.name, condition: ailment },
    evidence: [
      cite(telling, `The node is ${state}`),
      ...(end ? [cite(end, 'It is well again')] : []),
    ],
    nextSteps: [
      lacksNetwork
        ? 'Check that the network plugin is installed, and that its pod runs on the node.'
        : next,
    ],
    subjects: [node],
    affects,
    range,
    ending,
    weight: ending === 'lasted' ? 'serious' : 'routine',
    commonplace: ending !== 'lasted' && isJoining,
    dependsOn:
      ailment !== 'Ready' ? [] : lacksNetwork ? await findNetworkPods(cluster, node.name) : units,
    symptoms:
      ailment === 'Ready'
        ? [
            {
              patterns: [
                /\bnodes?\b[^\n]{0,80}\b(?:not ?ready|to be (?:ready|schedulable))|not ready nodes/i,
              ],
              shows: 'nodes that are not ready',
              seenBy: 'anyone',
            },
            {
              patterns: [
                /error dialing backend|:10250\b/,
                new RegExp(`${escapeRegExp(node.name)}|:10250`),
              ],
              shows: 'a kubelet that does not answer',
              seenBy: 'anyone',
            },
          ]
        : [],
    queries: [
      {
        label: 'Warnings and errors on the node',
        query: `${term('node', node.name)} (level:warning OR level:error OR level:fatal)`,
      },
    ],
  };
}

function describeReboot(event: ClusterEvent, pods: ClusterObject[]): Fault {
  const { object: node, last } = event;
  const names = [node, ...pods].map(({ name }) => escapeRegExp(name)).join('|');
  return {
    title: `Node ${node.name} rebooted`,
    summary: `Node ${node.name} rebooted, which restarted every container on it.`,
    identity: ['Rebooted'],
    facts: { node: node.name, condition: 'Rebooted' },
    evidence: [cite({ ...event, time: last }, 'The kubelet comes back with a new boot id')],
    nextSteps: ["Read the end of the previous boot's journal: `journalctl -b -1 -e`."],
    subjects: [node],
    range: spanning([last]),
    ending: 'recovered',
    weight: 'routine',
    symptoms: [
      {
        patterns: [
          /\b(?:restarted|rebooted|restart ?count)\b/i,
          new RegExp(`(?<![\\w-])(?:${names})(?![\\w-])`),
        ],
        shows: 'a restart on that node',
        seenBy: 'anyone',
        held: 'while-it-ran',
      },
    ],
  };
}
