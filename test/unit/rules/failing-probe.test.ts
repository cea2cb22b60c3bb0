import { expect, test } from 'vitest';
import { event, explain, normal, pod, running, TIMEOUT } from '../../support/made-up-cluster';

const container = { readinessProbe: { httpGet: { path: '/healthz', port: 8080 } } };
const web = (status) => pod('shop/web', { container, status });
const fails = (times) =>
  event(
    web({}),
    'Unhealthy',
    'Readiness probe failed: HTTP probe failed with statuscode: 404',
    times,
  );

test('gives the probe and its reply', async () => {
  const { finding } = await explain(
    [web(running(12, false)), fails({ last: 68, count: 19 })],
    TIMEOUT,
  );
  expect(finding.facts).toMatchObject({
    probe: 'readiness',
    target: 'GET /healthz on port 8080',
    failures: 19,
  });
  expect(finding.summary).toContain('404');
});

test('Events alone are enough while they go on', async () => {
  expect((await explain([fails({ last: 68, count: 19 })], TIMEOUT)).rules).toEqual([
    'failing-probe',
  ]);
});

test.each([
  ['a pod that became ready', [web(running(20)), fails({ last: 18, count: 3 })]],
  ['a few failures at the start, and then silence', [fails({ last: 18, count: 3 })]],
  [
    'a pod that is being stopped',
    [
      normal(web({}), 'Killing', 'Stopping container main', 60),
      fails({ first: 61, last: 69, count: 4 }),
    ],
  ],
])('%s is no fault', async (_, items) => {
  expect((await explain(items, TIMEOUT)).cause).toBeUndefined();
});
