import { expect, test } from 'vitest';
import { analyse, call, klog, repeat } from '../../support/latency';

const refused = { status: { code: 429, reason: 'TooManyRequests' } };
const lookAlikes =
  call('create', 'pods', 1, 0.01, { ...refused, subresource: 'eviction' }) +
  call('list', 'pods', 2, 0.01, refused);

test('counts flow control’s rejections by client, apart from other 429s', async () => {
  const audit = repeat(3, (i) =>
    call('get', 'pods', i, 15, { status: { code: 429 }, user: i ? 'noisy' : 'quiet' }),
  );
  const { facts, triage } = await analyse({ 'audit.log': audit + lookAlikes }, 'api-throttling');
  expect(facts).toMatchObject({
    throttled: 3,
    evictionsRefused: 1,
    cacheNotReady: 1,
    duringShutdown: 0,
  });
  expect(facts.clients).toMatchObject([
    { name: 'noisy', count: 2 },
    { name: 'quiet', count: 1 },
  ]);
  expect(triage.findings.filter(({ rule }) => rule === 'api-latency')).toEqual([]);
});

test('other 429s alone are not throttling', async () => {
  expect((await analyse({ 'audit.log': lookAlikes }, 'api-throttling')).findings).toEqual([]);
});

test('an audited 429 is flow control’s even during a shutdown', async () => {
  const audit = call('get', 'pods', 3, 0.01, {
    status: { code: 429 },
    annotations: { 'openshift.io/during-graceful': 'loopback=false,,readyz=false' },
  });
  const { facts } = await analyse({ 'audit.log': audit }, 'api-throttling');
  expect(facts).toMatchObject({ throttled: 1, duringShutdown: 0 });
});

test('HTTP lines tell the kinds apart too', async () => {
  const line = (keys: string, at: number) =>
    klog(
      at,
      'httplog.go:134',
      `"HTTP" verb="GET" URI="/api/v1/pods" latency="1ms" userAgent="noisy/1" ${keys}resp=429`,
    );
  const log = ['apf_pl="low" ', 'apf_pl="low" apf_execution_time="1ms" ', ''].map(line).join('');
  const { facts } = await analyse({ 'kube-apiserver.log': log }, 'api-throttling');
  expect(facts).toMatchObject({
    throttled: 1,
    cacheNotReady: 1,
    duringShutdown: 1,
    clients: [{ name: 'noisy/1' }],
  });
});

test('its link lists as many requests as it says', async () => {
  const audit = call('get', 'pods', 3, 0.01, { status: { code: 429 } }) + lookAlikes;
  const { run, findings } = await analyse({ 'audit.log': audit }, 'api-throttling');
  const [{ label, query }] = findings[0].queries;
  expect(label).toBe('Every kind of 429: 3 requests');
  expect((await run.records({ query, offset: 0, limit: 1 })).total).toBe(3);
});
