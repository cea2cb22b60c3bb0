import path from 'node:path';
import { parseRows } from '../../../src/core/formats/measurements';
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
  summary,
} from '../../support/latency';
import { openPath } from '../../support/run';

const FIGURES = {
  ...{ resource: 'events', subresource: '', verb: 'DELETE', scope: 'namespace' },
  ...{ perc50Sec: 0.3, perc90Sec: 52.5, perc99Sec: 60, count: 40, slowCount: 19 },
  ...{ thresholdSec: 30, saturated: true },
};

const getPods = { Resource: 'pods', Verb: 'GET', Scope: 'resource', Count: '90', SlowCount: '2' };
const SUMMARY_NAME = 'APIResponsivenessPrometheus_shop_2026-03-10T09:10:00Z.json';

describe('failure text', () => {
  test.each([
    ['pasted', failureText()],
    ['as Prow shows it', `{ Failure :0\n${failureText()}\n:0}`],
    ['quoted like JSON', `{ "Failure" :0 ${failureText()} :0}`],
    ['wrapped', failureText().replace(/(.{60,}?) /g, '$1\r\n')],
    ['still escaped', failureText().replace('&', '&amp;').replace('<', '&lt;')],
    ['with a web page’s spaces', failureText().replaceAll(' ', '\u00a0')],
    ['the row alone', EVENTS_ROW],
    ['in a build log', klog(5, 'clusterloader.go:253', `Errors: ${failureText()}`)],
  ])('%s gives the figures and no cause', async (_, text) => {
    const { findings, facts, causes } = await analyse({ 'failure.txt': `${text}\n` });
    expect(findings.map(({ severity }) => severity)).toEqual(['error']);
    expect(facts).toMatchObject(FIGURES);
    expect(Object.values(causes)).toEqual(Array(5).fill('unknown'));
    expect(findings[0].unknowns).toHaveLength(5);
  });

  test('a row that is repeated is one finding, which explains both cases', async () => {
    const { findings } = await analyse({
      'junit.xml': junit(failureText()),
      'build-log.txt': `${failureText()}\n`,
    });
    expect(findings).toHaveLength(1);
    expect(findings[0].explains).toHaveLength(2);
    expect(findings[0].hints.filter(({ kind }) => kind === 'measurement')).toMatchObject([
      { identifier: 'APIResponsivenessPrometheusSimple', config: 'tests/shop.yaml' },
    ]);
    const meanings = findings[0].sections.flatMap(({ rows }) =>
      rows.map(({ cells }) => cells.join(' ')),
    );
    expect(meanings).toContain('SlowCount 19 Calls over 1 s, not over the 30 s threshold.');
  });

  test.each([
    'got: {Resource:pods Subresource: Verb:PUT Scope:namespace Latency:perc50: 4ms, perc90: 9ms, perc99: 1.5s Count:7}; expected perc99 <= 1s',
    'got: {Resource:pods Subresource: Verb:PUT Scope:namespace Latency:{Perc50:4ms Perc90:9ms Perc99:1.5s Perc100:0s} Count:7}; expected perc99 <= 1s',
  ])('reads the older row %s', (text) => {
    expect(parseRows(text)).toMatchObject([
      { verb: 'PUT', perc50Sec: 0.004, perc99Sec: 1.5, slowCount: null, thresholdSec: 1 },
    ]);
  });

  test('the top rows that a passing test logs are no violation', async () => {
    const row = EVENTS_ROW.replace('got: &', '').replace('expected perc99 <=', 'threshold:');
    const { findings } = await analyse({
      'build-log.txt': klog(1, 'api.go:1', `Simple: Top latency metric: ${row}`),
    });
    expect(findings).toEqual([]);
  });
});

describe('summaries', () => {
  test('a slow row that failed no test is a warning', async () => {
    const { findings, facts } = await analyse({ [SUMMARY_NAME]: summary([getPods, 1400]) });
    expect(findings.map(({ severity }) => severity)).toEqual(['warning']);
    expect(facts).toMatchObject({ perc99Sec: 1.4, thresholdSec: 1, saturated: false });
  });

  test.each([
    ['allowed slow calls', '      allowedSlowCalls: 2\n'],
    ['a longer threshold', '      singleResourceThreshold: 2s\n'],
    [
      'a custom threshold',
      '      customThresholds: |\n        - resource: pods\n          verb: GET\n          scope: resource\n          threshold: 2s\n',
    ],
  ])('the config’s %s excuse it', async (_, params) => {
    const files = {
      [SUMMARY_NAME]: summary([getPods, 1400]),
      'generatedConfig_shop.yaml': config('shop', 'test-a', params),
    };
    expect((await analyse(files)).findings).toEqual([]);
  });

  test('a failure that names no row is explained by the summary', async () => {
    const old =
      '[measurement call APIResponsiveness - APIResponsiveness error: top latency metric: there should be no high-latency requests]';
    const { triage } = await analyse({
      'junit.xml': junit(old),
      [SUMMARY_NAME]: summary([getPods, 1400]),
    });
    expect(triage.findings.map(({ rule, severity }) => `${rule} ${severity}`)).toEqual([
      'api-latency error',
    ]);
  });

  test('a cut summary keeps its whole rows and says so', async () => {
    const text = summary([getPods, 1400], [{ ...getPods, Resource: 'nodes' }, 1500]).slice(0, -40);
    const { findings, triage } = await analyse({ [SUMMARY_NAME]: text });
    expect(findings.map(({ facts }) => facts.resource)).toEqual(['pods']);
    expect(triage.files[0].problems[0].message).toContain('cut');
  });

  test('a row whose figures cannot be read is counted as skipped', async () => {
    const text = summary([getPods, 1400], [{ ...getPods, Resource: 'nodes' }, 1500]).replace(
      '1500',
      'null',
    );
    expect((await analyse({ [SUMMARY_NAME]: text })).triage.files).toMatchObject([
      { records: 1, skippedLines: 1 },
    ]);
  });
});

test('a summary’s figures may be in quotes or not', async () => {
  const data = { Perc50: '450', Perc90: '57750', Perc99: '60000' };
  const labels = { Resource: 'events', Verb: 'DELETE', Scope: 'namespace', Count: 9, SlowCount: 4 };
  const summary = JSON.stringify({ version: 'v1', dataItems: [{ data, unit: 'ms', labels }] });
  const { facts } = await analyse({ 'APIResponsiveness_shop.json': summary });
  expect(facts).toMatchObject({ perc50Sec: 0.45, perc99Sec: 60, count: 9, slowCount: 4 });
});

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
    const quicker = call('deletecollection', 'events', 1, 5, { namespace: 'small' });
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
    ['test-old', 'load overall (tests/load.yaml)'],
    ['test-own', null],
  ])('a clean-up of %s has the culprit %s', async (prefix, culpritTest) => {
    const earlier = '<testcase name="load overall (tests/load.yaml)" classname="ClusterLoaderV2"/>';
    const { triage } = await analyse({
      'junit.xml': junit(failureText()).replace('<testcase', `${earlier}\n<testcase`),
      'generatedConfig_load.yaml': config('load', 'test-old'),
      'generatedConfig_shop.yaml': config('shop', 'test-own'),
      'kube-apiserver.log': repeat(3, (i) => deleteTrace(`${prefix}-${i}`, i, 55)),
    });
    expect(triage.tests[0].causes).toMatchObject([{ finding: 'api-latency-1', culpritTest }]);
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

test.each([
  ['east', 'supported', 'ruled-out'],
  ['west', 'unknown', 'unknown'],
])('slow calls in east, with the etcd log and the flags of %s', async (home, etcd, network) => {
  const { causes } = await analyse({
    'clusters/east/audit.log': call('get', 'pods', 0, 3),
    'clusters/west/other.log': 'up\n',
    [`clusters/${home}/etcd.log`]: fsync(3, '2.9s'),
    [`clusters/${home}/kube-apiserver.log`]: local,
  });
  expect(causes).toMatchObject({ etcd, network });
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

test('every slow call is counted, however many there are', async () => {
  const audit = repeat(6000, (i) =>
    call('get', 'pods', i, i < 5500 ? 2 : 9, { user: i % 3 ? 'most' : 'some' }),
  );
  const { facts, findings } = await analyse({ 'audit.log': audit });
  expect(facts.callers).toEqual([
    { name: 'most', slowCalls: 4000 },
    { name: 'some', slowCalls: 2000 },
  ]);
  expect(findings[0].evidence[0].label).toContain('The slowest call: 9 s');
  expect(findings[0].sections.at(-1).title).toBe('The slowest 8 of 6,000 slow calls');
});

test.each([
  [{ code: 429 }, 'Every call of this kind: 4 calls', 4],
  [
    { code: 429, reason: 'TooManyRequests' },
    'Every call of this kind: 5 calls, 1 of them not counted above',
    5,
  ],
])('the link to a row’s calls lists as many as it says (%#)', async (status, label, total) => {
  const slow = (sec, more = {}) => call('deletecollection', 'events', sec, 50, more);
  const { run, findings } = await analyse({
    'build-log.txt':
      klog(100, 'simple_test_executor.go:162', 'Step "[step: 01] start" started') +
      klog(300, 'main.go:1', failureText()),
    'audit.log': [
      ...[0, 150, 160, 200, 400].map((sec) => slow(sec)),
      slow(170, { status: { code: 429 } }),
      slow(175, { status }),
      ...(status.reason ? [] : [slow(180)]),
      slow(190, { namespace: undefined }),
    ].join(''),
  });
  const [link] = findings.find(({ facts }) => facts.scope === 'namespace').queries;
  expect(link.label).toBe(label);
  expect((await run.records({ query: link.query, offset: 0, limit: 1 })).total).toBe(total);
});

const SAMPLE = path.join(import.meta.dirname, '../../../media/sample');

test('the sample run blames the load test’s clean-up, and marks the templated config', async () => {
  const { run } = await openPath(path.join(SAMPLE, 'run'));
  const triage = await run.triage({ sourceRoots: [path.join(SAMPLE, 'workspace')] });
  const [finding, ...more] = triage.findings.filter(({ rule }) => rule === 'api-latency');
  expect(more).toEqual([]);
  expect(finding.facts).toMatchObject({
    earlierTest: 'load',
    causes: {
      volume: 'supported',
      handling: 'supported',
      etcd: 'ruled-out',
      network: 'ruled-out',
      contention: 'ruled-out',
    },
  });
  expect(finding.sources).toMatchObject([
    { file: 'load-tests/huge-service/modules/measurements.yaml', line: 14 },
  ]);
  for (const { query } of finding.queries) {
    expect((await run.records({ query, offset: 0, limit: 1 })).total).toBeGreaterThan(0);
  }
});
