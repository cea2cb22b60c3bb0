import { listAt, stringAt, stringsAt, uniqueBy, valueAt } from '../model/collections';
import type { ClusterObjects, ClusterEvent, ClusterObject, Relation } from './cluster';

const TARGET_KINDS: Record<Relation['kind'], string> = {
  node: 'Node',
  claim: 'PersistentVolumeClaim',
  volume: 'PersistentVolume',
  'storage-class': 'StorageClass',
  secret: 'Secret',
  'config-map': 'ConfigMap',
  'service-account': 'ServiceAccount',
  pod: 'Pod',
  service: 'Service',
};
const WITHOUT_NAMESPACE = ['node', 'volume', 'storage-class'];
/** Where a pod's spec names what it needs. `*` is each element of a list. */
const POD_REFERENCES: [Relation['kind'], string][] = [
  ['service-account', 'serviceAccountName'],
  ['claim', 'volumes.*.persistentVolumeClaim.claimName'],
  ['secret', 'volumes.*.secret.secretName'],
  ['secret', 'volumes.*.projected.sources.*.secret.name'],
  ['secret', 'imagePullSecrets.*.name'],
  ['config-map', 'volumes.*.configMap.name'],
  ['config-map', 'volumes.*.projected.sources.*.configMap.name'],
  ...['containers', 'initContainers'].flatMap((list): [Relation['kind'], string][] => [
    ['secret', `${list}.*.env.*.valueFrom.secretKeyRef.name`],
    ['secret', `${list}.*.envFrom.*.secretRef.name`],
    ['config-map', `${list}.*.env.*.valueFrom.configMapKeyRef.name`],
    ['config-map', `${list}.*.envFrom.*.configMapRef.name`],
  ]),
];
const MISSING =
  /\b(secret|configmap|persistentvolumeclaim|serviceaccount)s? "([a-z0-9.-]+)" not found/;
const MISSING_KINDS: Record<string, Relation['kind']> = {
  secret: 'secret',
  configmap: 'config-map',
  persistentvolumeclaim: 'claim',
  serviceaccount: 'service-account',
};

type Need = [kind: Relation['kind'], name: string | undefined, namespace?: string];

export async function findNeeds(
  cluster: ClusterObjects,
  object: ClusterObject,
): Promise<Relation[]> {
  const body = (await object.snapshot())?.body;
  const needs = [...namedInBody(object.kind, body), ...(await namedElsewhere(cluster, object))];
  const relations = needs.flatMap(([kind, name, namespace]): Relation[] => {
    if (!name) return [];
    const home = WITHOUT_NAMESPACE.includes(kind) ? null : (namespace ?? object.namespace);
    const target = { kind: TARGET_KINDS[kind], namespace: home, name };
    return [{ kind, target: object.cluster ? { ...target, cluster: object.cluster } : target }];
  });
  return uniqueBy(relations, ({ kind, target }) => `${kind} ${target.namespace} ${target.name}`);
}

function valuesAt(data: unknown, path: string): unknown[] {
  return path
    .split('.')
    .reduce(
      (values: unknown[], key) =>
        values.flatMap((value) => (key === '*' ? listAt(value) : [valueAt(value, key)])),
      [data],
    );
}

function namedInBody(kind: string, body: unknown): Need[] {
  const spec = valueAt(body, 'spec');
  const template = valueAt(valueAt(spec, 'jobTemplate', 'spec') ?? spec, 'template', 'spec');
  const podSpec = kind === 'Pod' ? spec : template;
  const services = [
    ...valuesAt(body, 'webhooks.*.clientConfig.service'),
    valueAt(spec, 'conversion', 'webhook', 'clientConfig', 'service'),
    kind === 'APIService' ? valueAt(spec, 'service') : undefined,
  ];
  const isStorage = kind.startsWith('PersistentVolume');
  return [
    ...POD_REFERENCES.flatMap(([relation, path]) =>
      valuesAt(podSpec, path).map((name): Need => [relation, stringAt(name)]),
    ),
    ['node', stringAt(body, 'status', 'nodeRef', 'name')],
    ['volume', isStorage ? stringAt(spec, 'volumeName') : undefined],
    ['storage-class', isStorage ? stringAt(spec, 'storageClassName') : undefined],
    ...services.map((each): Need => [
      'service',
      stringAt(each, 'name'),
      stringAt(each, 'namespace'),
    ]),
  ];
}

async function namedElsewhere(cluster: ClusterObjects, object: ClusterObject): Promise<Need[]> {
  if (object.kind === 'Service') return selectedPods(cluster, object);
  if (object.kind !== 'Pod') return [];
  const [events, snapshots] = [await object.events(), await object.snapshots()];
  const nodes = [
    ...snapshots.map(({ body }) => stringAt(body, 'spec', 'nodeName')).reverse(),
    object.node,
    ...events.map(nodeNamed),
  ];
  const node = nodes.find(Boolean);
  const known =
    node && (await cluster.find({ ...object, kind: 'Node', name: node, uid: undefined }));
  const missing = events.flatMap(({ message }): Need[] => {
    const [, kind, name] = MISSING.exec(message) ?? [];
    return kind ? [[MISSING_KINDS[kind]!, name]] : [];
  });
  return [['node', known ? known.name : node], ...missing];
}

export function nodeNamed({
  reason,
  message,
  reporter,
  node,
}: Omit<ClusterEvent, 'object'>): string | undefined {
  if (reason === 'Scheduled') return /^Successfully assigned \S+ to (\S+)/.exec(message)?.[1];
  return (reporter === 'kubelet' && node) || undefined;
}

/** Without a selector or labels on record, a Service is taken to serve the workload of its name. */
async function selectedPods(cluster: ClusterObjects, service: ClusterObject): Promise<Need[]> {
  const snapshot = await service.snapshot();
  const selector = Object.entries(stringsAt(snapshot?.body, 'spec', 'selector'));
  if (service.namespace === null || (snapshot?.partial === false && !selector[0])) return [];
  const selected: Need[] = [];
  for (const pod of await cluster.list('Pod', service.namespace)) {
    if (pod.cluster !== service.cluster) continue;
    const labels = selector[0] && (await pod.snapshot())?.body.metadata.labels;
    const isSelected = labels
      ? selector.every(([key, value]) => labels[key] === value)
      : [pod, ...(await pod.owners())].some(({ name }) => name === service.name);
    if (isSelected) selected.push(['pod', pod.name]);
  }
  return selected;
}
