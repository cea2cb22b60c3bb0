import { copyFileSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { gunzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { tempFolder } from '../support/run';
import { inquestJson, sample, triage } from './support';

const findingsOf = (run: string, rule = 'api-latency') =>
  triage(run).findings.filter((finding) => finding.rule === rule);
const causesOf = (name: string) =>
  findingsOf(sample('apiserver', name)).map(({ facts }) => facts.causes);
const keyOf = (row) =>
  [row.resource, row.subresource, row.verb.replace('APPLY', 'PATCH'), row.scope].join(' ');

function totals(rows, valueOf = (row) => row.count) {
  const sums = {};
  for (const row of rows.filter(({ resource }) => resource))
    sums[keyOf(row)] = (sums[keyOf(row)] ?? 0) + valueOf(row);
  return sums;
}

describe.each(['slow-etcd-pause', 'slow-no-annotations', 'apf-429'])('%s', (name) => {
  const truth = () =>
    JSON.parse(readFileSync(sample('apiserver', name, 'truth.json'), 'utf8')).metrics;

  test.each([
    ['', 'audit'],
    ['kube-apiserver.log.gz', 'http-log'],
    ['metrics.txt.gz', 'metrics'],
  ])('"%s" gives the server’s own counts, from %s', (file, basis) => {
    const table = inquestJson('latency', sample('apiserver', name, file));
    const { sli, le } = truth();
    const slowOf = ({ verb, scope, count, buckets }) =>
      count - buckets[le.map(Number).indexOf(verb !== 'LIST' ? 1 : scope === 'cluster' ? 30 : 5)];
    expect(table.basis).toBe(basis);
    expect(totals(table.rows)).toEqual(totals(sli));
    expect(totals(table.rows, (row) => row.slowCount)).toEqual(totals(sli, slowOf));
  });
});

describe('causes', () => {
  test('cleanup-volume supports volume and handling, and not etcd', () => {
    expect(causesOf('cleanup-volume')).toMatchObject([
      { volume: 'supported', handling: 'supported', etcd: 'ruled-out' },
    ]);
  });

  test.each(['slow-etcd-pause', 'slow-no-annotations'])(
    '%s supports etcd for every slow row',
    (name) => {
      expect(new Set(causesOf(name).map(({ etcd }) => etcd))).toEqual(new Set(['supported']));
    },
  );

  test('cleanup-slow-link supports the network, and not etcd', () => {
    expect(causesOf('cleanup-slow-link')).toMatchObject([
      { network: 'supported', etcd: 'unknown' },
    ]);
  });

  test('cleanup-slow-link does not rule out the network when its metrics are missing', () => {
    const folder = tempFolder();
    for (const file of ['kube-apiserver-audit.log.gz', 'kube-apiserver.log.gz', 'etcd.log.gz']) {
      copyFileSync(sample('apiserver', 'cleanup-slow-link', file), path.join(folder, file));
    }
    expect(findingsOf(folder)[0].facts.causes).toMatchObject({
      network: 'unknown',
      etcd: 'unknown',
    });
  });

  test('apf-429 has no slow row, and 232 throttled requests', () => {
    expect(causesOf('apf-429')).toEqual([]);
    expect(findingsOf(sample('apiserver', 'apf-429'), 'api-throttling')[0].facts).toMatchObject({
      throttled: 232,
      evictionsRefused: 1,
      clients: [
        { name: 'rejected', count: 120 },
        { name: 'queued', count: 112 },
      ],
    });
  });

  test.each(['shutdown-retry-after', 'shutdown-plain', 'request-response'])(
    '%s has neither',
    (name) => {
      const rules = triage(sample('apiserver', name)).findings.map(({ rule }) => rule);
      expect(rules.filter((rule) => /^api-(?:latency|throttling)$/.test(rule))).toEqual([]);
    },
  );
});

describe('the incident', () => {
  const message = () =>
    readFileSync(sample('..', 'incidents', 'api-responsiveness.txt'), 'utf8').match(
      /^\[measurement call.*/m,
    )[0];

  test('its message alone gives its figures, with every cause unknown', () => {
    const findings = findingsOf(tempFolder({ 'failure.txt': message() }));
    expect(findings.map(({ severity }) => severity)).toEqual(['error']);
    expect(findings[0].facts).toMatchObject({
      ...{
        resource: 'events',
        subresource: '',
        verb: 'DELETE',
        scope: 'namespace',
        saturated: true,
      },
      ...{
        perc50Sec: 0.45,
        perc90Sec: 57.749999999,
        perc99Sec: 60,
        count: 115,
        slowCount: 56,
        thresholdSec: 30,
      },
    });
    expect(Object.values(findings[0].facts.causes)).toEqual(Array(5).fill('unknown'));
  });

  test('its message and a log with Traces only support volume and handling', () => {
    const folder = tempFolder({ 'failure.txt': message() });
    const log = gunzipSync(
      readFileSync(sample('apiserver', 'cleanup-volume', 'kube-apiserver.log.gz')),
    );
    writeFileSync(
      path.join(folder, 'kube-apiserver.log'),
      log.toString().replace(/^.*httplog\.go.*\n/gm, ''),
    );
    expect(inquestJson('latency', folder).basis).toBe('traces');
    expect(findingsOf(folder)[0].facts.causes).toMatchObject({
      volume: 'supported',
      handling: 'supported',
      etcd: 'unknown',
    });
  });
});

describe('ClusterLoaderV2 reports', () => {
  test('api-slo-failure-2022 has five slow rows and a wait that timed out', () => {
    const run = sample('clusterloader2', 'api-slo-failure-2022');
    const rows = findingsOf(run).map(
      ({ severity, facts }) => `${severity} ${facts.verb} ${facts.resource} ${facts.count}`,
    );
    expect(rows.sort()).toEqual([
      'error GET endpoints 78',
      'error GET leases 504',
      'error GET namespaces 37',
      'error PATCH events 65',
      'error PUT leases 390',
    ]);
    expect(findingsOf(run, 'failed-measurement')).toMatchObject([
      { facts: { identifier: 'WaitForControlledPodsRunning' } },
    ]);
  });

  test('wait-timeout-2025 is not about API latency', () => {
    const { findings } = triage(sample('clusterloader2', 'wait-timeout-2025'));
    expect(findings).toMatchObject([
      { rule: 'failed-measurement', facts: { identifier: 'WaitForRunningLatencyDeployments' } },
    ]);
  });

  test.each(['autoscale-pass', 'deployment-churn-2023', 'density-2019'])(
    '%s is read whole and has no finding',
    (name) => {
      const { findings, files } = triage(sample('clusterloader2', name));
      expect(findings).toEqual([]);
      const unread = files.filter(
        ({ format, problems }) =>
          problems.length > 0 || !/^(?:junit|summary|load-test)$/.test(format),
      );
      expect(
        unread.map((file) => file.path).filter((file) => file !== 'cl2-metadata.json'),
      ).toEqual([]);
    },
  );

  test('density-2019 gives its table from the summary', () => {
    const { rows } = inquestJson('latency', sample('clusterloader2', 'density-2019'));
    expect(rows[0]).toMatchObject({
      resource: 'nodes',
      verb: 'GET',
      perc99Sec: 0.037961,
      count: 472,
      slowCount: null,
    });
  });
});
