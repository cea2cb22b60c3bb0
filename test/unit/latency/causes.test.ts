import { describe, expect, test } from 'vitest';
import {
  analyse,
  call,
  config,
  deleteTrace,
  EVENTS_ROW,
  failureText,
  flag,
  junit,
  klog,
  NAMESPACE_CONTROLLER,
  repeat,
  stamp,
} from './support';

const cleanUp = call('deletecollection', 'events', 0, 50, { user: NAMESPACE_CONTROLLER });
const bystanders = repeat(60, (i) =>
  ['pods', 'leases', 'events'].map((r) => call('update', r, i, 0.01)).join(''),
);
const local = flag('etcd-servers', '[https://127.0.0.1:2379]');
const fsync = (endSec: number, took: string) =>
  `${JSON.stringify({ level: 'warn', ts: stamp(endSec), msg: 'slow fdatasync', took })}\n`;
const quietEtcd = `${JSON.stringify({ level: 'info', ts: stamp(0), msg: 'serving client traffic securely', address: '127.0.0.1:2379' })}\n`;
const etcdReads = (quick: number) =>
  `# TYPE etcd_request_duration_seconds histogram\n${[
    ['0.005', quick],
    ['0.025', 900],
    ['+Inf', 900],
  ]
    .map(
      ([le, count]) =>
        `etcd_request_duration_seconds_bucket{operation="get",type="events",le="${le}"} ${count}\n`,
    )
    .join('')}`;

describe('volume and handling', () => {
  test.each([
    ['1', 'supported'],
    ['16', 'ruled-out'],
  ])('a clean-up with %s workers', async (workers, handling) => {
    const log = local + flag('delete-collection-workers', workers);
    const { causes } = await analyse({
      'audit.log': cleanUp + bystanders,
      'kube-apiserver.log': log,
    });
    expect(causes).toEqual({
      etcd: 'ruled-out',
      volume: 'supported',
      handling,
      contention: 'ruled-out',
      network: 'ruled-out',
    });
  });

  test.each([
    [200, 'ruled-out'],
    [504, 'supported'],
  ])('a slow repeat of a delete that got %d leaves volume %s', async (code, volume) => {
    const user = NAMESPACE_CONTROLLER;
    const audit =
      call('deletecollection', 'events', 0, 50, { user, status: { code } }) +
      call('deletecollection', 'events', 51, 45, { user });
    expect((await analyse({ 'audit.log': audit + bystanders })).causes.volume).toBe(volume);
  });

  test('rows that were slow an hour later say nothing of a clean-up', async () => {
    const later = call('get', 'nodes', 3600, 2) + call('get', 'secrets', 3610, 2);
    const { findings } = await analyse({ 'audit.log': cleanUp + bystanders + later });
    const events = findings.find(({ facts }) => facts.resource === 'events');
    expect(events.facts.causes).toMatchObject({ volume: 'supported', contention: 'ruled-out' });
  });

  test('a slow health check does not make two slow rows many', async () => {
    const rows = [
      EVENTS_ROW,
      EVENTS_ROW.replace('events', 'pods').replace('namespace', 'resource'),
      EVENTS_ROW.replace(/events.*namespace/, ' Subresource:/readyz Verb:GET Scope:'),
    ];
    const { findings } = await analyse({ 'junit.xml': junit(failureText(rows.join(' '))) });
    expect(findings.map(({ facts }) => facts.causes.contention)).toEqual(Array(3).fill('unknown'));
  });

  test('the summary counts slow calls and those over the limit apart', async () => {
    const quicker = call('deletecollection', 'events', 0, 5, { namespace: 'small' });
    const { findings } = await analyse({ 'audit.log': cleanUp + quicker });
    expect(findings[0].summary).toContain('2 of 2 calls took over 1 s (1 over the 30 s limit)');
  });

  test('a slow delete by anyone else proves no volume', async () => {
    const audit = call('deletecollection', 'events', 0, 50) + bystanders;
    const { causes } = await analyse({
      'audit.log': audit,
      'kube-apiserver.log': flag('delete-collection-workers', '1'),
    });
    expect(causes).toMatchObject({ volume: 'unknown', handling: 'unknown' });
  });

  test.each([
    ['test-old', true, 'load'],
    ['test-own', false, null],
  ])('Traces in %s tell whose clean-up it is', async (prefix, earlierCleanUp, earlierTest) => {
    const { facts } = await analyse({
      'junit.xml': junit(failureText()),
      'generatedConfig_load.yaml': config('load', 'test-old'),
      'generatedConfig_shop.yaml': config('shop', 'test-own'),
      'kube-apiserver.log':
        flag('delete-collection-workers', '1') +
        repeat(3, (i) => deleteTrace(`${prefix}-${i}`, i, 55)),
    });
    expect(facts).toMatchObject({ basis: 'traces', count: 40, earlierCleanUp, earlierTest });
    expect(facts.callers).toEqual([{ name: NAMESPACE_CONTROLLER, slowCalls: 3 }]);
    expect(facts.causes).toMatchObject({
      volume: 'supported',
      handling: 'supported',
      etcd: 'unknown',
    });
  });

  test('calls outside the measurement are left out', async () => {
    const { facts } = await analyse({
      'build-log.txt':
        klog(100, 'simple_test_executor.go:162', 'Step "[step: 01] start" started') +
        klog(300, 'main.go:1', failureText()),
      'kube-apiserver.log':
        deleteTrace('before', 0, 50) +
        deleteTrace('during', 200, 50) +
        deleteTrace('after', 400, 50),
    });
    expect(facts.namespaces).toEqual([{ name: 'during', slowCalls: 1 }]);
  });
});

describe('etcd', () => {
  const etcdOf = async (files: Record<string, string>) => (await analyse(files)).causes.etcd;

  test('unrelated calls that end together support it', async () => {
    const audit =
      call('get', 'pods', 0, 3) +
      call('update', 'leases', 0.5, 2.52) +
      call('get', 'nodes', 1, 2.05);
    expect(await etcdOf({ 'audit.log': audit })).toBe('supported');
  });

  test('slow calls that end apart do not, whatever their annotation says', async () => {
    const annotations = { 'apiserver.latency.k8s.io/etcd': '2.9s' };
    const audit = ['pods', 'leases', 'nodes']
      .map((r, i) => call('get', r, i, 3, { annotations }))
      .join('');
    expect((await analyse({ 'audit.log': audit })).causes).toMatchObject({
      etcd: 'unknown',
      contention: 'supported',
    });
  });

  test.each([
    ['during the call', fsync(3, '2.9s'), 'supported'],
    ['at another time', fsync(90, '2.9s'), 'unknown'],
  ])('a slow sync %s', async (_, log, verdict) => {
    expect(await etcdOf({ 'audit.log': call('get', 'pods', 0, 3), 'etcd.log': log })).toBe(verdict);
  });

  test('one short stall does not explain a long delete', async () => {
    expect(await etcdOf({ 'audit.log': cleanUp, 'etcd.log': fsync(20, '1.1s') })).toBe('unknown');
  });

  test('the main etcd says nothing of Events that have their own', async () => {
    const files = {
      'audit.log': cleanUp + repeat(60, (i) => call('update', 'pods', i, 0.01)),
      'kube-apiserver.log': flag('etcd-servers-overrides', '[/events#https://127.0.0.1:4002]'),
    };
    expect(await etcdOf({ ...files, 'etcd.log': fsync(45, '40s') })).toBe('unknown');
    expect(await etcdOf({ ...files, 'etcd-events.log': fsync(45, '40s') })).toBe('supported');
  });

  test('fast writes do not clear it while others are slow', async () => {
    const slowWrites = repeat(5, (i) => call('update', 'nodes', i * 10, 4));
    const { findings } = await analyse({ 'audit.log': cleanUp + bystanders + slowWrites });
    expect(findings.find(({ facts }) => facts.verb === 'DELETE').facts.causes.etcd).toBe('unknown');
  });
});

describe('network', () => {
  test.each([
    ['a floor outranks a loopback address', local, etcdReads(0), 'supported'],
    [
      'quick reads rule it out',
      flag('etcd-servers', '[https://10.0.0.5:2379]'),
      etcdReads(880),
      'ruled-out',
    ],
    ['a remote etcd is unknown', flag('etcd-servers', '[https://10.0.0.5:2379]'), '', 'unknown'],
    [
      'a local port that is not etcd’s is unknown',
      flag('etcd-servers', '[https://127.0.0.1:9999]'),
      '',
      'unknown',
    ],
  ])('%s', async (_, log, metrics, verdict) => {
    const files = {
      'audit.log': cleanUp,
      'kube-apiserver.log': log,
      'etcd.log': quietEtcd,
      'metrics.txt': metrics,
    };
    expect((await analyse(files)).causes.network).toBe(verdict);
  });
});

test('a slow write with nothing else wrong leaves the server’s handling open', async () => {
  const { causes } = await analyse({
    'audit.log': call('create', 'configmaps', 0, 8) + bystanders,
  });
  expect(causes).toMatchObject({ handling: 'unknown', etcd: 'unknown', volume: 'ruled-out' });
});

test.each([
  ['another client', 'supported'],
  ['tester', 'unknown'],
])('rejections of %s during the tester’s slow call leave contention %s', async (user, verdict) => {
  const rejected = call('get', 'pods', 4, 0.001, { status: { code: 429 }, user });
  const { causes } = await analyse({
    'audit.log': call('create', 'configmaps', 0, 8) + rejected + bystanders,
  });
  expect(causes.contention).toBe(verdict);
});
