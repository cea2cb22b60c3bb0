import type { DocumentKind } from '../../model/files';

export interface ObjectMeta {
  name: string;
  namespace?: string;
  uid?: string;
  creationTimestamp?: string;
  deletionTimestamp?: string;
  labels: Record<string, string>;
  /** Only short ones: long ones hold copies of whole specs. */
  annotations: Record<string, string>;
  ownerReferences: { kind?: string; name?: string; uid?: string }[];
}

export interface Condition {
  type?: string;
  status?: string;
  reason?: string;
  message?: string;
  severity?: string;
  lastTransitionTime?: string;
}

/** `status` is kept whole, as the file has it; the types name the parts that rules use. */
interface KubeObject<Kind, Spec, Status> {
  apiVersion?: string;
  kind: Kind;
  metadata: ObjectMeta;
  spec: Spec;
  status: Status & { conditions: Condition[]; [key: string]: unknown };
}

export interface Probe {
  httpGet?: { path?: string; port?: number | string; scheme?: string };
  tcpSocket?: { port?: number | string };
  initialDelaySeconds?: number;
  periodSeconds?: number;
  timeoutSeconds?: number;
  failureThreshold?: number;
}

export interface Container {
  name: string;
  image?: string;
  command: string[];
  args: string[];
  ports: number[];
  restartPolicy?: string;
  resources: { limits: Record<string, string> };
  livenessProbe?: Probe;
  readinessProbe?: Probe;
  startupProbe?: Probe;
}

export interface ContainerState {
  waiting?: { reason?: string; message?: string };
  running?: { startedAt?: string };
  terminated?: {
    exitCode?: number;
    signal?: number;
    reason?: string;
    message?: string;
    startedAt?: string | null;
    finishedAt?: string | null;
    containerID?: string;
  };
}

export interface ContainerStatus {
  name: string;
  /** Where the file names this container in the pod's status. */
  line: number;
  restartCount: number;
  ready?: boolean;
  containerID?: string;
  state?: ContainerState;
  lastState?: ContainerState;
}

export type Pod = KubeObject<
  'Pod',
  {
    nodeName?: string;
    restartPolicy?: string;
    containers: Container[];
    initContainers: Container[];
  },
  {
    phase?: string;
    reason?: string;
    message?: string;
    podIP?: string;
    hostIP?: string;
    startTime?: string;
    containerStatuses: ContainerStatus[];
    initContainerStatuses: ContainerStatus[];
  }
>;

interface Addressed {
  addresses?: { type?: string; address?: string }[];
}

/** Cluster API's, or OpenShift's: `apiVersion` tells which. */
export type Machine = KubeObject<
  'Machine',
  { clusterName?: string; version?: string; providerID?: string },
  Addressed & { phase?: string; nodeRef?: { name?: string } }
>;

export type KubeadmControlPlane = KubeObject<
  'KubeadmControlPlane',
  { replicas?: number; version?: string },
  { replicas?: number; readyReplicas?: number }
>;

export type KubeNode = KubeObject<
  'Node',
  { providerID?: string; unschedulable?: boolean },
  Addressed & { nodeInfo?: { kubeletVersion?: string; osImage?: string; bootID?: string } }
>;

export type Infrastructure = KubeObject<
  'Infrastructure',
  object,
  { platform?: string; platformStatus?: { type?: string }; controlPlaneTopology?: string }
>;

export type ClusterVersion = KubeObject<
  'ClusterVersion',
  { channel?: string },
  { desired?: { version?: string } }
>;

export type ClusterObject =
  Pod | Machine | KubeadmControlPlane | KubeNode | Infrastructure | ClusterVersion;

export const podDocuments: DocumentKind<Pod> = { name: 'Pod' };
export const machineDocuments: DocumentKind<Machine> = { name: 'Machine' };
export const controlPlaneDocuments: DocumentKind<KubeadmControlPlane> = {
  name: 'KubeadmControlPlane',
};
export const nodeDocuments: DocumentKind<KubeNode> = { name: 'Node' };
export const infrastructureDocuments: DocumentKind<Infrastructure> = { name: 'Infrastructure' };
