import { describe, expect, test } from 'vitest';
import {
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
  REFUSED,
  TO_THE_CAP,
} from './lines';

const loops = (files) => findingsOf('crash-loop', files);
const factsOf = async (files) => (await loops(files)).map(({ facts }) => facts);
const stamped = (text, time = 500) => text.replace(/^/gm, `${at(time)} `) + '\n';

describe('back-offs', () => {
  test.each([
    `Error syncing pod 0a1b ("${POD}_shop(0a1b)"), skipping: failed to "StartContainer" for "app" with CrashLoopBackOff: "B${backOffMessage(40).slice(1)}"`,
    `"Back-off restarting failed container" err="${backOffMessage(40)}"`,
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
    expect(await loops({ 'build.log': log })).toMatchObject([{ severity: 'warning' }]);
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
    expect(loop.nextSteps).toEqual(['Start from its last error: the key dsn is missing']);
  });
});
