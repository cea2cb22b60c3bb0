import { expect, test } from 'vitest';
import { at, explain } from '../../support/made-up-cluster';

const gap = (connection, from, to) => ({
  level: 'Error',
  source: 'Disruption',
  locator: {
    keys: { 'backend-disruption-name': `kube-api-${connection}-connections`, connection },
  },
  message: { reason: 'DisruptionBegan', humanMessage: 'connection refused' },
  from: at(from),
  to: at(to),
});
const run = (backend) => ({
  'e2e-events.json': JSON.stringify(
    { items: [gap('new', 10, 14), gap('new', 50, 59), gap('reused', 10, 11)] },
    null,
    2,
  ),
  'junit.xml': `<testsuite><testcase name="[sig-api-machinery] disruption/${backend} connection/new should be available throughout the test"><failure>was unreachable for at least 13s</failure></testcase></testsuite>`,
});

test("adds up the gaps behind the monitor's failed test", async () => {
  const { finding, findings } = await explain([], [], run('kube-api'));
  expect(finding.facts).toEqual({
    backend: 'kube-api',
    connection: 'new',
    gaps: 2,
    disruptedSec: 13,
  });
  expect(findings).toHaveLength(1);
});

test("another backend's gaps are no cause", async () => {
  expect((await explain([], [], run('cache-kube-api'))).cause).toBeUndefined();
});
