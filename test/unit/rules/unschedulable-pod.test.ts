import { expect, test } from 'vitest';
import {
  condition,
  EARLIER,
  event,
  explain,
  node,
  normal,
  pod,
  request,
  running,
  TIMEOUT,
} from '../../support/made-up-cluster';

const web = (cpu = '500m', spec = {}) =>
  pod('shop/web', { container: { resources: { requests: { cpu } } }, spec });
const refused = (why, about = web()) =>
  event(
    about,
    'FailedScheduling',
    `0/2 nodes are available: 1 node(s) had untolerated taint {node-role.kubernetes.io/control-plane: }, 1 ${why}. preemption: 0/2 nodes are available: 2 Preemption is not helpful for scheduling.`,
  );
const hog = pod('default/batch', {
  created: -20,
  container: { resources: { requests: { cpu: '1700m' } } },
  spec: { nodeName: 'worker' },
  status: running(-19),
});
const tests = [EARLIER, { failure: TIMEOUT }];

test('does the sums, and names the test that left the holder', async () => {
  const { finding, cause } = await explain(
    [node('worker'), hog, web(), refused('Insufficient cpu')],
    tests,
  );
  expect(finding.summary).toContain(
    'It asks for 500m; worker had 300m free of 2 CPUs. Deployment default/batch holds 1700m.',
  );
  expect(cause).toMatchObject({ confidence: 'high', culpritTest: 'TestEarlier' });
});

test('a pod that fits no node has no culprit, whoever else is there', async () => {
  const { finding, cause } = await explain(
    [node('worker'), hog, web('64'), refused('Insufficient cpu')],
    tests,
  );
  expect(finding.summary).toContain('the largest node has 2 in all');
  expect(cause.culpritTest).toBeNull();
});

test.each([
  ['selector', "node(s) didn't match Pod's node affinity/selector"],
  ['pod-affinity', "node(s) didn't match pod anti-affinity rules"],
  ['spread', "node(s) didn't match pod topology spread constraints (missing required label)"],
  ['ports', "node(s) didn't have free ports for the requested pod ports"],
  ['volume-place', 'node(s) had volume node affinity conflict'],
  ['cordon', 'node(s) were unschedulable'],
  ['resources', 'Too many pods'],
  ['taint', "node(s) had taint {pool: gpu}, that the pod didn't tolerate"],
])('%s', async (cause, why) => {
  expect((await explain([web(), refused(why)], TIMEOUT)).finding.facts.cause).toBe(cause);
});

const tainted = node('worker', {
  spec: { taints: [{ key: 'pool', value: 'gpu', effect: 'NoSchedule' }] },
});
const anonymous = event(
  web(),
  'FailedScheduling',
  '0/1 nodes are available: 1 node(s) had untolerated taint(s).',
);

test.each([true, false])(
  'finds an unnamed taint and who set it (audit bodies: %s)',
  async (bodies) => {
    const writes = [
      request(-20, 'patch', tainted, { bodies, query: '?fieldManager=kubectl-taint' }),
      request(5, 'patch', tainted, { bodies, query: '?fieldManager=kubectl-label' }),
    ];
    const { finding, cause } = await explain(
      [tainted, web(), anonymous, ...writes],
      [...tests, { name: 'TestLabels', from: 2, to: 8 }],
    );
    expect(finding.facts.taint).toBe('pool');
    expect(cause.culpritTest).toBe('TestEarlier');
  },
);

test('a taint that the cluster set leads on to the node', async () => {
  const lost = node('worker', {
    spec: { taints: [{ key: 'node.kubernetes.io/unreachable', effect: 'NoSchedule' }] },
    conditions: [
      condition(
        'Ready',
        'Unknown',
        -5,
        'NodeStatusUnknown',
        'Kubelet stopped posting node status.',
      ),
    ],
  });
  const { rules, cause } = await explain([lost, web(), anonymous], tests);
  expect(rules).toEqual(['unschedulable-pod', 'unwell-node']);
  expect(cause.culpritTest).toBeNull();
});

test('a pod that waited and then found a node is no fault', async () => {
  const placed = pod('shop/web', { spec: { nodeName: 'worker' }, status: running(21) });
  const items = [
    placed,
    refused('Insufficient cpu'),
    normal(placed, 'Scheduled', 'Successfully assigned shop/web to worker', 20),
  ];
  expect((await explain(items, TIMEOUT)).cause).toBeUndefined();
});

test.each([
  [9100, 'TestEarlier'],
  [9200, null],
])('a pod that holds host port %i', async (hostPort, culprit) => {
  const wanting = pod('shop/web', { container: { ports: [{ hostPort: 9100 }] } });
  const holder = pod('default/exporter', {
    created: -20,
    container: { ports: [{ hostPort }] },
    spec: { nodeName: 'worker' },
    status: running(-19),
  });
  const taken = refused("node(s) didn't have free ports for the requested pod ports", wanting);
  const { cause } = await explain([node('worker'), wanting, holder, taken], tests);
  expect(cause.culpritTest).toBe(culprit);
});

test('what was made in the second between two tests is blamed on neither', async () => {
  const between = [
    { name: 'TestOne', from: -30, to: -20 },
    { name: 'TestTwo', from: -20, to: 0 },
    { failure: TIMEOUT },
  ];
  const { cause, finding } = await explain(
    [node('worker'), web(), hog, refused('Insufficient cpu')],
    between,
  );
  expect(finding.facts.holder).toContain('batch');
  expect(cause.culpritTest).toBeNull();
});

test('without bodies, the last node to be tainted names the culprit', async () => {
  const taint = (sec, name) =>
    request(sec, 'patch', node(name), { bodies: false, query: '?fieldManager=kubectl-taint' });
  const items = [
    web(),
    event(
      web(),
      'FailedScheduling',
      '0/2 nodes are available: 2 node(s) had untolerated taint(s).',
    ),
    taint(-900, 'control'),
    taint(-10, 'worker'),
  ];
  const { finding, cause } = await explain(items, tests);
  expect(finding.summary).toContain('admin tainted worker');
  expect(cause.culpritTest).toBe('TestEarlier');
});
