import { expect, test } from 'vitest';
import {
  EARLIER,
  explain,
  object,
  pod,
  request,
  running,
  TIMEOUT,
} from '../../support/made-up-cluster';

const web = pod('shop/web', { created: -100, spec: { nodeName: 'worker' }, status: running(-90) });
const budget = object('PodDisruptionBudget', 'shop/keep-web', {
  created: -10,
  spec: { selector: { matchLabels: { app: 'web' } } },
});
const items = [
  web,
  budget,
  ...[20, 45, 68].map((sec) => request(sec, 'create', web, { subresource: 'eviction', code: 429 })),
];

test('names the budget, the node and the test that left the budget', async () => {
  const { finding, cause } = await explain(items, [
    EARLIER,
    { failure: 'the drain did not finish within 50s' },
  ]);
  expect(finding.facts).toMatchObject({ budget: 'keep-web', node: 'worker' });
  expect(cause.culpritTest).toBe('TestEarlier');
});

test('a refused eviction does no harm to the workload', async () => {
  expect((await explain(items, TIMEOUT)).cause).toBeUndefined();
});
