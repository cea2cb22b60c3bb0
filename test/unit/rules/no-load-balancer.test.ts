import { expect, test } from 'vitest';
import { event, explain, normal, object } from '../../support/made-up-cluster';

const service = object('Service', 'shop/front', { created: 11 });
const refused = event(
  service,
  'SyncLoadBalancerFailed',
  'Error syncing load balancer: failed to ensure load balancer: quota used up',
);
const FAILURE = 'service shop/front has no external address';

test('quotes the provider', async () => {
  const { finding } = await explain([refused], FAILURE);
  expect(finding.summary).toBe('Service shop/front gets no load balancer: “quota used up”.');
});

test('one that came at the second try is no cause', async () => {
  const ensured = normal(service, 'EnsuredLoadBalancer', 'Ensured load balancer', 20);
  expect((await explain([refused, ensured], FAILURE)).cause).toBeUndefined();
});
