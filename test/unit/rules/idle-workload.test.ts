import { expect, test } from 'vitest';
import { EARLIER, explain, object, pod, request } from '../../support/made-up-cluster';

const NOT_READY = 'timed out waiting for deployment shop/web to be ready';
const web = (spec) => object('Deployment', 'shop/web', { spec });
const scaledDown = [
  request(-100, 'create', web({ replicas: 2 })),
  request(-10, 'patch', web({ replicas: 0 })),
];

test('a paused Deployment cannot roll out', async () => {
  const { finding } = await explain([web({ replicas: 1, paused: true })], NOT_READY);
  expect(finding.facts).toMatchObject({ name: 'web', cause: 'paused' });
});

test('the test that scaled it to zero is the culprit', async () => {
  const { finding, cause } = await explain(scaledDown, [EARLIER, { failure: NOT_READY }]);
  expect(finding.title).toBe('Deployment shop/web is scaled to zero');
  expect(cause.culpritTest).toBe('TestEarlier');
});

test('a wait for it to wind down is not explained by its being scaled down', async () => {
  const failure = 'timed out waiting for deployment shop/web to have 0 replicas running';
  expect((await explain(scaledDown, failure)).cause).toBeUndefined();
});

test.each([
  ['batch-scheduler', 'no-scheduler'],
  ['default-scheduler', undefined],
])('a pod that is left to %s', async (schedulerName, cause) => {
  const { finding } = await explain([pod('shop/web', { spec: { schedulerName } })], NOT_READY);
  expect(finding?.facts.cause).toBe(cause);
});
