import { dump } from 'js-yaml';
import { expect, test } from 'vitest';
import {
  controlPlaneDocuments,
  nodeDocuments,
  parseObjects,
  podDocuments,
} from '../../../src/core/formats/documents';
import { openFiles } from '../../support/run';

const pod = {
  apiVersion: 'v1',
  kind: 'Pod',
  metadata: {
    name: 'cart-0',
    annotations: { 'kubectl.kubernetes.io/last-applied-configuration': '{"value":"hunter2"}' },
  },
  spec: {
    nodeName: 'worker-1',
    containers: [
      {
        name: 'app',
        args: ['--leader-elect'],
        env: [{ name: 'PASSWORD', value: 'hunter2' }],
        resources: { limits: { memory: '96Mi' } },
        livenessProbe: { httpGet: { port: 8081, httpHeaders: [{ value: 'hunter2' }] } },
      },
    ],
  },
  status: {
    containerStatuses: [
      { name: 'proxy', restartCount: 0 },
      { name: 'app', restartCount: 4, lastState: { terminated: { exitCode: 137 } } },
    ],
  },
};
const secret = {
  apiVersion: 'v1',
  kind: 'Secret',
  metadata: { name: 's' },
  data: { a: 'hunter2' },
};
const event = {
  kind: 'Event',
  metadata: { name: 'e' },
  involvedObject: { kind: 'Pod' },
  reason: 'Pulled',
};
const json = (data) => `${JSON.stringify(data, null, 4)}\n`;
const yaml = (data) => dump(data, { noArrayIndent: true });

test.each([json, yaml])(
  'a mixed list keeps its Pods and its Events, and no secret',
  async (print) => {
    const text = print({ apiVersion: 'v1', items: [secret, pod, event], kind: 'List' });
    const { store } = await openFiles({ all: text });
    const [{ data }] = store.documents(podDocuments);
    expect(data.spec.containers).toMatchObject([
      { args: ['--leader-elect'], resources: { limits: { memory: '96Mi' } } },
    ]);
    const { line, lastState } = data.status.containerStatuses[1];
    expect(lastState).toEqual({ terminated: { exitCode: 137 } });
    expect(
      text
        .split('\n')
        .slice(line - 1, line + 1)
        .join(),
    ).toMatch(/app.*restartCount"?: 4/);
    expect(JSON.stringify(data)).not.toContain('hunter2');
    expect(await store.find({ source: 'event' })).toMatchObject([{ reason: 'Pulled' }]);
  },
);

test.each([json, yaml])('a Pod is found after more than a head of other kinds', async (print) => {
  const filler = { ...secret, data: { a: 'x'.repeat(70_000) } };
  const { store } = await openFiles({ all: print({ apiVersion: 'v1', items: [filler, pod] }) });
  expect(store.documents(podDocuments)).toHaveLength(1);
});

test("a control plane's bootstrap files are not kept", async () => {
  const spec = { replicas: 3, kubeadmConfigSpec: { files: [{ content: 'hunter2' }] } };
  const text = yaml({ kind: 'KubeadmControlPlane', metadata: { name: 'cp' }, spec });
  const { store } = await openFiles({ 'cp.yaml': text });
  expect(store.documents(controlPlaneDocuments)[0].data.spec).toEqual({ replicas: 3 });
});

test('a cluster-info dump in one file keeps its objects and its container logs', async () => {
  const node = {
    metadata: { name: 'worker-1' },
    status: { nodeInfo: { kubeletVersion: 'v1.34.0' } },
  };
  const text = [
    json({ kind: 'NodeList', items: [node] }),
    json({ kind: 'PodList', items: [{ ...pod, kind: undefined }] }),
    '==== START logs for container app of pod shop/cart-0 ====\nout of memory\n',
    '==== END logs for container app of pod shop/cart-0 ====\n',
  ].join('');
  const { store } = await openFiles({ dump: text });
  expect(store.documents(nodeDocuments)).toHaveLength(1);
  expect(store.documents(podDocuments)).toHaveLength(1);
  expect(await store.find({ phrases: ['out of memory'] })).toMatchObject([{ pod: 'cart-0' }]);
});

test.each([json, yaml])('parseObjects finds a Pod amid console text', (print) => {
  const text = `[INFO] it's "done"\n+ kubectl get pod cart-0\n${print(pod)}+ exit 1\nerror: oh: no`;
  expect(parseObjects(text, 101)).toMatchObject([{ line: 103, object: { kind: 'Pod' } }]);
});

const logLine = (n) => `2026-03-10T09:00:0${n}Z waiting\n`;

test.each([
  ['objects', 'secret.yaml', yaml(secret)],
  ['objects', 'secret', yaml(secret)],
  ['other', 'values.yaml', 'Replicas: 3\nimage_tag: v1\n'],
  ['other', 'inspect.json', json([{ Id: 'abc' }])],
  ['other', 'minified.json', JSON.stringify({ auths: {} })],
  [
    'other',
    'deployment.json',
    json({ kind: 'Deployment', metadata: { name: 'd' }, spec: { template: pod } }),
  ],
  ['log', 'lines.json', '{"ts":1,"msg":"a"}\n{"ts":2,"msg":"b"}\n'],
  ['log', 'line.json', '{"level":"error","msg":"a"}\n'],
  ['log', 'console.txt', 'error: no route to host\nhint: try again\n'],
  ['log', 'describe', 'Name:  cart-0\nNamespace:  shop\n'],
  ['log', 'bracketed.log', '[INFO] starting\n[INFO] ready\n'],
  ['log', 'build-log.txt', yaml(pod) + Array.from({ length: 10 }, (_, n) => logLine(n)).join('')],
  ['log', 'short-log.txt', logLine(1) + json({ retries: 3 })],
  ['log', 'short-yaml-log.txt', yaml(secret) + logLine(1) + logLine(2) + logLine(3)],
])('is %s: %s', async (format, name, text) => {
  const { triage } = await openFiles({ [name]: text, 'other.log': 'ready' });
  expect(triage.files.find(({ path }) => path === name)?.format).toBe(format);
});
