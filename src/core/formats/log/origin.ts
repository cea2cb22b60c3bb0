/** What a file's path says of who wrote it. */
export interface Origin {
  node?: string;
  namespace?: string;
  pod?: string;
  container?: string;
  unit?: string;
}

const NAME = '[a-z0-9][a-z0-9.-]{0,252}';
const NAMESPACE = `(?<namespace>${NAME})`;
const POD = `(?<pod>${NAME})`;
const CONTAINER = `(?<container>${NAME})`;

const POD_LAYOUTS = [
  // must-gather
  `namespaces/${NAMESPACE}/pods/${POD}/${CONTAINER}/(?:[^/]+/)?logs/.+`,
  // /var/log/pods
  String.raw`${NAMESPACE}_${POD}_[0-9a-f-]{8,}/${CONTAINER}/\d+\.log[^/]*`,
  // /var/log/containers
  String.raw`${POD}_${NAMESPACE}_${CONTAINER}-[0-9a-f]{32,}\.log`,
  // gather-extra
  String.raw`pods/${NAMESPACE}_${POD}_${CONTAINER}(?:_previous)?\.log`,
  // Cluster API, with the deployment before the pod
  String.raw`clusters[^/]*/[^/]+/(?:logs/${NAMESPACE}|controllers)/[^/]+/${POD}/${CONTAINER}\.log`,
  // Sonobuoy
  String.raw`podlogs/${NAMESPACE}/${POD}/logs/${CONTAINER}\.txt`,
  // Support bundles
  String.raw`pods/logs/${NAMESPACE}/${POD}/(?<container>${NAME}?)(?:-previous)?\.log`,
  // kubectl cluster-info dump --output-directory
  String.raw`cluster-(?:info|state|dump)[^/]*/${NAMESPACE}/${POD}/logs\.txt`,
  // kubectl logs, saved under the name of a Deployment's pod
  String.raw`(?<pod>${NAME}-[b-df-hj-np-tv-z2-9]{8,10}-[b-df-hj-np-tv-z2-9]{5})(?:[._-]previous)?\.(?:log|txt)`,
].map((layout) => new RegExp(`/${layout}$`));

const HOST = /^[a-z0-9][a-z0-9.-]*$/;
const KIND_NODE = /^[a-z0-9.-]+-(?:control-plane|worker)\d*$/;
const JUJU_MACHINE = /\/(\d+)\/(?:baremetal|(lxd|kvm)\/(\d+))\//;
const TERMINATION_LOG = /^(.+)-(?:termination|startup)(?:-[\dT.-]+)?\.log$/;
/** What is collected from every node of a GCE, kops or kind cluster. */
const NODE_FILE =
  /^(?:kube-(?:apiserver(?:-audit[\dT.-]*)?|controller-manager|scheduler|proxy)|audit|kubelet|etcd(?:-events)?|containerd|docker|crio|systemd|journal|kern|serial(?:-\d)?)\.log/;
const NOT_A_HOST =
  /^(?:\d+|masters|workers|(?:run|attempt|job|build|step)-?\d+)$|(?:^|[.-])(?:logs?|artifacts?|results?|dumps?|tar|tgz|zip|gz|xz|zst)$/;
const NAMED_LIKE_A_HOST =
  /(?:^|-)(?:master|control-?plane|minion|worker|node|cp|vm|host|server)(?:$|[-.\d])|^(?:ip-\d|i-[\da-f]{8}|gke-|aks-|nodes-)|^\d+(?:\.\d+){3}$|\.(?:internal|local)$/;

const STATIC_POD_NAMESPACE =
  /^(?:kube-system|openshift-(?:etcd|kube-(?:apiserver|controller-manager|scheduler)))$/;
const STATIC_POD =
  /^(?:(?:openshift-)?kube-(?:apiserver|controller-manager|scheduler)|etcd(?:-manager-(?:main|events))?|(?:installer|revision-pruner)-\d+(?:-retry-\d+)?)-(?:guard-|startup-monitor-)?(.+)$/;
const GENERATED_SUFFIX = /(?:^|-)[b-df-hj-np-tv-z2-9]{5}$/;
const REPLICA_SUFFIX = /(?:^|-)[b-df-hj-np-tv-z2-9]{8,10}-[b-df-hj-np-tv-z2-9]{5}$|^\d+$/;

const UNIT_FILES = [
  /\/journalctl[^/]*[_ ](?:--unit|-u)[_ =]([\w@.-]+?)(?:\.service)?(?:\.log|\.txt)?$/,
  /\/([\w@.-]+)[._]service(?:\.log|\.txt)?$/,
  /\/journalctl\/([\w@.-]+)\.log$/,
  /\/(kubelet|containerd|crio|docker)\.log$/,
];

export function logOrigin(path: string): Origin {
  const plain = plainPath(path);
  const { namespace, pod, container } = firstMatch(POD_LAYOUTS, plain)?.groups ?? {};
  const name = plain.slice(plain.lastIndexOf('/') + 1);
  const node =
    TERMINATION_LOG.exec(name)?.[1] ??
    nodeOfFolder(path) ??
    (namespace && pod ? nodeOfStaticPod(namespace, pod) : undefined);
  const unit = pod ? undefined : firstMatch(UNIT_FILES, plain)?.[1];
  return { node, namespace, pod, container, unit: unit && `${unit}.service` };
}

/** The node that a file was collected from, where a folder above it is named after one. */
export function nodeOfFolder(path: string): string | undefined {
  const plain = plainPath(path);
  const juju = JUJU_MACHINE.exec(plain);
  if (juju) return ['machine', ...juju.slice(1)].filter(Boolean).join('-');
  const folders = plain.split('/');
  const name = folders.pop() ?? '';
  if (
    folders.includes('namespaces') ||
    /\/clusters[^/]*\/[^/]+\/(?:logs|controllers)\//.test(plain)
  ) {
    return undefined;
  }
  return folders.findLast((folder, index) => {
    if (!HOST.test(folder) || NOT_A_HOST.test(folder)) return false;
    if (folders[index - 1] === 'nodes' || folders[index - 1] === 'machines') return true;
    const below = folders.slice(index + 1).join('/');
    if (KIND_NODE.test(folder))
      return /^(?:$|(?:pods|containers|audit|kubernetes|var)\b)/.test(below);
    // GCE and kops jobs name a folder under `artifacts` after each instance.
    const isInstance = /^_?artifacts$/.test(folders[index - 1] ?? '') && /\d/.test(folder);
    const holdsNodeFile = (below === '' || below === 'var/log') && NODE_FILE.test(name);
    return holdsNodeFile && (isInstance || NAMED_LIKE_A_HOST.test(folder));
  });
}

/** Static pods, and OpenShift's installers and guards, have their node in their name. */
export function nodeOfStaticPod(namespace: string, pod: string): string | undefined {
  const node = STATIC_POD_NAMESPACE.test(namespace) ? STATIC_POD.exec(pod)?.[1] : undefined;
  if (node === undefined || REPLICA_SUFFIX.test(node)) return undefined;
  // A DaemonSet's pod has a random suffix and little before it; a Machine's name has one too.
  return GENERATED_SUFFIX.test(node) && node.split('-').length < 3 ? undefined : node;
}

/** With a leading slash, archives as folders, and no suffix for compression. */
function plainPath(path: string): string {
  return `/${path.replace(/!(?:\.\/)?/g, '/').replace(/\.(?:gz|xz|zst)$/, '')}`;
}

function firstMatch(patterns: RegExp[], text: string): RegExpExecArray | undefined {
  return patterns.find((pattern) => pattern.test(text))?.exec(text) ?? undefined;
}
