import { expect, test } from 'vitest';
import { openPath } from '../support/run';
import { cacheDir, sample } from './support';

const open = (path: string) => openPath(sample(path), { cacheDir: cacheDir() });
const countOf = (items, key, value) => items.filter((item) => item[key] === value).length;
const mustGather = (cluster, namespace) =>
  `must-gather/${cluster}/image/namespaces/${namespace}/core/events.yaml`;
const clock = (time) => new Date(time).toISOString().slice(11, 19);

test.each([
  ['events/support-bundle-kube-system.json', 85, 1],
  ['events/sonobuoy-kube-system-bare-array.json', 135, 15],
  ['events/events-k8s-io-v1-metal.json', 263, 35],
  [mustGather('aws', 'openshift-kube-apiserver'), 218, 23],
  [mustGather('aws', 'default'), 72, 0],
  [mustGather('aws', 'openshift-apiserver'), 178, 68],
  [mustGather('metal', 'openshift-kube-apiserver'), 263, 35],
  [mustGather('metal', 'default'), 84, 1],
  [mustGather('metal', 'openshift-apiserver'), 143, 36],
  [mustGather('vsphere', 'openshift-kube-apiserver'), 341, 32],
])('%s has %i dated events, %i of them warnings', async (path, records, warnings) => {
  const { store, triage } = await open(`kubernetes/${path}`);
  expect(triage.files).toMatchObject([{ format: 'events', records, skippedLines: 0 }]);
  const events = await store.find({ source: 'event' });
  expect(countOf(events, 'level', 'warning')).toBe(warnings);
  expect(countOf(events, 'time', null)).toBe(0);
});

test('events read back through events.k8s.io keep their times and text', async () => {
  const paths = [
    'events/events-k8s-io-v1-metal.json',
    mustGather('metal', 'openshift-kube-apiserver'),
  ];
  const [recreated, original] = await Promise.all(
    paths.map(async (path) => {
      const events = await (await open(`kubernetes/${path}`)).store.find({ source: 'event' });
      return events.map(({ time, reason, message }) => `${time} ${reason} ${message}`).sort();
    }),
  );
  expect(recreated).toEqual(original);
});

test.each([
  ['ginkgo-v1-kubernetes-e2e', 5771, 21, 4],
  // Two of its 191 passing cases have one name, and so are one test.
  ['ginkgo-kubevirt-merged', 1066, 190, 1],
  ['ginkgo-kubevirt-partial', 273, 23, 3],
  ['openshift-tests-extension', 4, 4, 0],
  ['ci-operator', 9, 8, 1],
  // A parent that only repeats its subtest's failure is not counted, here and in 030.
  ['go-junit-report-stackrox', 4626, 4566, 1],
  ['kuttl-nested-suites', 49, 48, 1],
  ['go-junit-report-001', 5, 2, 1],
  ['go-junit-report-013', 5, 2, 3],
  ['go-junit-report-030', 17, 8, 8],
  ['go-junit-report-104', 1, 0, 1],
  ['pytest-fail', 5, 3, 1],
  ['pytest-gloo-standalone', 97, 80, 0],
])('%s.xml has %i cases: %i passed, %i failed', async (name, records, passed, failed) => {
  const { files, tests } = (await open(`kubernetes/junit/${name}.xml`)).triage;
  expect(files).toMatchObject([{ format: 'junit', records, problems: [] }]);
  const counts = ['passed', 'failed', 'flaky'].map((status) => countOf(tests, 'status', status));
  expect(counts).toEqual([passed, failed, 0]);
});

test("a Ginkgo v1 console names the tests that the same run's JUnit does", async () => {
  const [printed, reported] = await Promise.all(
    ['build-logs/ginkgo-v1-kubernetes-e2e.log', 'junit/ginkgo-v1-kubernetes-e2e.xml'].map(
      async (path) =>
        (await open(`kubernetes/${path}`)).triage.tests
          .filter(({ status }) => status !== 'skipped')
          .map(({ status, name }) => `${status} ${name.replace(/\s+/g, ' ').trim()}`)
          .sort(),
    ),
  );
  expect(printed).toEqual(reported);
});

test('intervals', async () => {
  const { files } = (await open('kubernetes/intervals')).triage;
  expect(files).toMatchObject([{ format: 'intervals', records: 2 }]);
});

test("Prow's metadata", async () => {
  expect((await open('kubernetes/prow')).triage.job).toMatchObject({
    result: 'FAILURE',
    started: 1768382039_000,
    finished: 1766577268_000,
    commit: 'b3aa2d135cca04ca416cdf4d9da2b65816532c68',
  });
});

test('a must-gather has a platform and no tests', async () => {
  const { triage } = await open('kubernetes/must-gather-vsphere.tar.xz');
  expect(triage.tests).toEqual([]);
  expect(triage.job.platform).toBe('VSphere');
});

test.each([
  ['san-mismatch-outlasts-wait/run', 5, 'test_switch_metrics', '14:07:40', '14:11:46'],
  [
    'san-mismatch-outlasts-wait/artifacts.tar.gz',
    5,
    'test_widen_service_range',
    '14:00:39',
    '14:01:50',
  ],
  ['oom-not-api/run', 1, 'Smoke test', '09:20:04', '09:24:08'],
  ['kcp-rightly-refused/run', 1, 'unhealthy control plane machine', '11:06:40', '11:26:03'],
])('%s has %i tests, and %s ran from %s to %s', async (path, count, name, from, to) => {
  const { tests } = (await open(`workloads/${path}`)).triage;
  const { start, end, timesEstimated } = tests.find((each) => each.name.endsWith(name))!;
  expect([tests.length, clock(start), clock(end), timesEstimated]).toEqual([
    count,
    from,
    to,
    false,
  ]);
});
