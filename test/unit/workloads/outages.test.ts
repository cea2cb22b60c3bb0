import { describe, expect, test } from 'vitest';
import { apiFaultOf } from '../../../src/core/rules/workloads/api-faults';
import {
  apiRestart,
  at,
  cri,
  findingsOf,
  journal,
  klog,
  losesLease,
  podLog,
  pytestReport,
  REFUSED,
} from './lines';

const outages = (files) => findingsOf('api-outage', files);
const refusedAt = (address) => `dial tcp ${address}: connect: connection refused`;
const serverLog = (restart) =>
  `pods/kube-system_kube-apiserver-node-1_0a1b2c3d/kube-apiserver/${restart}.log`;
const SERVING = 'Serving securely on [::]:6443';

test.each([
  [REFUSED, 'api-unreachable'],
  [refusedAt('[::1]:6443'), 'api-unreachable'],
  [`Get https://lb:8443/api/v1/nodes: ${refusedAt('10.0.0.9:8443')}`, 'api-unreachable'],
  ['The connection to the server lb:6443 was refused - did you specify', 'api-unreachable'],
  ['Unable to connect to the server: x509: certificate has expired', 'certificate'],
  ['The connection to the server localhost:8080 was refused - did you specify', undefined],
  [refusedAt('172.18.0.6:2380'), undefined],
  [
    `Readiness probe failed: Get "https://10.244.0.7:6443/": ${refusedAt('10.244.0.7:6443')}`,
    undefined,
  ],
  [`Post "https://hook.shop.svc:443/validate": ${refusedAt('10.96.7.1:443')}`, undefined],
  [`Get "http://prometheus:9090/api/v1/query": ${refusedAt('10.96.0.9:9090')}`, undefined],
  ['Get "https://registry.test/v2/": x509: certificate signed by unknown authority', undefined],
])('%s is %s', (message, cause) => {
  expect(apiFaultOf(message)?.cause).toBe(cause);
});

describe('api-outage', () => {
  test('runs until the server listens, not until systemd says Started', async () => {
    expect(await outages({ 'api.log': apiRestart(20, 32) })).toMatchObject([
      {
        severity: 'info',
        facts: { node: 'node-1', outages: [{ from: at(20), durationSec: 12 }] },
        spans: [{ group: 'outages' }],
      },
    ]);
  });

  test('is estimated for a static pod that died without a word', async () => {
    const files = {
      [serverLog(0)]: cri('I', 0, SERVING) + cri('I', 100, 'busy'),
      [serverLog(1)]: cri('I', 130, SERVING),
    };
    expect(await outages(files)).toMatchObject([
      {
        severity: 'warning',
        facts: { outages: [{ durationSec: 30, how: 'unknown' }] },
        spans: [{ estimated: true }],
      },
    ]);
  });

  test('is an error only if clients go on failing to the end', async () => {
    const stopped = {
      [serverLog(0)]: cri('I', 0, SERVING) + cri('I', 100, 'Stopped listening on [::]:6443'),
    };
    expect(await outages(stopped)).toMatchObject([{ severity: 'info' }]);
    const refusals = Array.from({ length: 60 }, (_, n) => cri('E', 101 + n * 30, REFUSED));
    const client = { [podLog(0)]: refusals.join('') };
    expect(await outages({ ...stopped, ...client })).toMatchObject([{ severity: 'error' }]);
  });

  test('explains a test that was refused during it, and no other', async () => {
    const report = pytestReport(
      ['test_refused', 25, REFUSED],
      ['test_other', 2, 'assert 0'],
      ['test_late', 300, REFUSED],
    );
    const [outage] = await outages({ 'api.log': apiRestart(20, 32), 'report.xml': report });
    expect(outage).toMatchObject({ severity: 'error', explains: ['test-1'] });
  });

  test('is not another program’s listener', async () => {
    const log = cri('I', 0, SERVING) + cri('I', 9, 'Stopped listening on [::]:6443');
    expect(await outages({ [podLog(0)]: log })).toEqual([]);
  });
});

describe('lease-lost', () => {
  const scheduler = (level, time, text) => journal(time, 'kube-scheduler', klog(level, time, text));

  test('ties a unit to the outage, in the newer spelling too', async () => {
    const log =
      scheduler(
        'E',
        28,
        `"Error retrieving lease lock" err=${JSON.stringify(REFUSED)} lock="kube-system/kube-scheduler"`,
      ) +
      scheduler('I', 30, '"Failed to renew lease" lock="kube-system/kube-scheduler"') +
      scheduler('E', 30, '"Leaderelection lost"');
    const files = { 'api.log': apiRestart(20, 32), 'kube-scheduler.service.log': log };
    expect(await findingsOf('lease-lost', files)).toMatchObject([
      {
        causedBy: ['api-outage-1'],
        facts: {
          losses: [{ unit: 'kube-scheduler.service', lease: 'kube-system/kube-scheduler' }],
        },
      },
    ]);
  });

  test('ignores an operator that quotes another’s log', async () => {
    const quote = `Event(v1.ObjectReference{Kind:"Deployment"}): Degraded: "E0105 error retrieving resource lock a/b: ${REFUSED} F0105 leaderelection lost"`;
    expect(await findingsOf('lease-lost', { [podLog(0)]: cri('I', 30, quote) })).toEqual([]);
  });

  test('does not blame an outage that was survived', async () => {
    const survived = cri('E', 25, `error retrieving resource lock shop/web: ${REFUSED}`);
    const log = survived + losesLease(100, 'etcdserver: request timed out');
    expect(
      await findingsOf('lease-lost', { 'api.log': apiRestart(20, 28), [podLog(0)]: log }),
    ).toMatchObject([{ causedBy: [], facts: { cause: 'lease-lost' } }]);
  });

  test('ignores a lease given up at shutdown', async () => {
    const log = scheduler('I', 29, 'Received SIGTERM') + scheduler('W', 30, 'leader election lost');
    expect(await findingsOf('lease-lost', { 'journal.log': log })).toEqual([]);
  });
});

describe('links', () => {
  const crash = (unit, time, count) =>
    journal(
      time,
      'systemd',
      `${unit}.service: Main process exited, code=exited, status=1/FAILURE`,
    ) +
    journal(time, 'systemd', `${unit}.service: Failed with result 'exit-code'.`) +
    journal(
      time + 1,
      'systemd',
      `${unit}.service: Scheduled restart job, restart counter is at ${count}.`,
    ) +
    journal(time + 1, 'systemd', `Started ${unit}.service - Daemon.`);
  const loses = (time) =>
    journal(
      time - 2,
      'kube-scheduler',
      klog('E', time - 2, `error retrieving resource lock a/b: ${REFUSED}`),
    ) + journal(time, 'kube-scheduler', klog('F', time, 'leaderelection lost'));
  const scheduler = (lossAt) =>
    journal(0, 'systemd', 'Started kube-scheduler.service - Daemon.') +
    [20, 40, 60, 80]
      .map(
        (time, index) =>
          (time === lossAt ? loses(time) : '') + crash('kube-scheduler', time, index + 1),
      )
      .join('');

  test.each([
    [20, ['lease-lost-1']],
    [60, []],
  ])(
    'a unit’s loop is the effect of a lease lost at %i s only if that began it',
    async (time, causedBy) => {
      const files = { 'kube-scheduler.service.log': scheduler(time) };
      expect(await findingsOf('lease-lost', files)).toHaveLength(1);
      expect(await findingsOf('restart-loop', files)).toMatchObject([{ causedBy }]);
    },
  );

  test('an outage is the effect of the API server’s loop, and of no other unit’s', async () => {
    const serving = (time) => journal(time, 'kube-apiserver', klog('I', time, SERVING));
    const looping = (unit) =>
      [20, 25, 30].map((time, index) => crash(unit, time, index + 1)).join('');
    const own = { 'api.log': serving(0) + looping('kube-apiserver') + serving(35) };
    expect(await outages(own)).toMatchObject([{ causedBy: ['restart-loop-1'] }]);
    const other = { 'api.log': apiRestart(20, 32), 'dns.log': looping('dns') };
    expect(await outages(other)).toMatchObject([{ causedBy: [] }]);
  });

  test('a rejected certificate cites its reload, but not the load at start-up', async () => {
    const load = (time) =>
      cri('I', time, '"Loaded a new cert/key pair" name="serving-cert::/a.crt::/a.key"');
    const rejected =
      'Get "https://10.96.0.1:443/api": x509: certificate is valid for 10.0.0.1, not 10.96.0.1';
    const [outage] = await outages({
      [serverLog(0)]: cri('I', 0, SERVING) + load(1) + load(50),
      [podLog(0)]: cri('E', 55, rejected),
    });
    const reloads = outage.evidence.filter(({ label }) =>
      label.includes('loads a new certificate'),
    );
    expect(reloads.map(({ line }) => line)).toEqual([3]);
  });

  test('losses spread over time are dated by the first and the last', async () => {
    const files = { [podLog(0)]: losesLease(30), 'kube-scheduler.service.log': loses(55) };
    const [lost] = await findingsOf('lease-lost', files);
    expect(lost.summary).toContain('between 10:00:30 and 10:00:55');
  });
});

test('a static pod’s sidecar loses its lease under its own name', async () => {
  const titleIn = async (container) => {
    const file = `pods/kube-system_kube-scheduler-node-1_0a1b2c3d/${container}/0.log`;
    return (await findingsOf('lease-lost', { [file]: losesLease(30) }))[0].title;
  };
  expect(await titleIn('cert-recovery')).toMatch(/^cert-recovery lost its lease/);
  expect(await titleIn('kube-scheduler')).toMatch(/^kube-scheduler\S* lost its lease/);
});
