/** Kind, API group and kubectl's short names. A `/` before the kind marks one with no namespace. */
const BUILT_IN = `
  Pod - po; /Node - no; /Namespace - ns; Service - svc; Endpoints - ep; ConfigMap - cm; Secret -;
  ServiceAccount - sa; PersistentVolumeClaim - pvc pvcs; /PersistentVolume - pv pvs; ResourceQuota - quota;
  LimitRange - limits; ReplicationController - rc; PodTemplate -; Event - ev;
  Deployment apps deploy; ReplicaSet apps rs; StatefulSet apps sts; DaemonSet apps ds;
  ControllerRevision apps; Job batch; CronJob batch cj; HorizontalPodAutoscaler autoscaling hpa;
  PodDisruptionBudget policy pdb; Lease coordination.k8s.io; EndpointSlice discovery.k8s.io;
  Ingress networking.k8s.io ing; /IngressClass networking.k8s.io;
  NetworkPolicy networking.k8s.io netpol; /IPAddress networking.k8s.io ip;
  /ServiceCIDR networking.k8s.io; /StorageClass storage.k8s.io sc; /CSIDriver storage.k8s.io;
  /CSINode storage.k8s.io; /VolumeAttachment storage.k8s.io; Role rbac.authorization.k8s.io;
  RoleBinding rbac.authorization.k8s.io; /ClusterRole rbac.authorization.k8s.io;
  /ClusterRoleBinding rbac.authorization.k8s.io; /PriorityClass scheduling.k8s.io pc;
  /RuntimeClass node.k8s.io; /APIService apiregistration.k8s.io;
  /CustomResourceDefinition apiextensions.k8s.io crd crds;
  /CertificateSigningRequest certificates.k8s.io csr;
  /FlowSchema flowcontrol.apiserver.k8s.io; /PriorityLevelConfiguration flowcontrol.apiserver.k8s.io;
  /ValidatingWebhookConfiguration admissionregistration.k8s.io;
  /MutatingWebhookConfiguration admissionregistration.k8s.io;
  /ValidatingAdmissionPolicy admissionregistration.k8s.io;
  /ValidatingAdmissionPolicyBinding admissionregistration.k8s.io;
  /ClusterOperator config.openshift.io co; /ClusterVersion config.openshift.io;
  /MachineConfigPool machineconfiguration.openshift.io mcp;
  /MachineConfig machineconfiguration.openshift.io mc; DeploymentConfig apps.openshift.io dc;
  ClusterServiceVersion operators.coreos.com csv; KubeadmControlPlane controlplane.cluster.x-k8s.io kcp;
  MachineDeployment cluster.x-k8s.io md`;

interface BuiltIn {
  kind: string;
  group: string;
  hasNamespace: boolean;
}

const shortNames = new Map<string, string>();
const builtIns = new Map<string, BuiltIn>();
for (const entry of BUILT_IN.split(';')) {
  const [marked = '', group = '', ...short] = entry.trim().split(' ');
  const kind = marked.replace('/', '');
  builtIns.set(stem(kind), {
    kind,
    group: group.replace(/^-$/, ''),
    hasNamespace: kind === marked,
  });
  for (const name of short) shortNames.set(name, kind);
}

/** The same for a singular and its plural. */
function stem(word: string): string {
  let end = word.length;
  const lower = word.toLowerCase();
  while (end > 1 && 'es'.includes(lower[end - 1]!)) end--;
  return lower.slice(0, end).replace(/y$/, 'i');
}

const keys = new Map<string, string>();

/**
 * One key for `po`, `pods` and `Pod`, and for `deployment.apps`. A custom kind that borrows a
 * built-in one's name, as OpenShift's `Node` configuration does, keeps its group in its key.
 */
export function kindKey(spelling: string, group = ''): string {
  const asked = group ? `${spelling}.${group}` : spelling;
  let key = keys.get(asked);
  if (key === undefined) {
    const [name = '', ...rest] = asked.split('.');
    const own = rest.filter((part, at) => at > 0 || !/^v\d/.test(part)).join('.');
    key = stem(shortNames.get(name.toLowerCase()) ?? name);
    const usual = builtIns.get(key)?.group;
    const isBorrowed = own.includes('.') && usual !== undefined && !usual.startsWith(own);
    keys.set(asked, (key = isBorrowed ? `${key}.${own}` : key));
  }
  return key;
}

export function builtInKind(key: string): BuiltIn | undefined {
  return builtIns.get(key);
}

/** For a kind that the run only names as `widgets` or `widget`. */
export function guessKind(spelling: string): string {
  const name = spelling.split('.')[0]!;
  if (/^[A-Z]/.test(name)) return name;
  const singular = name.replace(/ies$/, 'y').replace(/(?<=ss|x|ch|sh)es$|(?<![su])s$/, '');
  return builtIns.get(kindKey(name))?.kind ?? singular.charAt(0).toUpperCase() + singular.slice(1);
}

export const POD = kindKey('Pod');
export const NODE = kindKey('Node');
export const NAMESPACE = kindKey('Namespace');

/** The kinds that run pods from a template, each after any that may own it. */
export const WORKLOAD_KINDS: readonly string[] = [
  'Deployment',
  'DeploymentConfig',
  'ReplicaSet',
  'StatefulSet',
  'DaemonSet',
  'ReplicationController',
  'CronJob',
  'Job',
];
