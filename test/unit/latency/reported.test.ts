import { describe, expect, test } from 'vitest';
import { parseRows } from '../../../src/core/rules/latency/failure-text';
import { analyse, config, EVENTS_ROW, failureText, junit, klog } from './support';

const FIGURES = {
  ...{ resource: 'events', subresource: '', verb: 'DELETE', scope: 'namespace' },
  ...{ perc50Sec: 0.3, perc90Sec: 52.5, perc99Sec: 60, count: 40, slowCount: 19 },
  ...{ thresholdSec: 30, saturated: true },
};

function summary(...items: [Record<string, string>, number][]) {
  const dataItems = items.map(([labels, Perc99]) => ({
    data: { Perc50: 10, Perc90: 20, Perc99 },
    unit: 'ms',
    labels,
  }));
  return JSON.stringify({ version: 'v1', dataItems }, null, 2);
}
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
    expect(findings[0].hints).toMatchObject([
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

  test('slow pod start-up is shown with its longest phase', async () => {
    const failure =
      '[measurement call PodStartupLatency - Startup error: pod startup: too high latency 99th percentile: got 7.5s expected: 5s]';
    const phases = summary(
      [{ Metric: 'create_to_schedule' }, 6000],
      [{ Metric: 'schedule_to_run' }, 1200],
    );
    const files = {
      'junit.xml': junit(failure, 'Startup'),
      'PodStartupLatency_Startup_shop_2026-03-10T09:10:00Z.json': phases,
    };
    expect((await analyse(files, 'failed-measurement')).findings).toMatchObject([
      {
        title: 'Pod start-up is too slow: perc99 7.5 s, limit 5 s',
        summary: 'The slowest pods spent longest waiting for the scheduler (perc99 6 s).',
      },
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
