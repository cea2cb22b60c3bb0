import type { Subject } from '../../model/subjects';
import type { Track } from './tracks';

const KUBELETS = ['kubelet', 'k3s', 'k3s-agent', 'rke2-server', 'rke2-agent', 'microshift'];
export const RUNTIMES = ['containerd', 'crio', 'docker', 'cri-docker'];

/** The units without which a node runs no pods. */
export const NODE_UNITS = [...KUBELETS, ...RUNTIMES].map((name) => `${name}.service`);

export function unitSubject(track: Pick<Track, 'unit' | 'host' | 'cluster'>): Subject {
  const { unit: name, host, cluster } = track;
  return { kind: 'Unit', namespace: null, name, cluster, ...(host && { node: host }) };
}
