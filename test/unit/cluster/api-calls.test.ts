import { BUCKETS, rowFromBuckets } from '../../../src/core/cluster/api-calls';
import { expect, test } from 'vitest';
import { analyse, call, deleteTrace, klog, repeat } from '../../support/latency';
import { openFiles } from '../../support/run';

async function readTable(files: Record<string, string>) {
  const { run, findings } = await analyse(files);
  const table = await run.latency({});
  const names = table.rows.map(
    (r) => `${r.verb} ${r.resource}/${r.subresource} ${r.scope} ${r.count}`,
  );
  return { ...table, findings, names: names.sort() };
}

const http = (verb: string, uri: string, latency: string, tail = 'resp=200') =>
  klog(
    9,
    'httplog.go:134',
    `"HTTP" verb="${verb}" URI="${uri}" latency="${latency}" userAgent="tester/1" audit-ID="get-pods-6" ${tail}`,
  );

test('estimates percentiles as Prometheus does', () => {
  const counts = Object.assign(Array(BUCKETS).fill(0), { 3: 57, 4: 2, 19: 2, 20: 50, 21: 4 });
  const labels = { resource: 'events', subresource: '', verb: 'DELETE', scope: 'namespace' };
  expect(rowFromBuckets(labels, counts)).toMatchObject({
    perc50Sec: 0.45,
    perc90Sec: 57.75,
    perc99Sec: 60,
    count: 115,
    slowCount: 56,
  });
});

test('gives audit events the server’s labels, and leaves out what it does not time', async () => {
  const missing = {
    code: 404,
    reason: 'NotFound',
    message: 'the server could not find the requested resource',
  };
  const { names, basis } = await readTable({
    'audit.log': [
      call('list', 'pods', 1, 0.01, { name: 'by-field-selector' }),
      call('list', 'pods', 2, 0.01, { namespace: undefined }),
      call('deletecollection', 'pods', 3, 0.01),
      call('get', 'pods', 4, 90, { subresource: 'log' }),
      call('get', 'secrets', 5, 0.01, { status: { code: 404, reason: 'NotFound' } }),
      call('watch', 'pods', 6, 300),
      call('get', 'widgets', 7, 0.01, { status: missing }),
      call('get', 'nodes', 8, 0.01, { status: { code: 429 } }),
      call('get', 'nodes', 9, 0.01, {
        status: { code: 403 },
        annotations: { 'authorization.k8s.io/decision': 'forbid' },
      }),
    ].join(''),
  });
  expect(basis).toBe('audit');
  expect(names).toEqual([
    'CONNECT pods/log resource 1',
    'DELETE pods/ namespace 1',
    'GET secrets/ resource 1',
    'LIST pods/ cluster 1',
    'LIST pods/ namespace 1',
  ]);
});

test('gives exact percentiles beside the estimates', async () => {
  const { rows, findings } = await readTable({
    'audit.log': repeat(10, (i) => call('get', 'pods', i, i < 9 ? 0.02 : 2.2)),
  });
  expect(rows).toMatchObject([
    { perc99Sec: 2.9, exact50Sec: 0.02, exact99Sec: 2.2, slowCount: 1, over: true },
  ]);
  expect(findings.map(({ severity }) => severity)).toEqual(['warning']);
});

test.each(['validating-webhook', 'mutating-webhook', 'apf-queue-wait'])(
  '%s time does not count',
  async (part) => {
    const annotations = { [`apiserver.latency.k8s.io/${part}`]: '2.98s' };
    const { rows, findings } = await readTable({
      'audit.log': call('create', 'pods', 1, 3, { annotations }),
    });
    expect(rows).toMatchObject([{ maxSec: 0.02, over: false }]);
    expect(findings).toEqual([]);
  },
);

test('without annotations, the HTTP line gives the time in the queue', async () => {
  const { rows } = await readTable({
    'audit.log': call('get', 'pods', 6, 3),
    'kube-apiserver.log': http(
      'GET',
      '/api/v1/namespaces/shop/pods/a',
      '3s',
      'apf_pl="low" apf_execution_time="30ms" resp=200',
    ),
  });
  expect(rows).toMatchObject([{ maxSec: 0.03 }]);
});

test('falls back to HTTP lines, and counts once a line that two files hold', async () => {
  const lines = [
    http('GET', '/api/v1/namespaces/shop/pods?fieldSelector=metadata.name%3Da', '2ms'),
    http('PUT', '/api/v1/namespaces/shop/finalize', '2ms'),
    http('GET', '/api/v1/pods?watch=true', '5m0s'),
    klog(
      9,
      'wrap.go:42',
      'DELETE /apis/apps/v1/namespaces/shop/deployments/web: (20ms) 200 [kubectl 10.0.0.1:4000]',
    ),
  ].join('');
  const { names, basis } = await readTable({
    'kube-apiserver.log': lines,
    'termination.log': klog(1, 'main.go:1', 'starting') + lines,
    'kube-scheduler.log': http('GET', '/healthz', '1ms'),
  });
  expect(basis).toBe('http-log');
  expect(names).toEqual([
    'DELETE deployments/ resource 1',
    'LIST pods/ namespace 1',
    'PUT namespaces/finalize resource 1',
  ]);
});

test('Traces fill the table but prove no violation', async () => {
  const { rows, note, findings } = await readTable({
    'kube-apiserver.log': deleteTrace('shop', 0, 50),
  });
  expect(rows).toMatchObject([{ verb: 'DELETE', scope: 'namespace', maxSec: 50, over: null }]);
  expect(note).toContain('only calls over 500 ms');
  expect(findings).toEqual([]);
});

test('a scrape alone gives the rows, with API groups summed', async () => {
  const series = (group: string) =>
    [
      ['0.05', 4],
      ['1', 4],
      ['1.25', 5],
      ['+Inf', 5],
    ]
      .map(
        ([le, count]) =>
          `apiserver_request_sli_duration_seconds_bucket{group="${group}",resource="events",scope="resource",verb="POST",le="${le}"} ${count} \r\n`,
      )
      .join('');
  const { rows, basis, findings } = await readTable({
    'metrics.txt': series('') + series('events.k8s.io'),
  });
  expect(basis).toBe('metrics');
  expect(rows).toMatchObject([{ count: 10, slowCount: 2, perc99Sec: 1.2375 }]);
  expect(findings).toHaveLength(1);
});

const line = (uri: string, index: number) =>
  `I0310 09:00:00.000000       1 httplog.go:132] "HTTP" verb="GET" URI="${uri}" latency="1ms" audit-ID="id-${index}" srcIP="192.0.2.1:1" resp=200\n`;
const log = (uriAt) => Array.from({ length: 25_000 }, (_, i) => line(uriAt(i), i)).join('');

test('a long log of scrapes alone holds no API calls', async () => {
  const { run } = await openFiles({ 'kubelet.log': log(() => '/metrics') });
  expect((await run.latency({})).rows).toEqual([]);
});

test('a long log of mostly scrapes keeps every one of its API calls', async () => {
  const uriAt = (i) => (i % 100 === 7 ? '/api/v1/namespaces/shop/pods/web' : '/metrics');
  const { run } = await openFiles({ 'server.log': log(uriAt) });
  const { rows } = await run.latency({});
  expect(rows.filter((row) => row.resource === 'pods')).toMatchObject([{ count: 250 }]);
});
