import { dump } from 'js-yaml';
import { expect, test } from 'vitest';
import { objectDocuments } from '../../../src/core/formats/documents';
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
const kinds = (store) => store.documents(objectDocuments).map(({ data }) => data.kind);
const json = (data) => `${JSON.stringify(data, null, 4)}\n`;
const yaml = (data) => dump(data, { noArrayIndent: true });

test.each([json, yaml])(
  'a mixed list keeps its Pods and its Events, and no secret',
  async (print) => {
    const text = print({ apiVersion: 'v1', items: [secret, pod, event], kind: 'List' });
    const { store } = await openFiles({ all: text });
    const digests = store.documents(objectDocuments).map(({ data }) => data);
    expect(digests).toMatchObject([
      { kind: 'Secret' },
      { kind: 'Pod', node: 'worker-1', suspect: true },
    ]);
    const [, offset, length] = digests[1].text;
    expect(text.slice(offset, offset + length)).toMatch(
      /^(?:\{|- apiVersion)[^]*cart-0[^]*137[\s}\]]*$/,
    );
    expect(JSON.stringify(digests)).not.toContain('hunter2');
    expect(await store.find({ source: 'event' })).toMatchObject([{ reason: 'Pulled' }]);
  },
);

test.each([json, yaml])('a Pod is found after more than a head of other kinds', async (print) => {
  const filler = { ...secret, data: { a: 'x'.repeat(70_000) } };
  const { store } = await openFiles({ all: print({ apiVersion: 'v1', items: [filler, pod] }) });
  expect(kinds(store)).toEqual(['Secret', 'Pod']);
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
  expect(kinds(store)).toEqual(['Node', 'Pod']);
  expect(await store.find({ phrases: ['out of memory'] })).toMatchObject([{ pod: 'cart-0' }]);
});

const logLine = (n) => `2026-03-10T09:00:0${n}Z waiting\n`;

test.each([
  ['objects', 'secret.yaml', yaml(secret)],
  ['objects', 'secret', yaml(secret)],
  ['other', 'values.yaml', 'Replicas: 3\nimage_tag: v1\n'],
  ['other', 'inspect.json', json([{ Id: 'abc' }])],
  ['other', 'minified.json', JSON.stringify({ auths: {} })],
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

test('a Deployment is an object, and the pod in its template is none', async () => {
  const deployment = { kind: 'Deployment', metadata: { name: 'd' }, spec: { template: pod } };
  const { store } = await openFiles({ 'deployment.json': json(deployment) });
  expect(kinds(store)).toEqual(['Deployment']);
});
