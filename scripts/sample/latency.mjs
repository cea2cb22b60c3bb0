// Writes the API latency part of the sample run. All of it is made up: the `load` test leaves
// namespaces full of Events, and deleting them fails the `huge-service` test that follows.
import fs from 'node:fs';
import path from 'node:path';
import { gzipSync } from 'node:zlib';
import {
  auditLine,
  BOOT,
  calls,
  endOf,
  GATHER,
  iso,
  LOAD,
  START,
  TESTS,
} from './latency-calls.mjs';

const OUT = path.join(import.meta.dirname, '../../media/sample/run/artifacts/latency');
const NODE = 'scale-control-plane';
const BOUNDS = [
  0.05, 0.1, 0.2, 0.4, 0.6, 0.8, 1, 1.25, 1.5, 2, 3, 4, 5, 6, 8, 10, 15, 20, 30, 45, 60,
];
const klog = (level, time, source, text) =>
  `${level}0310 ${iso(time).slice(11, 26)}      11 ${source}] ${text}\n`;

function rowOf(group) {
  const upTo = (bound) => group.filter(({ seconds }) => seconds <= bound).length;
  const quantile = (share) => {
    const rank = share * group.length;
    const bucket = BOUNDS.findIndex((bound) => upTo(bound) >= rank);
    if (bucket < 0) return 60;
    const [low, high] = [BOUNDS[bucket - 1] ?? 0, BOUNDS[bucket]];
    return Number(
      (low + ((high - low) * (rank - upTo(low))) / (upTo(high) - upTo(low))).toFixed(6),
    );
  };
  const slowCount = group.length - upTo(group[0].label === 'LIST' ? 5 : 1);
  return {
    ...group[0],
    count: group.length,
    slowCount,
    percentiles: [0.5, 0.9, 0.99].map(quantile),
  };
}

const measured = calls.filter((call) => endOf(call) >= START && endOf(call) <= GATHER);
const kindOf = ({ label, resource }) => `${label} ${resource}`;
const rows = [...new Set(measured.map(kindOf))]
  .map((kind) => rowOf(measured.filter((call) => kindOf(call) === kind)))
  .sort((a, b) => b.percentiles[2] - a.percentiles[2]);
const goDuration = (seconds) =>
  seconds === 60
    ? '1m0s'
    : seconds < 1
      ? `${Number((seconds * 1000).toFixed(3))}ms`
      : `${seconds}s`;
const [perc50, perc90, perc99] = rows[0].percentiles.map(goDuration);
const slowRow = `{Resource:events Subresource: Verb:DELETE Scope:namespace Latency:perc50: ${perc50}, perc90: ${perc90}, perc99: ${perc99} Count:${rows[0].count} SlowCount:${rows[0].slowCount}}`;
const failure = `[measurement call APIResponsivenessPrometheus - APIResponsivenessPrometheusSimple error: top latency metric: there should be no high-latency requests, but: [got: &${slowRow}; expected perc99 <= 30s]]`;

function stepsOf({ from, to, work }) {
  const middle = (from + to) / 2;
  const names = ['starting measurements', ...work, 'gathering measurements'];
  const times = [from, from + 200, middle, to - 1500, to];
  return names.map((name, index) => ({
    name,
    title: `[step: 0${index + 1}] ${name}`,
    from: times[index],
    to: times[index + 1],
  }));
}

function junit() {
  const escaped = failure.replaceAll('&', '&amp;').replaceAll('<', '&lt;');
  const testCase = (name, { from, to }, failed) =>
    `  <testcase name="${name}" classname="ClusterLoaderV2" time="${(to - from) / 1000}">${failed ? `\n    <failure type="Failure">:0&#xA;${escaped}&#xA;:0</failure>\n  ` : ''}</testcase>\n`;
  const cases = Object.entries(TESTS).flatMap(([name, test]) => [
    testCase(`${name} overall (load-tests/${name}/config.yaml)`, test, name !== 'load'),
    ...stepsOf(test).flatMap((step) =>
      step.name.endsWith('measurements')
        ? [
            testCase(`${name}: ${step.title} [00] - PodStartupLatency`, step, false),
            testCase(
              `${name}: ${step.title} [01] - APIResponsivenessPrometheusSimple`,
              step,
              step.to === GATHER,
            ),
          ]
        : testCase(`${name}: ${step.title}`, step, false),
    ),
  ]);
  return `<?xml version="1.0" encoding="UTF-8"?>\n<testsuite name="ClusterLoaderV2" tests="0" failures="2" errors="0" time="${(GATHER - LOAD) / 1000}">\n${cases.join('')}</testsuite>\n`;
}

function generatedConfig(name, test) {
  const measurements = (action) => `
  - method: PodStartupLatency
    params:
      action: ${action}
      threshold: 5s
    identifier: PodStartupLatency
  - method: APIResponsivenessPrometheus
    params:
      action: ${action}
      allowedSlowCalls: 2
      enableViolations: true
      summaryName: APIResponsivenessPrometheus_simple
      useSimpleLatencyQuery: true
    identifier: APIResponsivenessPrometheusSimple`;
  const steps = stepsOf(test).map((step) => {
    const action = /^(start|gather)ing/.exec(step.name)?.[1];
    return `- name: ${step.name}\n  measurements:${action ? measurements(action) : ' []'}\n`;
  });
  return `name: ${name}\nautomanagednamespaces: 0\nnamespace:\n  number: ${test.namespaces}\n  prefix: ${test.prefix}\nsteps:\n${steps.join('')}`;
}

const stepLines = (test) =>
  stepsOf(test).flatMap(({ title, from, to }) => [
    klog('I', from, 'simple_test_executor.go:162', `Step "${title}" started`),
    ...(to === GATHER
      ? [
          klog(
            'I',
            to,
            'api_responsiveness_prometheus.go:330',
            `APIResponsivenessPrometheusSimple: WARNING Top latency metric: ${slowRow}; threshold: 30s`,
          ),
        ]
      : []),
    klog('I', to, 'simple_test_executor.go:183', `Step "${title}" ended`),
  ]);
const flags = {
  'delete-collection-workers': '1',
  'etcd-servers': '[https://127.0.0.1:4001]',
  'etcd-servers-overrides': '[/events#https://127.0.0.1:4002]',
  'event-ttl': '1h0m0s',
  'request-timeout': '1m0s',
};
const dataItems = rows.map(({ percentiles, count, slowCount, resource, scope, label }) => ({
  data: Object.fromEntries(
    [50, 90, 99].map((percent, index) => [
      `Perc${percent}`,
      Number((percentiles[index] * 1000).toFixed(3)),
    ]),
  ),
  unit: 'ms',
  labels: {
    Count: `${count}`,
    Resource: resource,
    Scope: scope,
    SlowCount: `${slowCount}`,
    Subresource: '',
    Verb: label,
  },
}));

const files = {
  'junit.xml': junit(),
  'clusterloader.log': [
    ...stepLines(TESTS.load),
    klog(
      'E',
      START - 400,
      'simple_test_executor.go:411',
      `Resource cleanup error: [timed out waiting for the namespaces of ${TESTS.load.prefix} to be deleted]`,
    ),
    ...stepLines(TESTS['huge-service']),
    klog('E', GATHER + 900, 'clusterloader.go:253', `Errors: ${failure}`),
  ].join(''),
  'APIResponsivenessPrometheus_simple_huge-service_2026-03-10T09_22_00Z.json': `${JSON.stringify({ version: 'v1', dataItems }, null, 2)}\n`,
  ...Object.fromEntries(
    Object.entries(TESTS).map(([name, test]) => [
      `generatedConfig_${name}.yaml`,
      generatedConfig(name, test),
    ]),
  ),
  [`${NODE}/kube-apiserver.log`]: [
    ...Object.entries(flags).map(([name, value], index) =>
      klog('I', BOOT + index, 'flags.go:64', `FLAG: --${name}="${value}"`),
    ),
    ...calls
      .filter(({ code }) => code === 504)
      .map((call) =>
        klog(
          'E',
          endOf(call),
          'wrap.go:53',
          `"Timeout or abort while handling" method="DELETE" URI="/api/v1/namespaces/${call.namespace}/events"`,
        ),
      ),
  ].join(''),
  [`${NODE}/${NODE}-audit.log.gz`]: gzipSync(calls.map(auditLine).join('')),
};

fs.rmSync(OUT, { recursive: true, force: true });
for (const [name, content] of Object.entries(files)) {
  fs.mkdirSync(path.dirname(path.join(OUT, name)), { recursive: true });
  fs.writeFileSync(path.join(OUT, name), content);
}
