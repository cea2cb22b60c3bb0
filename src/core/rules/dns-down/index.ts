import type { ClusterObject } from '../../cluster';
import { findChange, isBackingOff, lastWith, listComplaints, spanning } from '../../cluster/health';
import { workloadName } from '../../cluster/identity/generated-names';
import { cite } from '../../model/cite';
import { valueAt } from '../../model/collections';
import type { Fault, Symptom } from '../../model/faults';
import { readCondition } from '../../model/health';
import type { Instant, Position } from '../../model/records';
import { describeSubject } from '../../model/subjects';
import type { Store } from '../../store/store';
import type { Rule } from '../rule';
import { triggeredBy } from '../shared/trouble-fault';

const SERVERS = ['coredns', 'kube-dns', 'dns-default', 'rke2-coredns-rke2-coredns'];
const KINDS = ['Deployment', 'DaemonSet'];
const SCALED = /^Scaled (?:up|down) replica set (\S+) (?:from \d+ )?to (\d+)/;

/** The second pattern keeps out the test runner's own look-ups of outside names. */
const FAILED_LOOKUP: Symptom = {
  patterns: [
    /no such host|bad address|(?:could not|couldn't|can't|cannot|unable to|failed to) resolve|failure in name resolution|no servers could be reached|\blookup \S+[^\n]{0,120}(?:timeout|refused|misbehaving)|Name or service not known|\bDNS\b/i,
    /\.svc\b|cluster\.local|kubernetes\.default|nslookup|kubectl[^\n]* exec|bad address '[\w-]+[':]|\.10:53\b/,
  ],
  shows: 'a name that did not resolve in the cluster',
  seenBy: 'anyone',
};

interface Outage {
  sign: Position & { time: Instant | null; message?: string };
  end: Instant | null;
  scaledDown: boolean;
}

export const dnsDownRule: Rule = {
  name: 'dns-down',
  async run({ cluster, store }) {
    const faults: Fault[] = [];
    const servers: ClusterObject[] = [];
    for (const name of SERVERS) {
      if (!(await cluster.hasNameStarting(name))) continue;
      for (const kind of KINDS) servers.push(...(await cluster.bearers(kind, name)));
    }
    for (const server of servers) {
      const pods = (await cluster.list('Pod', server.namespace ?? undefined)).filter(
        (pod) => workloadName(pod) === server.name,
      );
      const scaled = await findScaleDowns(server);
      const outages = scaled.some(({ end }) => end === null)
        ? scaled
        : [...scaled, ...(await findUnready(pods))];
      for (const outage of outages) faults.push(await describe(server, pods, outage, store));
    }
    return faults;
  },
};

async function findScaleDowns(server: ClusterObject): Promise<Outage[]> {
  const outages: Outage[] = [];
  const replicas = new Map<string, number>();
  const steps = (await server.events()).flatMap((event) =>
    [...new Set([event.first, event.last])].map((time) => ({ ...event, time })),
  );
  for (const step of steps.sort((a, b) => (a.time ?? 0) - (b.time ?? 0))) {
    const [, set, count] = SCALED.exec(step.message) ?? [];
    if (!set) continue;
    replicas.set(set, Number(count));
    const open = outages.find(({ end }) => end === null);
    const isZero = [...replicas.values()].every((each) => each === 0);
    if (isZero && !open) outages.push({ sign: step, end: null, scaledDown: true });
    if (!isZero && open) open.end = step.time;
  }
  const last = await lastWith(server, 'spec', 'replicas');
  const isZero = last && hasNoReplicas(last.body);
  return isZero && outages.length === 0 ? [{ sign: last, end: null, scaledDown: true }] : outages;
}

function hasNoReplicas(body: unknown): boolean {
  return valueAt(body, 'spec', 'replicas') === 0;
}

async function findUnready(pods: ClusterObject[]): Promise<Outage[]> {
  const signs: Outage['sign'][] = [];
  for (const pod of pods) {
    const { created, deleted } = await pod.life();
    if (deleted !== null) continue;
    const snapshot = await lastWith(pod, 'status');
    if (!snapshot && (await isBackingOff(pod))) {
      const [complaint] = await listComplaints(pod);
      if (complaint) signs.push({ ...complaint, time: complaint.first });
      continue;
    }
    const ready = readCondition(snapshot?.body, 'Ready');
    if (!snapshot || ready?.status === 'True') return [];
    signs.push({ ...snapshot, time: ready?.since ?? created });
  }
  const latest = signs.sort((a, b) => (b.time ?? 0) - (a.time ?? 0))[0];
  return latest ? [{ sign: latest, end: null, scaledDown: false }] : [];
}

async function describe(
  server: ClusterObject,
  pods: ClusterObject[],
  { sign, end, scaledDown }: Outage,
  store: Store,
): Promise<Fault> {
  const why = scaledDown ? 'is scaled to zero' : 'has no ready pod';
  const change = scaledDown
    ? await findChange(server, hasNoReplicas, (sign.time ?? Infinity) + 1000, store)
    : null;
  const did = `scaled ${describeSubject(server)} to zero`;
  const time = change?.time ?? (sign.message ? sign.time : null);
  return {
    title: `Cluster DNS is down: ${server.name} ${why}`,
    summary: `No name resolves inside the cluster, because ${describeSubject(server)} ${why}.`,
    identity: [why],
    facts: { server: server.name, scaledToZero: scaledDown },
    evidence: [cite(sign, `${server.name} ${why}`)],
    nextSteps: [
      scaledDown
        ? `Scale ${server.name} up again, and wait for it, before the next test.`
        : `Mend the pods of ${server.name}.`,
    ],
    subjects: [server],
    range: spanning([scaledDown ? time : sign.time, end]),
    ending: end === null ? 'lasted' : 'recovered',
    weight: end === null ? 'serious' : 'routine',
    commonplace: !scaledDown,
    symptoms: [FAILED_LOOKUP],
    dependsOn: scaledDown ? [] : [server, ...pods],
    triggers: change
      ? [triggeredBy(change, did, server)]
      : scaledDown && time !== null
        ? [{ did, object: server, time }]
        : [],
  };
}
