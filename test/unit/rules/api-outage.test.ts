import { describe, expect, test } from 'vitest';
import { readApiError } from '../../../src/core/cluster/api-clients';
import { openFiles } from '../../support/run';
import {
  apiRestart,
  at,
  cri,
  findingsOf,
  journal,
  klog,
  podLog,
  pytestReport,
  REFUSED,
} from '../../support/pod-lines';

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
  expect(readApiError(message)?.cause).toBe(cause);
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
});

describe('what clients see', () => {
  const reset = 'read tcp 10.0.0.2:51544->10.0.0.9:6443: read: connection reset by peer';
  const python = (port, url) =>
    `MaxRetryError: HTTPSConnectionPool(host='lb', port=${port}): Max retries exceeded with url: ${url} (Caused by NewConnectionError('[Errno 111] Connection refused'))`;

  test.each([
    ['Patch "https://lb/api/v1/namespaces/shop/configmaps/a": EOF', true],
    [reset, true],
    [python(443, '/api/v1/namespaces/shop/pods'), true],
    ['The connection to the server lb:8443 was refused - did you specify', true],
    [python(8025, '/api/v1/messages'), false],
    ['reading testdata/a.tar.gz: unexpected EOF', false],
    [`failed calling webhook "a": Post "https://hook:6443/": ${refusedAt('10.0.0.4:6443')}`, false],
  ])('%s: %s', async (failure, isExplained) => {
    const report = pytestReport(['test_a', 25, failure]);
    const [outage] = await outages({ 'api.log': apiRestart(20, 32), 'report.xml': report });
    expect(outage.explains).toHaveLength(Number(isExplained));
  });

  test('a refusal between two outages is put down to neither', async () => {
    const { triage } = await openFiles({
      'api.log': apiRestart(20, 32) + apiRestart(900, 910),
      'report.xml': pytestReport(['test_a', 450, REFUSED]),
    });
    expect(triage.tests[0].causes.filter(({ confidence }) => confidence !== 'low')).toEqual([]);
  });
});

describe('refusals that no server’s log accounts for', () => {
  const client = (error, ...times) => ({
    [podLog(0)]:
      cri('I', 0, 'starting') +
      times.map((time) => cri('E', time, error)).join('') +
      cri('I', 2000, 'working'),
  });

  test('on localhost are no outage', async () => {
    expect(await outages(client(refusedAt('[::1]:6443'), 600, 610))).toEqual([]);
  });

  test('are background at start-up, and a warning later', async () => {
    expect(await outages(client(REFUSED, 1, 5, 600, 610))).toMatchObject([
      { severity: 'warning', facts: { outages: [{ from: at(600), to: at(610) }] } },
      { severity: 'info', facts: { outages: [{ from: at(1), to: at(5) }] } },
    ]);
  });

  test('keep their edges among thousands of lines', async () => {
    const times = Array.from({ length: 3000 }, (_, n) => 600 + Math.floor(n / 30));
    const [{ facts }] = await outages(client(REFUSED, 300, 301, ...times));
    expect(facts.outages.map(({ durationSec }) => durationSec)).toEqual([1, 99]);
  });
});
