import type { ClusterObject } from '../../cluster';
import { listDisruptions, type Disruption } from '../../cluster/disruptions';
import { cite } from '../../model/cite';
import { groupBy, sum } from '../../model/collections';
import type { Fault } from '../../model/faults';
import { formatSeconds, plural } from '../../model/text';
import type { Rule } from '../rule';
import { quoted } from '../shared/trouble-fault';

/** The namespaces whose pods serve a backend. */
const SERVERS: [backend: RegExp, namespace: string][] = [
  [/^ingress-to-|image-registry/, 'openshift-ingress'],
  [/console/, 'openshift-console'],
  [/oauth-server/, 'openshift-authentication'],
  [/image-registry/, 'openshift-image-registry'],
  [/openshift-api/, 'openshift-apiserver'],
  [/oauth-api/, 'openshift-oauth-apiserver'],
];

export const disruptionRule: Rule = {
  name: 'disruption',
  async run({ store, cluster }) {
    const groups = groupBy(listDisruptions(store), (each) => `${each.backend} ${each.connection}`);
    const unwell = groups.size > 0 ? await cluster.suspects('Pod') : [];
    return [...groups.values()].map((gaps) => describe(gaps, unwell));
  },
};

function describe(gaps: Disruption[], unwell: ClusterObject[]): Fault {
  const { backend, connection } = gaps[0]!;
  const longest = gaps.reduce((a, b) => (b.to - b.from > a.to - a.from ? b : a));
  const seconds = sum(gaps.map(({ from, to }) => to - from)) / 1000;
  return {
    title: `${backend} did not answer ${connection} connections for ${formatSeconds(seconds)}`,
    summary: `The monitor of ${backend} saw ${plural(gaps.length, 'gap')} on ${connection} connections, ${formatSeconds(seconds)} in all. In the longest it got ${quoted(longest.message)}.`,
    identity: [backend, connection],
    facts: { backend, connection, gaps: gaps.length, disruptedSec: seconds },
    evidence: [cite({ ...longest, time: longest.from }, 'The longest gap')],
    nextSteps: [
      'Open the timeline at the longest gap, and see what was restarting or draining then.',
    ],
    subjects: [],
    range: { from: gaps[0]!.from, to: gaps.at(-1)!.to },
    periods: gaps.map(({ from, to }) => ({ from, to })),
    ending: 'recovered',
    // Every upgrade has some, and the monitor's own test says how much is too much.
    commonplace: true,
    explains: 'by-symptom',
    symptoms: [
      {
        monitor: `disruption of ${backend} on ${connection}`,
        shows: 'that there was too much of it',
        seenBy: 'monitor',
      },
    ],
    dependsOn: unwell.filter((pod) =>
      SERVERS.some(([name, namespace]) => name.test(backend) && pod.namespace === namespace),
    ),
    complaint: { text: longest.message, time: longest.from },
    spans: gaps.map(({ from, to, file, line }) => ({
      ...({
        group: 'outages',
        lane: `${backend} (${connection})`,
        label: 'No answer',
        tone: 'bad',
      } as const),
      ...{ from, to, at: { file, line } },
    })),
  };
}
