import { expect, test } from 'vitest';
import {
  at,
  body,
  event,
  json,
  list,
  names,
  openModel,
  pod,
  stamp,
  stamped,
  yaml,
} from './made-up';

const PODS = `+ kubectl -n shop get pods -o wide --show-labels
NAME                   READY   STATUS             RESTARTS      AGE   IP          NODE     LABELS
web-6d9c8b7f54-x2x8v   0/1     CrashLoopBackOff   3 (20s ago)   5m    192.0.2.9   w1       app=web
db-0                   1/1     Running            0             5m    192.0.2.8   w1       app=db
big                    0/1     Pending            0             5m    <none>      <none>   <none>
`;
const xml = (text) => text.replaceAll('<', '&lt;').replaceAll('\n', '&#xA;');

test.each([
  ['plain', 'log.txt', PODS],
  ['stamped', 'log.txt', stamped(PODS)],
  ['indented', 'log.txt', PODS.replace(/^/gm, '        ')],
  ['behind a prefix', 'log.txt', PODS.replace(/^/gm, '    logger.go:42: 09:10:00 | shop/0-up | ')],
  ['with its header set in by one', 'log.txt', stamped(PODS.replace('NAME', ' NAME'))],
  ['with a prefix on its header only', 'log.txt', PODS.replace('NAME', 'stdout: NAME')],
  [
    'quoted on one line',
    'log.txt',
    PODS.replace(/NAME[^]*/, (table) => `stdout: ${JSON.stringify(table)}`),
  ],
  ['with Windows line ends', 'log.txt', PODS.replaceAll('\n', '\r\n')],
  [
    'in JUnit',
    'junit.xml',
    `<testsuite><testcase name="a"><failure>${xml(PODS)}</failure></testcase></testsuite>`,
  ],
])('a table of pods is read %s', async (_, file, text) => {
  const { cluster } = await openModel({ [file]: text });
  expect(names(await cluster.suspects('Pod'))).toEqual(['Pod/web-6d9c8b7f54-x2x8v', 'Pod/big']);
  const [web] = await cluster.list('Pod', 'shop');
  expect((await web.snapshot()).body).toMatchObject({
    metadata: { labels: { app: 'web' } },
    spec: { nodeName: 'w1' },
    status: {
      conditions: [{ type: 'Ready', status: 'False' }],
      containerStatuses: [{ restartCount: 3, state: { waiting: { reason: 'CrashLoopBackOff' } } }],
    },
  });
});

test('a table longer than a page is read whole, and its command is not lent to the next', async () => {
  const rows = Array.from(
    { length: 1500 },
    (_, n) => `p${1000 + n}   1/1     Running   0          5m\n`,
  );
  const header = 'NAME    READY   STATUS    RESTARTS   AGE\n';
  const other = 'other   1/1     Running   0          5m\n';
  const { cluster } = await openModel({
    'a.log': `+ kubectl get po -n shop\n${header}${rows.join('')}done\n`,
    'b.log': `+ kubectl get po -n shop\n${header}${rows[0]}${header}${other}`,
  });
  expect(await cluster.list('Pod', 'shop')).toHaveLength(1500);
  expect(await cluster.named('other')).toMatchObject([{ namespace: null }]);
});

test('`get all`, custom kinds and tables with empty cells are read; other tools’ tables are not', async () => {
  const { cluster } = await openModel({
    'log.txt': `+ kubectl get all -n shop
NAME                  READY   UP-TO-DATE   AVAILABLE   AGE
deployment.apps/web   1/2     2            1           5m

NAME                  READY   AGE
statefulset.apps/db   1/1     5m
+ kubectl get pvc -n shop
NAME   STATUS    VOLUME   CAPACITY   ACCESS MODES   STORAGECLASS   AGE
disk   Pending                                      slow           5m
+ kubectl get ovens -n shop
NAME   READY   REASON   AGE
cold   False   NoGas    5m
+ kubectl top pods -n shop
NAME     CPU(cores)   MEMORY(bytes)
hungry   900m         2Mi
+ helm list
NAME    NAMESPACE   REVISION   STATUS
chart   shop        1          failed
`,
  });
  expect(names(await cluster.suspects())).toEqual([
    'Deployment/web',
    'PersistentVolumeClaim/disk',
    'Oven/cold',
  ]);
  expect(await cluster.kinds()).toEqual([
    'Deployment',
    'Oven',
    'PersistentVolumeClaim',
    'StatefulSet',
  ]);
  expect((await (await cluster.list('pvc'))[0].snapshot()).body.spec).toEqual({
    storageClassName: 'slow',
  });
  expect((await (await cluster.list('oven'))[0].snapshot()).body.status.conditions).toEqual([
    { type: 'Ready', status: 'False', reason: 'NoGas' },
  ]);
});

const DESCRIBED = `Name:         web
Namespace:    shop
Node:         w1/192.0.2.7
Status:       Running
Containers:
  app:
    State:          Waiting
      Reason:       CrashLoopBackOff
    Last State:     Terminated
      Reason:       Error
      Message:      panic: no key

goroutine 1 [running]:
      Exit Code:    2
      Finished:     Tue, 10 Mar 2026 10:09:00 +0100
    Ready:          False
    Restart Count:  4
    Limits:
      memory:  96Mi
    Environment:
      PLAIN:  hunter2
      KEY:    <set to the key 'k' in secret 'keys'>  Optional: false
Events:
  Type     Reason   Age               From     Message
  ----     ------   ----              ----     -------
  Warning  BackOff  5s (x9 over 2m)   kubelet  Back-off restarting failed container app in pod web_shop(u1)
`;

test('a described pod gives its containers, its needs and its Events with estimated times', async () => {
  const { cluster } = await openModel({ 'log.txt': stamped(DESCRIBED) });
  const web = await cluster.find(pod('web'));
  const { body: described, partial } = await web.snapshot();
  expect(partial).toBe(true);
  expect(described.spec.containers).toMatchObject([{ resources: { limits: { memory: '96Mi' } } }]);
  expect(described.status.containerStatuses).toMatchObject([
    {
      name: 'app',
      restartCount: 4,
      lastState: { terminated: { exitCode: 2, finishedAt: stamp(540) } },
    },
  ]);
  expect(JSON.stringify(described)).not.toContain('hunter2');
  expect(names((await web.needs()).map(({ target }) => target))).toEqual([
    'Secret/keys',
    'Node/w1',
  ]);
  expect(await web.events()).toMatchObject([
    { container: 'app', count: 9, first: at(480), last: at(595), estimated: true },
  ]);
});

test('an Event that is dumped, printed and logged is given once', async () => {
  const message = 'Back-off restarting failed container app in pod web_shop(u1)';
  const logged = String.raw`E0310 09:00:20.000000 9 pod_workers.go:1] "Error syncing pod, skipping" err="failed to \"StartContainer\" for \"app\" with CrashLoopBackOff: \"back-off 10s restarting failed container=app pod=web_shop(u1)\"" pod="shop/web" podUID="u1"`;
  const { cluster } = await openModel({
    'log.txt': stamped(DESCRIBED),
    'events.json': json(list(event('web', 'BackOff', message, { count: 9 }))),
    'nodes/w1/kubelet.log': logged,
  });
  expect(await cluster.events({})).toMatchObject([
    { file: 'events.json', count: 9, first: at(10), last: at(20), estimated: false },
  ]);
});

test('a described node gives its taints, what it can hold and the pods on it', async () => {
  const { cluster } = await openModel({
    'log.txt': `Name:               w1
Roles:              worker
Taints:             dedicated=gpu:NoSchedule
                    node.kubernetes.io/disk-pressure:NoSchedule
Conditions:
  Type           Status  LastHeartbeatTime                 LastTransitionTime                Reason                   Message
  ----           ------  -----------------                 ------------------                ------                   -------
  DiskPressure   True    Tue, 10 Mar 2026 09:05:00 +0000   Tue, 10 Mar 2026 09:01:00 +0000   KubeletHasDiskPressure   disk is full
Allocatable:
  cpu:     2
Non-terminated Pods:          (1 in total)
  Namespace   Name   CPU Requests  CPU Limits  Memory Requests  Memory Limits  Age
  ---------   ----   ------------  ----------  ---------------  -------------  ---
  shop        hog    1700m (85%)   0 (0%)      70Mi (1%)        0 (0%)         5m
Events:              <none>
`,
  });
  const [node] = await cluster.suspects();
  expect((await node.snapshot()).body).toMatchObject({
    spec: {
      taints: [
        { key: 'dedicated', value: 'gpu', effect: 'NoSchedule' },
        { key: 'node.kubernetes.io/disk-pressure' },
      ],
    },
    status: {
      allocatable: { cpu: '2' },
      conditions: [{ type: 'DiskPressure', status: 'True', lastTransitionTime: stamp(60) }],
    },
  });
  const [hog] = await cluster.podsOn(node);
  expect((await hog.snapshot()).body.spec.containers[0].resources.requests.cpu).toBe('1700m');
});

test('a described custom resource gives its conditions', async () => {
  const { cluster } = await openModel({
    'log.txt': `Name:         cold
Namespace:    shop
API Version:  bakery.test/v1
Kind:         Oven
Status:
  Conditions:
    Message:  it is installed
    Status:   True
    Type:     Installed
    Reason:   NoGas
    Status:   False
    Type:     Ready
Events:       <none>
`,
  });
  expect((await (await cluster.suspects('ovens'))[0].snapshot()).body.status.conditions).toEqual([
    { message: 'it is installed', status: 'True', type: 'Installed' },
    { reason: 'NoGas', status: 'False', type: 'Ready' },
  ]);
});

test.each([json, yaml])('an object printed in a log is read, but not a manifest', async (print) => {
  const manifest = { apiVersion: 'v1', kind: 'Pod', metadata: { name: 'wanted' } };
  const text = `+ cat pod\n${print(manifest)}+ kubectl get all\n${print(list(body('Pod', 'web'), event('web', 'Failed', 'no image')))}+ exit 1`;
  const { cluster } = await openModel({ 'log.txt': stamped(text) });
  const pods = await cluster.list('Pod');
  expect(names(pods)).toEqual(['Pod/web']);
  expect(await pods[0].snapshot()).toMatchObject({ time: at(600), partial: false });
  expect(await pods[0].events()).toMatchObject([{ reason: 'Failed' }]);
});

test('the e2e framework’s dump gives Events, pods and nodes', async () => {
  const [zero, time] = ['0001-01-01 00:00:00 +0000 UTC', '2026-03-10 09:00:10 +0000 UTC'];
  const lines = [
    'Collecting events from namespace "shop".',
    `At ${time} - event for web: {deployment-controller } ScalingReplicaSet: Scaled up`,
    `At ${zero} - event for big: {default-scheduler } FailedScheduling: 0/1 nodes are available`,
    'POD  NODE  PHASE    GRACE  CONDITIONS',
    `big        Pending         [{PodScheduled False ${zero} ${time} Unschedulable had taint {a: b}.}]`,
    `Node Info: &Node{ObjectMeta:{w1    u 1},Spec:NodeSpec{Unschedulable:true,},Conditions:[]NodeCondition{NodeCondition{Type:Ready,Status:False,LastHeartbeatTime:${time},LastTransitionTime:${time},Reason:KubeletNotReady,Message:no CNI,},}}`,
  ];
  const { cluster } = await openModel({
    'log.txt': lines.map((line) => `Mar 10 09:05:00.000: INFO: ${line}\n`).join(''),
  });
  expect(await cluster.events({})).toMatchObject([
    { object: { kind: 'Deployment', namespace: 'shop' }, first: at(10), warning: false },
    { object: { kind: 'Pod', name: 'big' }, first: null, warning: true },
  ]);
  const conditions = async (object) => (await object.snapshot()).body.status.conditions;
  expect(await Promise.all((await cluster.suspects()).map(conditions))).toMatchObject([
    [{ type: 'PodScheduled', reason: 'Unschedulable', message: 'had taint {a: b}.' }],
    [{ type: 'Ready', status: 'False', message: 'no CNI' }],
  ]);
});

test('kuttl’s Events are read, and a bare time of day is dated by them', async () => {
  const lines = [
    'up events from ns shop:',
    '2026-03-10 09:00:10 +0000 UTC\tWarning\tPod web.spec.containers{app}\t\tUnhealthy\tprobe failed\tkubelet\t',
    'LAST SEEN   TYPE      REASON   OBJECT    MESSAGE',
    '60s         Warning   Failed   pod/web   no image',
  ];
  const { cluster } = await openModel({
    'log.txt': lines.map((line) => `    logger.go:42: 09:05:00 | up | ${line}\n`).join(''),
  });
  expect(await (await cluster.find(pod('web'))).events()).toMatchObject([
    { reason: 'Unhealthy', container: 'app', first: at(10), estimated: false },
    { reason: 'Failed', first: at(240), estimated: true },
  ]);
});

test.each([
  [
    'FailedScheduling',
    '0/2 nodes are available',
    '"Unable to schedule pod; no fit; waiting" pod="shop/web" err="0/2 nodes are available"',
  ],
  [
    'Unhealthy',
    'Liveness probe failed: no reply',
    '"Probe failed" probeType="Liveness" pod="shop/web" containerName="app" output="no reply"',
  ],
  [
    'Preempted',
    'by big',
    '"Event occurred" object="shop/web" kind="Pod" apiVersion="v1" type="Normal" reason="Preempted" message="by big"',
  ],
  [
    'Gone',
    'by big',
    `Event(v1.ObjectReference{Kind:"Pod", Namespace:"shop", Name:"web", UID:"u1"}): type: 'Normal' reason: 'Gone' by big`,
  ],
  [
    'Evicted',
    'The kubelet evicted the pod.',
    '"Eviction manager: pod is evicted successfully" pod="shop/web"',
  ],
  [
    'Failed',
    'Error: secret "a" not found',
    String.raw`Error syncing pod u1 ("web_shop(u1)"), skipping: failed to "StartContainer" for "app" with CreateContainerConfigError: "secret \"a\" not found"`,
  ],
  [
    'FailedMount',
    'MountVolume.SetUp failed for volume "tls" : secret "a" not found',
    'Operation for "{x}" failed. No retries permitted until 2026. Error: MountVolume.SetUp failed for volume "tls" (UniqueName: "y") pod "web" (UID: "u1") : secret "a" not found',
  ],
])('a component’s line stands for a %s Event', async (reason, message, text) => {
  const lines = ['"SyncLoop ADD" source="api" pods=["shop/web"]', text, text];
  const { cluster } = await openModel({
    'nodes/w1/kubelet.log': lines
      .map((line, n) => `I0310 09:00:0${n}.000000 9 a.go:1] ${line}\n`)
      .join(''),
  });
  expect(await cluster.events({})).toMatchObject([
    { object: { ...pod('web'), node: 'w1' }, reason, message, count: 2 },
  ]);
});

test('a pod as Go prints it is read, but not a list whose states could be anyone’s', async () => {
  const dump = (name) =>
    `&Pod{ObjectMeta:{${name}  shop  1 2},Status:PodStatus{Phase:Pending,ContainerStatuses:[]ContainerStatus{ContainerStatus{Name:app,State:ContainerState{Waiting:&ContainerStateWaiting{Reason:ErrImagePull,Message:not found,},Running:nil,},},},},}`;
  const { cluster } = await openModel({
    'log.txt': `saw ${dump('web-0')}\nsaw [${dump('db-0')} ${dump('db-1')}]\n`,
  });
  const pods = await cluster.list('Pod', 'shop');
  expect(names(pods)).toEqual([expect.stringContaining('web-0')]);
  expect((await pods[0].snapshot()).body.status.containerStatuses).toEqual([
    { name: 'app', state: { waiting: { reason: 'ErrImagePull', message: 'not found' } } },
  ]);
});
