import { expect, test } from 'vitest';
import {
  condition,
  event,
  explain,
  node,
  normal,
  pod,
  TIMEOUT,
} from '../../support/made-up-cluster';

const lost = (name) =>
  node(name, {
    conditions: [
      condition(
        'Ready',
        'Unknown',
        20,
        'NodeStatusUnknown',
        'Kubelet stopped posting node status.',
      ),
    ],
  });
const stranded = pod('shop/web', { spec: { nodeName: 'worker' } });

test('a node that is still not ready is an error where no test ran', async () => {
  const { findings } = await explain([lost('worker')]);
  expect(findings).toMatchObject([
    { rule: 'unwell-node', severity: 'error', title: 'Node worker is NotReady' },
  ]);
});

test('fails a test that waits on one of its pods, and no other', async () => {
  expect((await explain([lost('worker'), stranded], TIMEOUT)).rules).toEqual(['unwell-node']);
  expect((await explain([lost('other'), node('worker'), stranded], TIMEOUT)).cause).toBeUndefined();
});

test('joining the cluster is not told, and a reboot is context', async () => {
  const worker = node('worker', { created: 0, conditions: [condition('Ready', 'True', 30)] });
  const joining = [
    normal(worker, 'NodeNotReady', 'NodeNotReady', 1),
    normal(worker, 'NodeReady', 'NodeReady', 30),
  ];
  const { findings } = await explain([
    worker,
    ...joining,
    event(worker, 'Rebooted', 'Node worker has been rebooted', { first: 900 }),
  ]);
  expect(findings.map(({ title, severity }) => [title, severity])).toEqual([
    ['Node worker rebooted', 'info'],
  ]);
});
