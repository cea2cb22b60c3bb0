import { describe, expect, test } from 'vitest';
import { openFiles } from '../../support/run';
import {
  apiRestart,
  at,
  backingOff,
  backOffMessage,
  cri,
  died,
  eventsJson,
  findingsOf,
  journal,
  klog,
  kubelet,
  losesLease,
  POD,
  podJson,
  podLog,
  pytestReport,
  REFUSED,
  TO_THE_CAP,
} from '../../support/pod-lines';

const loops = (files) => findingsOf('crash-loop', files);
const factsOf = async (files) => (await loops(files)).map(({ facts }) => facts);
const stamped = (text, time = 500) => text.replace(/^/gm, `${at(time)} `) + '\n';

describe('back-offs', () => {
  test.each([
    `Error syncing pod 0a1b ("${POD}_shop(0a1b)"), skipping: failed to "StartContainer" for "app" with CrashLoopBackOff: "B${backOffMessage(40).slice(1)}"`,
    `"Error syncing pod, skipping" err="[failed to \\"StartContainer\\" for \\"db\\" with ErrImagePull: \\"gone\\", failed to \\"StartContainer\\" for \\"app\\" with CrashLoopBackOff: \\"${backOffMessage(40)}\\"]"`,
  ])('are read from %s', async (line) => {
    expect(await factsOf({ 'kubelet.log': klog('E', 5, line) + '\n' })).toMatchObject([
      {
        namespace: 'shop',
        pod: POD,
        container: 'app',
        backoffSec: 40,
        restarts: null,
        cause: null,
      },
    ]);
  });

  test('count once when two files hold the same lines', async () => {
    const log = kubelet([...TO_THE_CAP, [730, 300]]);
    const files = { 'kubelet.log': log, 'journal.log': journal(0, 'kernel', 'boot') + log };
    expect(await factsOf(files)).toMatchObject([
      { restarts: 7, printedBackoffsSec: [10, 20, 40, 80, 160, 300, 300] },
    ]);
  });

  test('are computed only where none is printed', async () => {
    const status = backingOff(4, died(1, 'Error', 0, 5));
    expect(await factsOf({ 'pod.json': podJson(status) })).toMatchObject([
      { backoffSec: 80, estimated: ['backoffSec'], cause: 'exited' },
    ]);
    status.state.waiting.message = backOffMessage(20);
    expect(await factsOf({ 'pod.json': podJson(status) })).toMatchObject([
      { backoffSec: 20, estimated: [] },
    ]);
  });

  test('an Event’s count is not a restart count', async () => {
    const event = { reason: 'BackOff', message: 'Back-off restarting failed container', count: 94 };
    expect(await factsOf({ 'events.json': eventsJson(event) })).toMatchObject([
      { restarts: null, backoffSec: null },
    ]);
  });

  test('a pod that is Running at the end may have looped', async () => {
    const status = {
      restartCount: 6,
      ready: true,
      state: { running: { startedAt: at(365) } },
      lastState: died(1, 'Error', 195, 200),
    };
    expect(await loops({ 'pod.json': podJson(status) })).toMatchObject([
      { severity: 'warning', facts: { restarts: 6, backoffSec: 160, outcome: 'recovered' } },
    ]);
  });

  test('a loop that the kubelet stopped reporting is not called broken', async () => {
    const log = kubelet(TO_THE_CAP) + journal(3000, 'kubelet', 'all quiet');
    expect(await loops({ 'kubelet.log': log })).toMatchObject([{ severity: 'warning' }]);
  });
});

describe('look-alikes', () => {
  test.each(
    Object.entries({
      'an image pull back-off': {
        'events.json': eventsJson({ reason: 'BackOff', message: 'Back-off pulling image "web"' }),
        'pod.json': podJson({
          restartCount: 0,
          state: { waiting: { reason: 'ImagePullBackOff' } },
        }),
      },
      'a pod that is never restarted': {
        'pod.json': podJson(
          { restartCount: 0, state: died(137, 'OOMKilled', 0, 5) },
          { restartPolicy: 'Never' },
        ),
      },
      'restarts that were hours apart': {
        'pod.json': podJson({
          restartCount: 5,
          state: { running: { startedAt: at(9001) } },
          lastState: died(1, 'Error', 0, 9000),
        }),
      },
      'a script that looks for the word': {
        'build.log': '+ kubectl get pods | grep CrashLoopBackOff\n',
      },
    }),
  )('%s is no crash loop', async (_, files) => {
    expect(await loops(files)).toEqual([]);
  });
});

describe('causes', () => {
  const crashed = (code, reason = 'Error') => podJson(backingOff(3, died(code, reason, 50, 70)));
  const probe = {
    reason: 'Killing',
    message: 'Container app failed liveness probe, will be restarted',
    lastTimestamp: at(68),
  };
  const webhook =
    'failed calling webhook "a": Post "https://hook.shop.svc:443/validate": dial tcp 10.96.7.1:443: connect: connection refused';

  test.each([
    ['oom', { 'pod.json': crashed(137, 'OOMKilled') }],
    ['killed', { 'pod.json': crashed(137) }],
    [
      'killed',
      {
        'pod.json': crashed(137),
        'kern.log': journal(
          70,
          'kernel',
          'Memory cgroup out of memory: Killed process 7 (postgres)',
        ),
      },
    ],
    ['probe', { 'pod.json': crashed(137), 'events.json': eventsJson(probe) }],
    ['cannot-start', { 'pod.json': crashed(128, 'StartError') }],
    ['api-unreachable', { 'pod.json': crashed(255), [podLog(3)]: losesLease(70) }],
    [
      'lease-lost',
      { 'pod.json': crashed(255), [podLog(3)]: losesLease(70, 'etcdserver: request timed out') },
    ],
    ['exited', { 'pod.json': crashed(255), [podLog(3)]: cri('F', 70, webhook) }],
    [
      'exited',
      { 'pod.json': crashed(255), [podLog(3)]: cri('E', 69, REFUSED) + cri('F', 70, 'bad config') },
    ],
  ])('%s (%#)', async (cause, files) => {
    expect(await factsOf(files)).toMatchObject([{ cause }]);
  });

  test('the first and the last are told apart', async () => {
    const x509 =
      'Get "https://10.96.0.1:443/api/v1/nodes": x509: certificate signed by unknown authority';
    const files = {
      'kubelet.log': kubelet(TO_THE_CAP),
      [podLog(2)]: cri('F', 45, x509),
      [podLog(6)]: losesLease(420),
    };
    expect(await factsOf(files)).toMatchObject([
      { firstCause: 'certificate', cause: 'api-unreachable' },
    ]);
  });
});

describe('inside a build log', () => {
  test('kubectl get pods', async () => {
    const table = `NAME   READY   STATUS   RESTARTS   AGE
${POD}   0/1   Init:CrashLoopBackOff   6 (4m7s ago)   10m
cache-0   1/1   Running   7   12m
db-0   1/1   Running   7   40d`;
    expect(await factsOf({ 'build.log': stamped(table) })).toMatchObject([
      { pod: POD, restarts: 6, backoffSec: 300, outcome: 'looping' },
      { pod: 'cache-0', restarts: 7, outcome: 'recovered' },
    ]);
  });

  test('a later table shows the recovery', async () => {
    const row = (state, time) =>
      stamped(`NAME   READY   STATUS   RESTARTS   AGE\n${POD}   ${state}   2   1m`, time);
    const log = row('0/1   CrashLoopBackOff', 10) + row('1/1   Running', 60);
    expect(await loops({ 'build.log': log })).toMatchObject([
      { severity: 'info', facts: { outcome: 'recovered' } },
    ]);
  });

  test('kubectl describe and kubectl logs', async () => {
    const text = `Name:         ${POD}
Namespace:    shop
Containers:
  proxy:
    State:          Running
    Restart Count:  0
  app:
    State:          Waiting
      Reason:       CrashLoopBackOff
    Last State:     Terminated
      Reason:       Error
      Exit Code:    255
      Started:      Mon, 05 Jan 2026 11:00:50 +0100
      Finished:     Mon, 05 Jan 2026 11:01:10 +0100
    Restart Count:  3
Events:
  Warning  BackOff  45s (x39 over 7m50s)  kubelet  Back-off restarting failed container
+ kubectl -n shop logs ${POD} --previous
panic: ${REFUSED}
+ exit 1`;
    expect(await factsOf({ 'build.log': stamped(text) })).toMatchObject([
      { container: 'app', restarts: 3, backoffSec: 40, lastExit: at(70), cause: 'api-unreachable' },
    ]);
  });

  test('kubectl cluster-info dump', async () => {
    const section = (edge) => `==== ${edge} logs for container app of pod shop/${POD} ====`;
    const text = [
      '+ kubectl cluster-info dump',
      podJson(backingOff(3, died(255, 'Error', 50, 70))),
      section('START'),
      klog('F', 70, REFUSED),
      section('END'),
    ];
    expect(await factsOf({ 'build.log': stamped(text.join('\n')) })).toMatchObject([
      { restarts: 3, cause: 'api-unreachable' },
    ]);
  });

  test('kubectl get pod -o yaml', async () => {
    const text = `+ kubectl get pod ${POD} -o yaml
apiVersion: v1
kind: Pod
metadata:
  name: ${POD}
  namespace: shop
spec:
  containers:
  - name: app
status:
  containerStatuses:
  - lastState:
      terminated:
        exitCode: 137
        finishedAt: "${at(70)}"
        reason: OOMKilled
    name: app
    restartCount: 5
    state:
      waiting:
        reason: CrashLoopBackOff
+ exit 1`;
    expect(await factsOf({ 'build.log': stamped(text) })).toMatchObject([
      { restarts: 5, cause: 'oom' },
    ]);
  });
});

describe('what kubectl printed', () => {
  test('a row of pods takes its namespace from the command, and its exit from the age', async () => {
    const table = `+ kubectl get pods -n shop
NAME   READY   STATUS   RESTARTS   AGE
${POD}   0/1   CrashLoopBackOff   6 (80s ago)   12m`;
    expect(await factsOf({ 'build-log.txt': stamped(table) })).toMatchObject([
      {
        namespace: 'shop',
        lastExit: at(420),
        earliestRestart: at(720),
        estimated: expect.arrayContaining(['lastExit']),
      },
    ]);
  });

  test('a row of events shows a loop, but not if it is about an image', async () => {
    const table = `NAMESPACE   LAST SEEN   TYPE      REASON    OBJECT   MESSAGE
shop   45s (x39 over 7m)   Warning   BackOff   pod/${POD}   Back-off restarting failed container app in pod ${POD}_shop(0a1b2c3d)
shop   45s   Warning   BackOff   pod/db-0   Back-off pulling image "db"`;
    expect(await factsOf({ 'build-log.txt': stamped(table) })).toMatchObject([
      { namespace: 'shop', pod: POD, container: 'app', restarts: null, firstExit: at(80) },
    ]);
  });
});

describe('last words', () => {
  const dyingOf = async (message) => {
    const pod = podJson(backingOff(3, died(1, 'Error', 410, 420)));
    return (await loops({ 'pod.json': pod, [podLog(3)]: cri('F', 420, message) }))[0];
  };

  test('another server’s certificate is not called the API server’s', async () => {
    const loop = await dyingOf(
      'Get "https://vault:8200/v1": x509: certificate signed by unknown authority',
    );
    expect(loop.facts.cause).toBe('certificate');
    expect(loop.summary).toContain('rejected a server’s certificate');
  });

  test('an error of no known kind is quoted', async () => {
    const loop = await dyingOf('the key dsn is missing');
    expect(loop.summary).toContain('Its last error: the key dsn is missing');
  });

  const frames = (n) =>
    `goroutine ${n} [select]:\nmain.(*server).fail(0x1, {0x2, 0x3})\n\t/src/errors.go:9 +0x8a\ncreated by main.run\n\t/src/main.go:3 +0x1\n\n`;
  const dump = Array.from({ length: 400 }, (_, n) => frames(n)).join('');

  test.each([
    [
      `${klog('W', 419, 'unable to read the cache')}\n${klog('F', 420, 'no region')}\n${dump}`,
      'no region',
    ],
    [`panic: assignment to entry in nil map\n\n${dump}`, 'panic: assignment to entry in nil map'],
    [
      'Traceback (most recent call last):\n  File "a.py", line 1, in <module>\n    fail()\nKeyError: 7\n',
      'KeyError: 7',
    ],
  ])('are found beside a stack dump (%#)', async (log, words) => {
    const pod = podJson(backingOff(3, died(1, 'Error', 410, 420)));
    const [loop] = await loops({ 'pod.json': pod, [`${POD}.previous.log`]: log });
    expect(loop.summary.split('Its last error: ')[1]).toBe(words);
  });
});

describe('restarts', () => {
  const once = (time, delay) => kubelet([[time, delay]]).split('\n')[0] + '\n';

  test('under a back-off capped at 5 s, each exit counts', async () => {
    const log = Array.from({ length: 12 }, (_, n) => once(4 + n * 6, 5)).join('');
    const [facts] = await factsOf({ 'kubelet.log': log, [podLog(12)]: cri('F', 70, 'no key') });
    expect(facts).toMatchObject({ restarts: 12, printedBackoffsSec: Array(12).fill(5) });
  });

  test('under the reduced back-off, 1 s is the first and 8 s is not', async () => {
    const log = [once(2, 1), once(5, 2), once(9, 4), once(14, 8), once(25, 16)];
    expect(await factsOf({ 'kubelet.log': log.join('') })).toMatchObject([{ restarts: 5 }]);
    expect(await factsOf({ 'kubelet.log': log.slice(3).join('') })).toMatchObject([
      { restarts: null },
    ]);
  });

  test('a status from before the first restart does not contradict the count', async () => {
    const pod = podJson({ restartCount: 0, state: died(1, 'Error', 0, 20) });
    const [loop] = await loops({ 'pod.json': pod, 'kubelet.log': once(30, 10) });
    expect(loop.summary).toContain('restarted 1 time');
    expect(loop.evidence.map(({ label }) => label).join()).not.toContain('0 restarts');
  });

  test('a kubelet log that is an hour off adds none', async () => {
    const late = kubelet(TO_THE_CAP.map(([time, delay]) => [time + 3600, delay]));
    const [loop] = await loops({
      'pod.json': podJson(backingOff(6, died(1, 'Error', 410, 420))),
      'kubelet.log': late.replace(/^2026-01-05T(\S{8})\+0000/gm, 'Jan 05 $1'),
    });
    expect(loop.facts).toMatchObject({ restarts: 6, lastExit: at(420) });
    expect(loop.sections[0].rows).toHaveLength(1);
    expect(loop.unknowns.join()).toContain('kubelet.log gives no time zone');
  });
});

describe('which pods', () => {
  const podNamed = (metadata, restarts, nodeName = 'node-1') => {
    const pod = JSON.parse(podJson(backingOff(restarts, died(1, 'Error', 50, 70)), { nodeName }));
    return JSON.stringify({ ...pod, metadata: { ...pod.metadata, ...metadata } }, null, 2);
  };

  test('a Job that completed after its retries is no loop', async () => {
    const status = { restartCount: 2, state: died(0, 'Completed', 45, 50) };
    const pod = podJson(status, { restartPolicy: 'OnFailure' });
    const files = {
      'pod.json': pod.replace('ReplicaSet', 'Job'),
      'kubelet.log': kubelet([[30, 10]]),
    };
    expect(await loops(files)).toEqual([]);
  });

  test('nor is one that only a table shows to have completed', async () => {
    const row = 'migrate-t7k4x   0/1     Completed   2 (50s ago)   3m';
    const files = {
      'pods.txt': `$ kubectl get pods -n shop\nNAME            READY   STATUS      RESTARTS      AGE\n${row}\n`,
      'kubelet.log': kubelet([[30, 10]], 'migrate-t7k4x'),
    };
    expect(await loops(files)).toEqual([]);
  });

  test('a server that keeps exiting with 0 is one', async () => {
    const pod = podJson({ restartCount: 2, state: died(0, 'Completed', 45, 50) });
    expect(await factsOf({ 'pod.json': pod })).toMatchObject([{ outcome: 'looping', exitCode: 0 }]);
  });

  test('two of one name in two clusters are two', async () => {
    const found = await factsOf({
      'clusters/ash/pod.json': podNamed({ uid: '1-1' }, 3, 'ash-1'),
      'clusters/elm/pod.json': podNamed({ uid: '2-2' }, 5, 'elm-1'),
    });
    expect(found.map(({ node, restarts }) => `${node} ${restarts}`).sort()).toEqual([
      'ash-1 3',
      'elm-1 5',
    ]);
  });

  test('a container that failed to start twice is told of once', async () => {
    const state = { waiting: { reason: 'RunContainerError', message: 'no such file' } };
    const pod = podJson({ restartCount: 1, state, lastState: died(128, 'StartError', 5, 5) });
    const { triage } = await openFiles({ 'pod.json': pod });
    expect(triage.findings.map(({ rule }) => rule)).toEqual(['crash-loop']);
  });

  test('replicas that fail alike are one finding', async () => {
    const files = {
      'a.json': podNamed({}, 3),
      'b.json': podNamed({ name: 'web-ui-6c9d7b58f4-bbbbb' }, 3),
    };
    const found = await loops(files);
    expect(found.map(({ subjects }) => subjects.length)).toEqual([2]);
  });

  test('each of 600 tests is joined to the pod that it names', async () => {
    const pods = Array.from({ length: 600 }, (_, n) => `app${n}x-6c9d7b58f4-t2xkq`);
    const { triage } = await openFiles({
      'kubelet.log': pods.map((pod) => kubelet([[1, 300]], pod).split('\n')[0]).join('\n'),
      'report.xml': pytestReport(
        ...pods.map((pod, n) => [`test_${n}`, 1, `timed out waiting for pod shop/${pod}`]),
      ),
    });
    const podOf = new Map(triage.findings.map(({ id, facts }) => [id, facts.pod]));
    expect(triage.tests.map(({ causes }) => podOf.get(causes[0]?.finding))).toEqual(pods);
  }, 60_000);
});

const TIMEOUT = 'Timed out after 240.001s.';
const inSystem = (text) => text.replace(/shop(?=[_/(])/g, 'kube-system');
const cluster = {
  'kubelet.log': inSystem(kubelet(TO_THE_CAP)),
  'api.log': apiRestart(20, 32) + apiRestart(408, 425),
  [inSystem(podLog(1))]: losesLease(30),
  [inSystem(podLog(6))]: losesLease(420),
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
        message: expect.stringMatching(/80 s short.*test_damage/),
      },
    ]);
    expect(loop.causedBy.toSorted()).toEqual(['api-outage-1', 'lease-lost-2']);
    expect(loop.chart.lanes.map(({ label }) => label)).toEqual([
      'Tests',
      'API server node-1',
      'Lost leases',
      'web-ui',
    ]);
  });

  test('names no culprit when the log begins in mid-loop', async () => {
    const files = {
      'kubelet.log': inSystem(kubelet(TO_THE_CAP.slice(3))),
      [inSystem(podLog(6))]: losesLease(420),
    };
    const loop = await loopOf({ ...files, 'report.xml': report() });
    expect(loop.facts).toMatchObject({ failingTest: 'test_victim', culpritTest: null });
  });
});

describe('blame needs grounds', () => {
  const looping = { 'kubelet.log': kubelet(TO_THE_CAP) };

  test('overlap alone is no cause, and the failure stays unexplained', async () => {
    const { triage } = await openFiles({ ...looping, 'report.xml': report() });
    const loop = triage.findings.find(({ rule }) => rule === 'crash-loop');
    expect(loop).toMatchObject({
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

  test('none for a namesake of what the test made in another namespace', async () => {
    const output = (time, text) => goEvent(time, 'output', 'TestA', `    a_test.go:9: ${text}\n`);
    const events = [
      goEvent(400, 'run', 'TestA'),
      output(401, 'created deployment "web-ui" in namespace "e2e-1"'),
      output(
        640,
        'timed out waiting for pod e2e-1/web-ui-5b8f7d96c4-zr7tn of deployment "web-ui" in namespace "e2e-1"',
      ),
      goEvent(640, 'fail', 'TestA'),
    ];
    expect((await loopOf({ ...looping, 'go.json': events.join('\n') })).explains).toEqual([]);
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
  expect(loop).toMatchObject({ explains: [] });
});

test('a step that got over an error and then waited in silence failed of the wait', async () => {
  const log = [
    [390, '##[group]Run ./smoke.sh'],
    [390, '##[endgroup]'],
    [400, 'Error from server: failed to create the ledger: connection refused'],
    [640, 'error: timed out waiting for the condition on deployments/web-ui'],
    [640, '##[error]Process completed with exit code 1.'],
  ].map(([time, text]) => stamped(text, time));
  const loop = await loopOf({
    'kubelet.log': kubelet(TO_THE_CAP),
    'e2e/3_Smoke.txt': log.join(''),
  });
  expect(loop.facts).toMatchObject({ failingTest: 'Smoke', waitSec: 240 });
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

describe('the control plane', () => {
  const looping = (part) =>
    inSystem(kubelet(TO_THE_CAP, `${part}-node-1`)).replaceAll(
      'container=app',
      `container=${part}`,
    );

  test.each([
    ['kube-controller-manager', 'serviceaccount "default" not found', 'high'],
    ['kube-controller-manager', TIMEOUT, 'medium'],
    ['kube-controller-manager', 'assert 1 == 2', undefined],
    ['kube-scheduler', `${TIMEOUT} waiting for pod shop/db-0`, 'medium'],
    ['kube-scheduler', `${TIMEOUT} waiting for configmap shop/settings`, undefined],
  ])('without %s, "%s" is blamed at %s', async (part, failure, confidence) => {
    const { triage } = await openFiles({
      'kubelet.log': looping(part),
      'report.xml': report(failure),
    });
    const cause = triage.tests
      .find(({ status }) => status === 'failed')
      .causes.find((each) => each.confidence !== 'low');
    expect(cause?.confidence).toBe(confidence);
  });

  test('a part with a healthy peer holds nothing up', async () => {
    const peer = { name: 'kube-controller-manager-node-2', namespace: 'kube-system' };
    const loop = await loopOf({
      'kubelet.log': looping('kube-controller-manager'),
      'peer.json': JSON.stringify({
        apiVersion: 'v1',
        kind: 'Pod',
        metadata: peer,
        spec: { nodeName: 'node-2' },
      }),
      'report.xml': report(),
    });
    expect(loop.explains).toEqual([]);
  });
});

describe('with nothing but node logs', () => {
  const [own, other] = ['a', 'b'].map((digit) => digit.repeat(64));
  const finished = (code) =>
    journal(
      30,
      'kubelet',
      klog(
        'I',
        30,
        `"Generic (PLEG): container finished" podID="0a1b2c3d" containerID="${own}" exitCode=${code}`,
      ),
    );
  const oom = (id) =>
    journal(30, 'containerd', `level=info msg="TaskOOM event container_id:\\"${id}\\""`);

  test.each([
    ['gives the exit code', finished(3), { cause: 'exited', exitCode: 3 }],
    ['knows a kill for memory', oom(own) + finished(137), { cause: 'oom' }],
    [
      'takes no other container’s kill for its own',
      oom(other) + finished(137),
      { cause: 'killed' },
    ],
  ])('%s', async (_, lines, facts) => {
    expect(await factsOf({ 'journal.log': lines + kubelet([[30, 10]]) })).toMatchObject([facts]);
  });
});

test.each([
  [25, true],
  [400, false],
])('a kill after %i s is held against the liveness probe', async (seconds, fits) => {
  const containers = [{ name: 'app', livenessProbe: { tcpSocket: { port: 80 } } }];
  const [loop] = await loops({
    'pod.json': podJson(backingOff(3, died(137, 'Error', 0, seconds)), { containers }),
  });
  expect(loop.summary.includes('liveness probe')).toBe(fits);
});

test.each([
  ['09:00:06', 'Error: OCI runtime create failed: exec: "/bin/sh": no such file', 'cannot-start'],
  ['08:30:00', 'Error: OCI runtime create failed: exec: "/bin/sh": no such file', null],
  ['09:00:06', 'Error: ErrImagePull', null],
])('with only Events, a failure at %s, %s, gives the cause %s', async (clock, said, cause) => {
  const event = (reason, at, message) => ({
    ...{ kind: 'Event', apiVersion: 'v1', type: 'Warning', reason, message },
    metadata: { name: reason, namespace: 'shop' },
    involvedObject: { kind: 'Pod', namespace: 'shop', name: 'web-0' },
    firstTimestamp: `2026-03-10T${at}Z`,
    lastTimestamp: `2026-03-10T${at}Z`,
  });
  const items = [
    event('Failed', clock, said),
    event('BackOff', '09:00:08', 'Back-off restarting failed container'),
  ];
  const { triage } = await openFiles({ 'events.json': JSON.stringify({ kind: 'List', items }) });
  const loop = triage.findings.find(({ rule }) => rule === 'crash-loop');
  expect(loop.facts.cause).toBe(cause);
  expect(loop.summary.includes('/bin/sh')).toBe(cause !== null);
});
