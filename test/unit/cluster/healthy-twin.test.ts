// Made-up runs: a fault in the cluster east, and a cluster west with the same names and no fault.
import { describe, expect, test } from 'vitest';
import {
  at,
  condition,
  event,
  explain,
  inState,
  node,
  object,
  pod,
  request,
  running,
  TIMEOUT,
} from '../../support/made-up-cluster';
import { apiRestart, losesLease, podLog, REFUSED } from '../../support/pod-lines';

/** `items` are objects, Events and audit records. */
function folder(cluster, { items = [], files = {} }) {
  const audit = items.filter(({ auditID }) => auditID);
  const objects = [object('Namespace', cluster), ...items.filter(({ auditID }) => !auditID)].map(
    (each) => ({
      ...each,
      metadata: { ...each.metadata, uid: `${cluster}-${each.kind}-${each.metadata.name}` },
    }),
  );
  const all = {
    'objects.json': JSON.stringify({ apiVersion: 'v1', kind: 'List', items: objects }, null, 2),
    ...(audit.length > 0 && { 'audit.log': audit.map((a) => `${JSON.stringify(a)}\n`).join('') }),
    ...files,
  };
  return Object.fromEntries(
    Object.entries(all).map(([name, text]) => [`clusters/${cluster}/${name}`, text]),
  );
}

async function findingsOf(rule, east, west, { failure = TIMEOUT, outside = {} } = {}) {
  const files = { ...folder('east', east), ...(west && folder('west', west)), ...outside };
  return (await explain([], failure, files)).findings.filter((each) => each.rule === rule);
}

const homes = (findings) =>
  findings.map(({ subjects }) => [...new Set(subjects.map(({ cluster }) => cluster || ''))].join());

const healthy = pod('shop/web', { created: -100, status: running(-90) });
const pending = pod('shop/web');
const waiting = (reason, message?) =>
  pod('shop/web', { status: inState({ waiting: { reason, message } }) });
const service = object('Service', 'shop/web', {
  spec: { selector: { app: 'web' }, clusterIP: '10.96.0.40' },
});
const budget = (name) =>
  object('PodDisruptionBudget', `shop/${name}`, {
    spec: { selector: { matchLabels: { app: 'web' } } },
  });
const manifest = (sec, change) => ({
  'kubelet.log': `${at(sec)} cp kubelet[7]: I0504 ${at(sec).slice(11, 19)}.000000 7 kubelet.go:1] "SyncLoop ${change}" source="file" pods=["kube-system/kube-scheduler-cp"]\n`,
});
const drain = {
  'drain.log': `${at(68)} error when evicting pods/"${healthy.metadata.name}" -n "shop" (will retry after 5s): Cannot evict pod as it would violate the pod's disruption budget.\n`,
};
const DRAIN_FAILED = 'the drain did not finish within 50s';
const replicaSet = object('ReplicaSet', 'shop/web-7c9d5f6b84', { created: 11 });
const OVER_QUOTA = 'pods "web-x" is forbidden: exceeded quota: tenant, requested: pods=1';
const overQuota = event(replicaSet, 'FailedCreate', `Error creating: ${OVER_QUOTA}`, { last: 68 });
const robot = pod('shop/web', { spec: { serviceAccountName: 'robot' }, status: running(12) });
const ROBOT = 'system:serviceaccount:shop:robot';
const FORBIDDEN = `secrets is forbidden: User "${ROBOT}" cannot list resource "secrets" in API group "" in the namespace "shop"`;
const forbidden = (sec) =>
  request(sec, 'list', object('Secret', 'shop/key'), {
    user: ROBOT,
    code: 403,
    message: FORBIDDEN,
  });
const job = (type, reason?) =>
  object('Job', 'shop/web', { status: { conditions: [condition(type, 'True', 30, reason)] } });

test.each([
  ['image-pull', { items: [waiting('ErrImagePull')] }, { items: [healthy] }],
  ['failed-job', { items: [job('Failed', 'BackoffLimitExceeded')] }, { items: [job('Complete')] }],
  [
    'missing-config',
    { items: [waiting('CreateContainerConfigError', 'secret "web-tls" not found')] },
    { items: [healthy, object('Secret', 'shop/web-cert')] },
  ],
  [
    'unschedulable-pod',
    {
      items: [
        ...[pending, node('worker', { spec: { unschedulable: true } })],
        event(
          pending,
          'FailedScheduling',
          '0/1 nodes are available: 1 node(s) were unschedulable.',
        ),
      ],
    },
    { items: [healthy, node('worker')] },
  ],
  [
    'unwell-node',
    { items: [node('worker', { conditions: [condition('Ready', 'Unknown', 5)] })] },
    { items: [node('worker')] },
  ],
  [
    'no-endpoints',
    { items: [service, pod('shop/other', { status: running(12) })] },
    { items: [service, healthy] },
    'cluster east: Get "http://web.shop.svc/": connection refused',
  ],
  [
    'stopped-controller',
    { items: [pending], files: manifest(-10, 'REMOVE') },
    { files: manifest(-9, 'ADD') },
  ],
  [
    'blocked-drain',
    { items: [healthy, budget('keep-web')], files: drain },
    { items: [budget('allow-web'), healthy] },
    DRAIN_FAILED,
  ],
  ['api-refusal', { items: [replicaSet, overQuota] }, { items: [replicaSet, healthy] }],
  ['api-refusal', { items: [robot, forbidden(20), forbidden(68)] }, { items: [robot] }, FORBIDDEN],
  [
    'lease-lost',
    { files: { [podLog(0)]: losesLease(30, REFUSED) } },
    { files: { 'api.log': apiRestart(20, 32) } },
  ],
])('%s finds beside a twin what it finds alone', async (rule, east, west, failure = TIMEOUT) => {
  const told = (findings) =>
    findings.map(({ summary, facts, evidence, subjects, causedBy }) => ({
      ...{ summary, facts, evidence, causedBy },
      subjects: subjects.map(({ kind, name }) => `${kind} ${name}`),
    }));
  const alone = await findingsOf(rule, east, null, { failure });
  const beside = await findingsOf(rule, east, west, { failure });
  expect(told(beside)).toEqual(told(alone));
  expect(homes(beside)).toEqual(['east']);
});

test.each([
  ['lease-lost', (sec) => ({ [podLog(0)]: losesLease(sec, REFUSED) })],
  [
    'api-outage',
    (sec) => ({ 'api.log': apiRestart(sec - 10, sec + 2), [podLog(0)]: losesLease(sec, REFUSED) }),
  ],
])('%s in both clusters is two faults', async (rule, filesAt) => {
  const found = await findingsOf(rule, { files: filesAt(30) }, { files: filesAt(31) });
  expect(homes(found).sort()).toEqual(['east', 'west']);
});

describe('a file outside both folders', () => {
  test('gives its own fault once', async () => {
    const outside = { [podLog(0)]: losesLease(30, REFUSED) };
    expect(homes(await findingsOf('lease-lost', {}, {}, { outside }))).toEqual(['']);
  });

  test.each([
    ['only east has', [healthy, budget('keep-web')], [], 'east'],
    ['only east has a budget for', [healthy, budget('keep-web')], [healthy], 'east'],
    ['both have', [healthy, budget('keep-web')], [healthy, budget('keep-web')], ''],
  ])('names a pod that %s', async (_, east, west, home) => {
    const run = { failure: DRAIN_FAILED, outside: drain };
    const found = await findingsOf('blocked-drain', { items: east }, { items: west }, run);
    expect(homes(found)).toEqual([home]);
  });

  test('adds to the fault of the cluster whose Events tell the same', async () => {
    const user = 'system:serviceaccount:kube-system:replicaset-controller';
    const refused = request(68, 'create', pending, { user, code: 403, message: OVER_QUOTA });
    const quota = object('ResourceQuota', 'shop/tenant');
    const audit = [request(0, 'create', quota), refused];
    const outside = { 'audit.log': audit.map((each) => `${JSON.stringify(each)}\n`).join('') };
    const east = { items: [replicaSet, overQuota] };
    const found = await findingsOf(
      'api-refusal',
      east,
      {},
      { outside, failure: `${TIMEOUT}: ${OVER_QUOTA}` },
    );
    expect(found.map(({ subjects }) => subjects[0].cluster)).toEqual(['east']);
  });

  test('does not lend its sick pod to the clusters that have a namesake', async () => {
    const outside = { 'pod.json': JSON.stringify(waiting('ErrImagePull'), null, 2) };
    const twin = { items: [healthy] };
    expect(homes(await findingsOf('image-pull', twin, twin, { outside }))).toEqual(['']);
  });
});

describe('blame', () => {
  const causeWith = async (east, west, test) =>
    (await explain([], [test], { ...folder('east', east), ...folder('west', west) })).rules;
  const unpulled = { items: [waiting('ErrImagePull', 'not found')] };

  test.each([
    ['east', ['blocked-drain']],
    ['west', []],
  ])('a fault with no subject stays in east, for a test of %s', async (name, rules) => {
    const failure = `cluster ${name}: timed out draining`;
    expect(await causeWith({ files: drain }, {}, { failure })).toEqual(rules);
  });

  test.each([
    [TIMEOUT, 'created namespace shop', []],
    ['context deadline exceeded', 'created namespace shop', []],
    [TIMEOUT, 'created namespace shop, east: true', []],
    [TIMEOUT, 'created namespace shop in east', ['image-pull']],
  ])(
    'what both clusters have is blamed only where the test says (%#)',
    async (failure, says, rules) => {
      expect(await causeWith(unpulled, { items: [healthy] }, { failure, says })).toEqual(rules);
    },
  );

  test.each([
    ['east', ['blocked-drain']],
    ['west', []],
  ])('a failure that names what only %s has is of that cluster', async (name, rules) => {
    const only = (cluster) => (cluster === name ? [node('spare-1')] : []);
    const [east, west] = [{ items: only('east'), files: drain }, { items: only('west') }];
    const failure = 'timed out draining node spare-1';
    expect(await causeWith(east, west, { failure })).toEqual(rules);
  });

  test.each([
    ['cluster east: timed out waiting for pods to be running', ['stopped-controller']],
    ['timed out waiting for pods to be running', []],
  ])('a stopped scheduler in east, and "%s"', async (failure, rules) => {
    expect(await causeWith({ files: manifest(5, 'REMOVE') }, {}, { failure })).toEqual(rules);
  });
});
