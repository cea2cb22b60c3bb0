import { describe, expect, test } from 'vitest';
import { PLAIN } from '../../../src/core/report/page';
import { triageText } from '../../../src/core/report/text';
import { openFiles } from '../../support/run';
import {
  apiRestart,
  at,
  backingOff,
  died,
  findingsOf,
  kubelet,
  losesLease,
  podJson,
  podLog,
  pytestReport,
  TO_THE_CAP,
} from './lines';

const TIMEOUT = 'Timed out after 240.001s.';
const cluster = {
  'kubelet.log': kubelet(TO_THE_CAP),
  'api.log': apiRestart(20, 32) + apiRestart(408, 425),
  [podLog(1)]: losesLease(30),
  [podLog(6)]: losesLease(420),
};
const report = (failure = TIMEOUT) =>
  pytestReport(['test_damage', 60], ['test_between', 340], ['test_victim', 240, failure]);
const loopOf = async (files) => (await findingsOf('crash-loop', files))[0];

const goEvent = (seconds, Action, Test, Output) =>
  JSON.stringify({ Time: at(seconds), Action, Package: 'e2e', Test, Output });
const goTest = [
  goEvent(0, 'run', 'TestAll'),
  goEvent(0, 'run', 'TestAll/damage'),
  goEvent(60, 'pass', 'TestAll/damage'),
  goEvent(400, 'run', 'TestAll/victim'),
  goEvent(640, 'output', 'TestAll/victim', `    all_test.go:9: ${TIMEOUT}\n`),
  goEvent(640, 'fail', 'TestAll/victim'),
  goEvent(640, 'fail', 'TestAll'),
].join('\n');

function spec(name, from, to, failure) {
  const mark = (edge, time) =>
    `${edge} [It] ${name} - /src/e2e_test.go:9 @ 01/05/26 ${at(time).slice(11, 19)}`;
  const verdict = failure ? `<failure type="failed">[FAILED] ${failure}</failure>` : '';
  return `<testcase name="[It] ${name}" classname="e2e" time="${to - from}">${verdict}<system-err>${mark('&gt; Enter', from)}\n${mark('&lt; Exit', to)} (1s)</system-err></testcase>`;
}
const ginkgo = (...specs) =>
  `<testsuites><testsuite name="e2e" timestamp="2026-01-05T10:00:00">${specs.join('\n')}</testsuite></testsuites>`;

describe('a loop that an earlier test started', () => {
  test.each([
    ['pytest', { 'report.xml': report() }, /test_damage/, /test_victim/],
    ['go test', { 'go.json': goTest }, /TestAll\/damage/, /TestAll\/victim/],
    [
      'Ginkgo',
      { 'junit.xml': ginkgo(spec('damages', 0, 60), spec('waits', 400, 640, TIMEOUT)) },
      /damages/,
      /waits/,
    ],
  ])('names both tests of %s', async (_, files, culprit, victim) => {
    const { triage } = await openFiles({ ...cluster, ...files });
    expect(triage.findings.map(({ rule }) => rule)).not.toContain('unexplained-failure');
    expect(triage.findings[0].facts).toMatchObject({
      culpritTest: expect.stringMatching(culprit),
      failingTest: expect.stringMatching(victim),
      waitSec: 240,
      shortfallSec: 80,
      suggestedWaitSec: 600,
    });
  });

  test('marks both tests and the wait, and links outage, lease and loop', async () => {
    const { triage } = await openFiles({ ...cluster, 'report.xml': report() });
    const [loop] = triage.findings;
    expect(loop.hints).toMatchObject([
      { role: 'failing' },
      { role: 'culprit' },
      {
        kind: 'wait',
        suggestedSec: 600,
        message:
          'waits 240 s, but the pod was in a 300 s back-off that test_damage started. The real cure is in test_damage.',
      },
    ]);
    expect(loop.facts.estimated).toContain('testTimes');
    expect(loop.causedBy).toEqual(['api-outage-1', 'lease-lost-1', 'lease-lost-2']);
    expect(loop.chart.lanes.map(({ label }) => label)).toEqual(['Tests', 'API server', 'web-ui']);
  });

  test('names no culprit when the log begins in mid-loop', async () => {
    const files = { 'kubelet.log': kubelet(TO_THE_CAP.slice(3)), [podLog(6)]: losesLease(420) };
    const loop = await loopOf({ ...files, 'report.xml': report() });
    expect(loop.facts).toMatchObject({ failingTest: 'test_victim', culpritTest: null });
  });
});

describe('blame needs grounds', () => {
  const looping = { 'kubelet.log': kubelet(TO_THE_CAP) };

  test('overlap alone is only a suspicion, and the failure stays unexplained', async () => {
    const { triage } = await openFiles({ ...looping, 'report.xml': report() });
    const loop = triage.findings.find(({ rule }) => rule === 'crash-loop');
    expect(loop).toMatchObject({
      confidence: { level: 'low' },
      explains: [],
      facts: { suggestedWaitSec: null },
    });
    expect(triage.findings.map(({ rule }) => rule)).toContain('unexplained-failure');
  });

  test.each([
    ['the test did not time out', { ...cluster, 'report.xml': report('assert 1 == 2') }],
    [
      'it waited for something else',
      { ...cluster, 'report.xml': report('timed out waiting for the condition on deployments/db') },
    ],
    [
      'other tests ran beside it',
      {
        ...cluster,
        'junit.xml': ginkgo(spec('other', 300, 700), spec('waits', 400, 640, TIMEOUT)),
      },
    ],
    [
      'other pods looped too',
      { ...looping, 'other.log': kubelet(TO_THE_CAP, 'db-0'), 'report.xml': report() },
    ],
    [
      'the loop was over',
      {
        'kubelet.log': kubelet([[30, 10]]) + apiRestart(900, 910),
        'report.xml': report(`web-ui: ${TIMEOUT}`),
      },
    ],
  ])('none when %s', async (_, files) => {
    expect((await loopOf(files)).facts.failingTest).toBeNull();
  });

  test('a failure that names the workload is enough, also among parallel tests', async () => {
    const junit = ginkgo(
      spec('other', 0, 700),
      spec('waits', 400, 640, `${TIMEOUT} deployment web-ui is not ready`),
    );
    expect((await loopOf({ ...looping, 'junit.xml': junit })).confidence.level).toBe('high');
  });
});

test('no longer wait is offered for a container that runs out of memory', async () => {
  const loop = await loopOf({
    'pod.json': podJson(backingOff(4, died(137, 'OOMKilled', 580, 600))),
    'report.xml': report(`${TIMEOUT} waiting for deployment/web-ui`),
  });
  expect(loop.facts).toMatchObject({
    failingTest: 'test_victim',
    waitSec: 240,
    shortfallSec: null,
  });
  expect(loop.hints.at(-1)).toMatchObject({ kind: 'wait', suggestedSec: null });
});

test.each([
  ['Not ready in 240s (max_wait)', 240],
  ['timed out after 4m0s', 240],
  ['did not become ready within 5 minutes', 300],
  ['timed out: kubectl wait --timeout=90s', 90],
  ['timed out after 30 attempts', null],
  ['Get https://api/?timeout=32s: context deadline exceeded', null],
])('the wait in "%s" is %s', async (failure, waitSec) => {
  const loop = await loopOf({
    ...cluster,
    'report.xml': pytestReport(['test_damage', 400], ['test_victim', 247, failure]),
  });
  expect(loop.facts).toMatchObject({ failingTest: 'test_victim', waitSec });
});

test.each([
  'pod billing/invoicer-0 is not ready',
  'pod invoicer-6d5f7c8b9-zzq2w is not ready',
  'PersistentVolumeClaim storage/data-0 is not Bound',
])('a test that timed out because %s is not blamed on the loop', async (what) => {
  const loop = await loopOf({ ...cluster, 'report.xml': report(`${TIMEOUT} ${what}`) });
  expect(loop).toMatchObject({ explains: [], facts: { failingTest: null } });
});

test('a source path that holds the names of the workload and namespace is no grounds', async () => {
  const failure = `${TIMEOUT} at /src/web-ui/e2e/shop_test.go:9`;
  const loop = await loopOf({
    'kubelet.log': cluster['kubelet.log'],
    'report.xml': report(failure),
  });
  expect(loop).toMatchObject({ explains: [], confidence: { level: 'low' } });
});

test('a wait of unknown length is still marked, and a longer one offered', async () => {
  const tests = pytestReport(
    ['test_damage', 400],
    ['test_victim', 247, 'context deadline exceeded'],
  );
  const loop = await loopOf({ ...cluster, 'report.xml': tests });
  expect(loop.facts).toMatchObject({ waitSec: null, shortfallSec: 73 });
  expect(loop.hints.at(-1)).toMatchObject({ kind: 'wait', waitSec: null, suggestedSec: 600 });
});

test('the story runs in time order, and ends when the test fails', async () => {
  const { triage } = await openFiles({ ...cluster, 'report.xml': report() });
  const text = triageText(triage, PLAIN);
  const story = text.slice(text.indexOf('Story'), text.indexOf('Explains'));
  expect(story.match(/\d\d:\d\d:\d\d/g)).toEqual(['10:00:20', '10:00:30', '10:07:00', '10:10:40']);
});
