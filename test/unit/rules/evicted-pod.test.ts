import { expect, test } from 'vitest';
import {
  condition,
  event,
  explain,
  node,
  normal,
  pod,
  running,
  TIMEOUT,
} from '../../support/made-up-cluster';

const evicted = (message) =>
  pod('shop/web', {
    created: -100,
    spec: { nodeName: 'worker' },
    status: { phase: 'Failed', reason: 'Evicted', message },
  });
const LOW = 'The node was low on resource: ephemeral-storage.';
const eviction = (message) => [
  evicted(message),
  event(evicted(message), 'Evicted', message, { first: 20 }),
];
const full = node('worker', { conditions: [condition('DiskPressure', 'True', 18)] });

test("leads on to the node's pressure", async () => {
  expect((await explain([...eviction(LOW), full], TIMEOUT)).rules).toEqual([
    'evicted-pod',
    'unwell-node',
  ]);
});

test('a pod over its own limit is not the fault of the node', async () => {
  const own = 'Pod ephemeral local storage usage exceeds the total limit of containers 1Mi.';
  expect((await explain([...eviction(own), full], TIMEOUT)).rules).toEqual(['evicted-pod']);
});

test('once it is replaced, it fails only a test of that very pod', async () => {
  const items = [
    ...eviction(LOW),
    pod('shop/web', { suffix: 'k8zzd', created: 21, status: running(25) }),
  ];
  expect((await explain(items, TIMEOUT)).cause).toBeUndefined();
  expect((await explain(items, 'pods "web-7c9d5f6b84-w4m2q" not found')).rules).toEqual([
    'evicted-pod',
  ]);
});

test('names the pod that preempted it', async () => {
  const urgent = pod('ops/urgent', {
    created: 19,
    metadata: { uid: 'a1-b2' },
    status: running(25),
  });
  const victim = pod('shop/web');
  const items = [
    urgent,
    event(urgent, 'FailedScheduling', '0/1 nodes are available: 1 Insufficient cpu.', {
      first: 19,
    }),
    normal(victim, 'Preempted', 'Preempted by pod a1-b2 on node worker', 20),
  ];
  expect((await explain(items, TIMEOUT)).finding.facts).toMatchObject({
    cause: 'preempted',
    preemptor: urgent.metadata.name,
  });
});
