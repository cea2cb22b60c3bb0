import { expect, test } from 'vitest';
import {
  EARLIER,
  explain,
  inState,
  object,
  pod,
  request,
  running,
} from '../../support/made-up-cluster';

const service = (app) =>
  object('Service', 'shop/web', { spec: { selector: { app }, clusterIP: '10.96.0.40' } });
const REFUSED = 'Get "http://10.96.0.40:80/": dial tcp 10.96.0.40:80: connect: connection refused';
const ready = pod('shop/web', { status: running(12) });

test('a selector that matches no pod', async () => {
  const { finding } = await explain([service('www'), ready], REFUSED);
  expect(finding.summary).toContain(
    "its selector app=www matches no pod (the namespace's pods have app=web)",
  );
});

test('a workload that an earlier test scaled to zero', async () => {
  const idle = object('Deployment', 'shop/web', {
    spec: { replicas: 0, template: { metadata: { labels: { app: 'web' } } } },
  });
  const { rules, cause } = await explain(
    [service('web'), idle, request(-10, 'patch', idle)],
    [EARLIER, { failure: REFUSED }],
  );
  expect([rules, cause.culpritTest]).toEqual([['no-endpoints'], 'TestEarlier']);
});

test("a pod's own fault speaks for its Service", async () => {
  const stuck = pod('shop/web', { status: inState({ waiting: { reason: 'ErrImagePull' } }) });
  expect(
    (await explain([service('web'), stuck], 'Get "http://web.shop.svc/": connection refused'))
      .rules,
  ).toEqual(['image-pull']);
});

test.each([
  ['a ready pod', [service('web'), ready]],
  ['no pods on record', [service('web')]],
])('a Service with %s is no fault', async (_, items) => {
  expect((await explain(items, REFUSED)).cause).toBeUndefined();
});

test.each([
  [3000, REFUSED, 'Service shop/web leads to the wrong port'],
  [8080, REFUSED, undefined],
  [3000, 'timed out waiting for service shop/web', undefined],
])(
  'a target port of %d where the pod declares 8080, and "%s"',
  async (targetPort, failure, title) => {
    const web = service('web');
    web.spec.ports = [{ port: 80, targetPort }];
    const server = structuredClone(ready);
    server.spec.containers[0].ports = [{ containerPort: 8080 }];
    expect((await explain([web, server], failure)).finding?.title).toBe(title);
  },
);
