import type { Symptom } from '../../model/faults';
import type { Subject } from '../../model/subjects';

const KUBELETS = ['kubelet', 'k3s', 'k3s-agent', 'rke2-server', 'rke2-agent', 'microshift'];
const RUNTIMES = ['containerd', 'crio', 'docker', 'cri-docker'];

/** The units without which a node runs no pods. */
export const NODE_UNITS = [...KUBELETS, ...RUNTIMES].map((name) => `${name}.service`);

export function unitSubject({ unit, host }: { unit: string; host: string | null }): Subject {
  return { kind: 'Unit', namespace: null, name: unit, ...(host && { node: host }) };
}

/** How kubeadm, a kubelet or a test tells that one of a node's own units is down. */
export function nodeUnitSymptoms(unit: string): Symptom[] {
  if (!NODE_UNITS.includes(unit)) return [];
  const notReady: Symptom = {
    patterns: [/\bnodes?\b.{0,80}\b(?:ready|notready|join|regist)/i],
    shows: 'a node that did not become ready',
    seenBy: 'nearby',
  };
  const socket = unit.replace(/(?:er)?\.service$/, '');
  const direct: Symptom = RUNTIMES.some((name) => unit === `${name}.service`)
    ? {
        patterns: [
          /refused|no such file|cannot connect|runtime is (?:not running|down)/i,
          new RegExp(`\\b${socket}(?:erd?)?\\.sock\\b`),
        ],
        shows: "that the container runtime's socket did not answer",
        seenBy: 'anyone',
      }
    : {
        patterns: [
          /kubelet|cluster|control.plane|timed out/i,
          /kubelet (?:isn't running or|is not) healthy|:10248\/healthz/,
        ],
        shows: "that the kubelet's health check did not answer",
        seenBy: 'anyone',
      };
  return [direct, notReady];
}
