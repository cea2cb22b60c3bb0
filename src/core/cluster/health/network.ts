import type { ClusterObjects, ClusterObject } from '../cluster';
import { findNodeName } from './fields';

const NETWORK_PLUGIN =
  /^(?:calico-node|canal|cilium|(?:kube-)?flannel|kindnet|weave-net|ovnkube-node|sdn|aws-node|azure-cns|(?:kube-)?multus|antrea-agent|kube-router)-/;

/** The network plugin's pods on a node that may have been unwell. */
export async function findNetworkPods(
  cluster: ClusterObjects,
  node: string,
): Promise<ClusterObject[]> {
  const pods: ClusterObject[] = [];
  for (const pod of await cluster.suspects('Pod')) {
    if (NETWORK_PLUGIN.test(pod.name) && (await findNodeName(pod)) === node) pods.push(pod);
  }
  return pods;
}
