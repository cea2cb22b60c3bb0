import type { ClusterObject } from '../../cluster';
import { findPodSpec, findTroubles, isBackingOff, wasReady } from '../../cluster/health';
import type { Trouble } from '../../cluster/health';
import { listAt, stringAt, sum, valueAt } from '../../model/collections';
import type { Fault } from '../../model/faults';
import type { Instant } from '../../model/records';
import type { Rule } from '../rule';
import { namePods, nameWorkloads, quoted, troubleFault } from '../shared/trouble-fault';

const PROBE = /^(?:\(combined[^)]*\): )?(Readiness|Startup|Liveness) probe (?:failed|errored):? ?/;
/** After this many Events the kubelet reports a probe only every five minutes. */
const EVENT_BURST = 20;
const PROBE_SILENCE_SEC = 30;

export const failingProbeRule: Rule = {
  name: 'failing-probe',
  async run({ cluster }) {
    const stopped = new Map<ClusterObject, Instant>();
    const pods: ClusterObject[] = [];
    for (const pod of await cluster.suspects('Pod')) {
      const events = await pod.events();
      // A container that keeps dying fails its probes too, and so does one that is being stopped.
      if (!events.some(({ reason }) => reason === 'Unhealthy') || (await isBackingOff(pod)))
        continue;
      const stop = events.find(({ message }) => message.startsWith('Stopping container'));
      stopped.set(pod, stop?.first ?? Infinity);
      pods.push(pod);
    }
    const troubles = await findTroubles(pods, {
      classify: ({ object, message, first }) =>
        (first ?? 0) < stopped.get(object)!
          ? (PROBE.exec(message)?.[1]?.toLowerCase() ?? null)
          : null,
      cured: wasReady,
    });
    return Promise.all(troubles.map(describe));
  },
};

async function describe(trouble: Trouble): Promise<Fault> {
  const { key: probe, complaints, objects } = trouble;
  const telling = complaints.reduce((best, each) => (each.count >= best.count ? each : best));
  const reply = telling.message.replace(PROBE, '').trim();
  const target = await describeTarget(telling.object, telling.container, probe);
  const failures = sum(complaints.map(({ count }) => count));
  const fault = troubleFault(trouble, telling, `The ${probe} probe fails`);
  // A probe that passes leaves no Event, so without a status only silence tells of it.
  const hasStatus = (await telling.object.snapshots()).some(({ body }) => body.status);
  const lastSign = complaints.at(-1)!.last;
  const unseen = !hasStatus &&
    fault.range &&
    lastSign !== null && {
      ending: 'unknown' as const,
      range: { from: fault.range.from, to: lastSign },
      silenceSec: failures < EVENT_BURST ? PROBE_SILENCE_SEC : undefined,
    };
  return {
    ...fault,
    ...unseen,
    title: `${nameWorkloads(trouble)} is not ready: its ${probe} probe fails`,
    summary: `${namePods(objects)} failed the ${probe} probe${target ? ` (${target})` : ''}${reply ? `: ${quoted(reply)}` : ', which gave no output'}.`,
    identity: [trouble.workloads[0]!.name, probe],
    facts: { probe, target, reply: quoted(reply).slice(1, -1), failures },
    nextSteps: [
      /statuscode: 404/.test(reply)
        ? 'Point the probe at a path that the container serves.'
        : /refused/.test(reply)
          ? "Compare the probe's port with the one that the container listens on, and read the container's log."
          : "Read the container's log for why it answers so.",
    ],
    complaint: { text: reply, time: telling.last },
  };
}

async function describeTarget(
  pod: ClusterObject,
  name: string | null,
  probe: string,
): Promise<string | null> {
  const containers = listAt(await findPodSpec(pod), 'containers');
  const container = containers.find(
    (each) => containers.length === 1 || stringAt(each, 'name') === name,
  );
  const settings = valueAt(container, `${probe}Probe`);
  const port = ['httpGet', 'tcpSocket', 'grpc']
    .map((kind) => valueAt(settings, kind, 'port'))
    .find(Boolean);
  if (!port) return listAt(settings, 'exec', 'command').join(' ').slice(0, 80) || null;
  const path = stringAt(settings, 'httpGet', 'path');
  return path ? `GET ${path} on port ${port}` : `port ${port}`;
}
