import { expect, test } from 'vitest';
import { kindKey } from '../../../src/core/cluster/identity/kinds';
import { at, audit, body, event, json, list, names, openModel, pod, stamp, yaml } from './made-up';

test.each([
  ['Pod', 'po', 'pods', 'pod'],
  ['Ingress', 'ing', 'ingresses', 'ingress.networking.k8s.io'],
  ['NetworkPolicy', 'netpol', 'networkpolicies', 'networkpolicy'],
  ['Deployment', 'deploy', 'deployments.v1.apps', 'deployment.apps'],
  ['Gateway', 'gateways', 'gateway', 'gateways.gateway.networking.k8s.io'],
])('%s has one key however it is spelt', (...spellings) => {
  expect(new Set(spellings.map((each) => kindKey(each))).size).toBe(1);
});

test.each([json, yaml])(
  'dumps of any kind are read, and only the unwell are suspects',
  async (print) => {
    const conditions = (status) => ({ conditions: [{ type: 'Ready', status }] });
    const { cluster } = await openModel({
      all: print(
        list(
          body('Pod', 'well', { status: { phase: 'Running', ...conditions('True') } }),
          body('Pod', 'restarted', {
            status: { phase: 'Running', containerStatuses: [{ restartCount: 2 }] },
          }),
          body('Pod', 'done', {
            status: { phase: 'Succeeded', containerStatuses: [{ ready: false }] },
          }),
          body('Oven', 'cold', { apiVersion: 'bakery.test/v1', status: conditions('False') }),
          body('Oven', 'hot', { apiVersion: 'bakery.test/v1', status: conditions('True') }),
        ),
      ),
    });
    expect(names(await cluster.suspects())).toEqual(['Pod/restarted', 'Oven/cold']);
    const [cold] = await cluster.list('ovens', 'shop');
    expect(cold).toMatchObject({ kind: 'Oven', group: 'bakery.test', uid: 'uid-cold' });
    expect(await cluster.find({ kind: 'oven', namespace: null, name: 'cold' })).toBe(cold);
    expect((await cold.snapshot()).body.status).toEqual(conditions('False'));
  },
);

test('items take their kind from their list, or else from a support bundle’s folder', async () => {
  const item = (name) => ({ metadata: { name, namespace: 'shop', uid: name } });
  const { cluster } = await openModel({
    'dump.json': json({ kind: 'ServiceList', items: [item('web')] }),
    'dump.yaml': yaml({ kind: 'OvenList', items: [item('hot')] }),
    'cluster-resources/pvcs/shop.json': json([item('disk')]),
  });
  const found = await Promise.all(['web', 'hot', 'disk'].map((name) => cluster.named(name)));
  expect(names(found.flat())).toEqual(['Service/web', 'Oven/hot', 'PersistentVolumeClaim/disk']);
});

test('a manifest does not pass for the state of an object that was seen', async () => {
  const metadata = { name: 'web', namespace: 'shop' };
  const { cluster } = await openModel({
    'a-dump.yaml': yaml(body('Pod', 'web', { status: { phase: 'Pending' } })),
    'b-assert.yaml': yaml({
      apiVersion: 'v1',
      kind: 'Pod',
      metadata,
      status: { phase: 'Running' },
    }),
  });
  expect(await (await cluster.find(pod('web'))).snapshots()).toMatchObject([
    { file: 'a-dump.yaml' },
  ]);
});

test('a custom kind that is also called Node is no node', async () => {
  const config = body('Node', 'cluster', { apiVersion: 'config.openshift.io/v1' });
  const { cluster } = await openModel({ all: yaml(list(config, body('Node', 'worker'))) });
  expect(names(await cluster.list('no'))).toEqual(['Node/worker']);
  expect(names(await cluster.list('nodes.config.openshift.io'))).toEqual(['Node/cluster']);
});

test('a name used again is a new object, with its own Events', async () => {
  const about = (uid) => ({ involvedObject: { ...pod('db-0'), uid } });
  const metadata = { uid: 'second', creationTimestamp: stamp(60) };
  const { cluster } = await openModel({
    all: json(
      list(
        body('Pod', 'db-0', { metadata }),
        event('db-0', 'Evicted', 'low on memory', about('first')),
        event('db-0', 'Unhealthy', 'slow', {
          ...about('second'),
          firstTimestamp: stamp(70),
          lastTimestamp: stamp(70),
        }),
      ),
    ),
  });
  const [first, second] = await cluster.list('Pod');
  expect([first.uid, second.uid]).toEqual(['first', 'second']);
  expect(await first.events()).toMatchObject([{ reason: 'Evicted' }]);
  expect(await first.snapshot()).toBeNull();
  expect(await cluster.find(pod('db-0'), at(30))).toBe(first);
  expect(await cluster.find(pod('db-0'))).toBe(second);
});

test('an audit log with no bodies tells objects of one name apart, but not by a dry run', async () => {
  const { cluster } = await openModel({
    'audit.log': [
      audit(0, 'create', 'pods/db-0'),
      audit(1, 'delete', 'pods/db-0'),
      audit(2, 'create', 'pods/db-0'),
      audit(9, 'create', 'pods/db-0', { query: '?dryRun=All' }),
    ].join(''),
  });
  expect(await Promise.all((await cluster.list('po')).map((each) => each.life()))).toEqual([
    { created: at(0), deleted: at(1) },
    { created: at(2), deleted: null },
  ]);
});

test('a node answers to its short name and its address', async () => {
  const status = { addresses: [{ type: 'InternalIP', address: '192.0.2.7' }] };
  const nodes = [
    body('Node', 'w1.east.test', { status }),
    body('Node', 'w2.east.test'),
    body('Node', 'w2.west.test'),
  ];
  const { cluster } = await openModel({ all: yaml(list(...nodes)) });
  const found = (name) => cluster.find({ kind: 'Node', namespace: null, name });
  expect((await found('w1')).name).toBe('w1.east.test');
  expect(await found('192.0.2.7')).toBe(await found('w1'));
  expect(await found('w2')).toBeNull();
  expect(await found('w1.west.test')).toBeNull();
});

const system = (uid) => yaml(body('Namespace', 'kube-system', { metadata: { uid } }));
const web = (uid) => yaml(body('Pod', 'web', { metadata: { uid } }));

test.each([
  [['hub', 'spoke'], { 'clusters/hub/pods.yaml': web('a'), 'clusters/spoke/pods.yaml': web('b') }],
  [
    ['hub', 'spoke'],
    {
      'hub/ns.yaml': system('h'),
      'hub/po.yaml': web('a'),
      'spoke/ns.yaml': system('s'),
      'spoke/po.yaml': web('b'),
    },
  ],
  [
    [],
    { 'clusters/before/pods.yaml': web('a'), 'clusters/after/pods.yaml': `${web('a')}spec: {}\n` },
  ],
  [
    [],
    {
      'before/ns.yaml': system('h'),
      'after/ns.yaml': `${system('h')}spec: {}\n`,
      'after/po.yaml': web('a'),
    },
  ],
])('the clusters are %j', async (expected, files) => {
  const { cluster } = await openModel(files);
  expect(cluster.names).toEqual(expected);
  expect((await cluster.list('Pod')).map((each) => each.cluster)).toEqual(
    expected[0] ? expected : [''],
  );
});

test.each([
  [
    ['hub', 'spoke'],
    ['hub-control-plane/kubelet.log', 'spoke-control-plane/kubelet.log'],
  ],
  [[], ['etcd-control-plane/logs.txt', 'kube-scheduler-control-plane/logs.txt']],
  [[], ['kind-control-plane/kubelet.log', 'kind-control-plane2/kubelet.log']],
])('folders of kind’s nodes show the clusters %j', async (expected, files) => {
  const { cluster } = await openModel(Object.fromEntries(files.map((file) => [file, file])));
  expect(cluster.names).toEqual(expected);
});

test('owners come from references, and else from generated names', async () => {
  const owned = (kind, name) => ({ metadata: { ownerReferences: [{ kind, name }] } });
  const { cluster } = await openModel({
    all: yaml(
      list(
        body('Pod', 'baker', owned('Job', 'bake')),
        body('Job', 'bake', owned('Oven', 'hot')),
        body('Pod', 'alone-6d9c8b7f54-x2x8v'),
        event('web-6d9c8b7f54-x2x8v', 'Failed', 'no image'),
        event('agent-x2x8v', 'Failed', 'no image'),
      ),
    ),
  });
  const owners = async (name) => names(await (await cluster.find(pod(name))).owners());
  expect(await owners('baker')).toEqual(['Job/bake', 'Oven/hot']);
  expect(await owners('web-6d9c8b7f54-x2x8v')).toEqual([
    'ReplicaSet/web-6d9c8b7f54',
    'Deployment/web',
  ]);
  expect(await owners('alone-6d9c8b7f54-x2x8v')).toEqual([]);
  expect(await owners('agent-x2x8v')).toEqual([]);
  expect(names(await (await cluster.named('hot'))[0].owned())).toEqual(['Job/bake', 'Pod/baker']);
});

test('needs lead from a webhook to a Service, to its pods, and to what they use', async () => {
  const spec = {
    nodeName: 'w1',
    containers: [{ envFrom: [{ configMapRef: { name: 'settings' } }] }],
    volumes: [{ secret: { secretName: 'tls' } }, { persistentVolumeClaim: { claimName: 'disk' } }],
  };
  const webhooks = [{ clientConfig: { service: { name: 'gate', namespace: 'shop' } } }];
  const { cluster } = await openModel({
    all: yaml(
      list(
        body('ValidatingWebhookConfiguration', 'check', { webhooks }),
        body('Service', 'gate', { spec: { selector: { app: 'a' } } }),
        body('Pod', 'in', { metadata: { labels: { app: 'a' } }, spec }),
        body('Pod', 'out', { metadata: { labels: { app: 'b' } } }),
      ),
    ),
  });
  const needs = async (name) =>
    names((await (await cluster.named(name))[0].needs()).map(({ target }) => target));
  expect(await needs('check')).toEqual(['Service/gate']);
  expect(await needs('gate')).toEqual(['Pod/in']);
  expect(await needs('in')).toEqual([
    'PersistentVolumeClaim/disk',
    'Secret/tls',
    'ConfigMap/settings',
    'Node/w1',
  ]);
});

test('a name that many namespaces have is one object in each', async () => {
  const namespaces = Array.from({ length: 40 }, (_, n) => `team-${n}`);
  const accounts = namespaces.map((namespace) =>
    body('ServiceAccount', 'default', { metadata: { namespace } }),
  );
  const { cluster } = await openModel({ a: json(list(...accounts)), b: yaml(list(...accounts)) });
  expect((await cluster.list('sa')).map(({ namespace }) => namespace)).toEqual(namespaces);
  const last = { kind: 'ServiceAccount', namespace: 'team-39', name: 'default' };
  expect(await cluster.find(last)).toMatchObject(last);
});
