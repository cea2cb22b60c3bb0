import { expect, test } from 'vitest';
import { explain, node } from '../../support/made-up-cluster';

const nodes = [
  node('worker'),
  node('control', {
    spec: { taints: [{ key: 'node-role.kubernetes.io/control-plane', effect: 'NoSchedule' }] },
  }),
];

test('counts the nodes that take pods', async () => {
  const { finding } = await explain(nodes, 'this test requires at least 2 schedulable nodes');
  expect(finding).toMatchObject({ rule: 'too-few-nodes', facts: { nodes: 2, schedulable: 1 } });
});

test('says nothing unless a failure asks for nodes', async () => {
  const { findings } = await explain(nodes, 'expected at least 2 replicas on the nodes');
  expect(findings.map(({ rule }) => rule)).toEqual(['unexplained-failure']);
});
