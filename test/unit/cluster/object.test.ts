import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { objectHistory, objectsJson, objectsText, PLAIN, triageText } from '../../../src/core';
import { openFiles, tempFolder } from '../../support/run';
import { at, audit, body, event, json, list, stamp, yaml } from './made-up';

const ready = (status, lastHeartbeatTime = stamp(0)) => ({
  conditions: [{ type: 'Ready', status, lastHeartbeatTime }],
});
const node = (more) => body('Node', 'w1', { spec: {}, status: ready('True'), ...more });
const taints = [{ key: 'dedicated', effect: 'NoSchedule' }];
const kubelet = { user: 'system:node:w1', agent: 'kubelet/v1.34.0' };
const FILES = {
  'audit.log': [
    audit(0, 'create', 'nodes/w1', { response: node(), ...kubelet }),
    audit(11, 'patch', 'nodes/w1/status', {
      response: node({ status: ready('True', stamp(11)) }),
      ...kubelet,
    }),
    audit(12, 'patch', 'nodes/w1', { response: node({ spec: { taints } }) }),
    audit(30, 'patch', 'nodes/w1'),
    audit(40, 'delete', 'nodes/w1'),
  ].join(''),
  'go-test.json': [
    { Time: stamp(10), Action: 'run', Package: 'e2e', Test: 'TestTaints' },
    { Time: stamp(20), Action: 'pass', Package: 'e2e', Test: 'TestTaints', Elapsed: 10 },
  ]
    .map((line) => `${JSON.stringify(line)}\n`)
    .join(''),
};

test('revisions say what changed, who did it and during which test', async () => {
  const { run } = await openFiles(FILES);
  const reply = await run.object({ kind: 'no', name: 'w1' });
  const [object] = objectsJson(reply).objects;
  expect(object).toMatchObject({
    kind: 'Node',
    namespace: null,
    uid: 'uid-w1',
    foldedRevisions: 1,
  });
  expect(object.revisions).toMatchObject([
    { verb: 'create', user: 'system:node:w1', test: null },
    {
      ...{
        time: '2026-03-10T09:00:12.000Z',
        user: 'tester',
        test: 'TestTaints',
        file: 'audit.log',
        line: 3,
      },
      changes: [
        { path: 'spec.taints[0].key', from: null, to: 'dedicated' },
        { path: 'spec.taints[0].effect', from: null, to: 'NoSchedule' },
      ],
    },
    { verb: 'patch', test: null, changes: [], content: 'unknown' },
    { verb: 'delete' },
  ]);
  expect(objectsText(reply, PLAIN)).toContain('patch by tester with kubectl (content unknown)');
});

test('a state is given only for a time at which the object existed', async () => {
  const { run } = await openFiles(FILES);
  const spec = async (time) =>
    (await run.object({ kind: 'nodes', name: 'w1', at: time })).objects[0].detail.state?.spec;
  expect(await Promise.all([at(-1), at(5), at(15), at(45), undefined].map(spec))).toEqual([
    undefined,
    {},
    { taints },
    undefined,
    { taints },
  ]);
  expect((await run.object({ kind: 'Node', at: at(45) })).objects).toEqual([]);
  await expect(run.object({ kind: 'nide' })).rejects.toThrow('no kind "nide". Did you mean Node?');
});

test('a Secret’s values are in no reply and not in the cache, but its keys are kept', async () => {
  const value = 'c3dvcmRmaXNoLTQ0NzE=';
  const annotations = {
    'kubectl.kubernetes.io/last-applied-configuration': `{"data":{"a":"${value}"}}`,
  };
  const secret = (data) => body('Secret', 'keys', { metadata: { annotations }, data });
  const cacheDir = tempFolder();
  const { run } = await openFiles(
    {
      'audit.log':
        audit(0, 'patch', 'secrets/keys', {
          request: { stringData: { a: value } },
          response: secret({ a: value }),
        }) + audit(1, 'patch', 'secrets/keys', { request: { data: { b: value } } }),
      'secret.yaml': yaml(secret({ a: value, b: value })),
      'coloured.json': json(secret({ a: value, b: value })).replace(
        '"kind"',
        '\x1b[34m"kind"\x1b[0m',
      ),
    },
    { cacheDir },
  );
  const reply = await run.object({ kind: 'secret', name: 'keys' });
  expect(JSON.stringify(reply)).not.toContain(value);
  expect(reply.objects[0].detail.revisions[1].changes).toEqual([
    { path: 'data.b', from: null, to: '[redacted]' },
  ]);
  const cached = readdirSync(cacheDir, { recursive: true, withFileTypes: true }).filter((entry) =>
    entry.isFile(),
  );
  expect(
    cached.map((entry) => readFileSync(path.join(entry.parentPath, entry.name), 'latin1')).join(),
  ).not.toContain(value);
});

test('the overview heads the triage of a run with no tests', async () => {
  const status = (state) => ({ ...ready(state), nodeInfo: { kubeletVersion: 'v1.34.3' } });
  const metadata = { labels: { 'node-role.kubernetes.io/worker': '' } };
  const degraded = { conditions: [{ type: 'Degraded', status: 'True', reason: 'NoDisk' }] };
  const { triage } = await openFiles({
    all: yaml(
      list(
        body('Node', 'w1', {
          metadata,
          spec: { providerID: 'aws:///i-1' },
          status: status('True'),
        }),
        body('Node', 'w2', { metadata, status: status('Unknown') }),
        body('ClusterOperator', 'etcd', { status: degraded }),
        body('Pod', 'big', { status: { phase: 'Pending' } }),
        body('Pod', 'mended', { status: { phase: 'Running' } }),
        event('mended', 'Unhealthy', 'slow'),
      ),
    ),
  });
  expect(triage.overviews).toMatchObject([
    {
      ...{ version: 'Kubernetes v1.34.3', platform: 'aws' },
      nodes: [{ roles: ['worker'], status: 'Ready' }, { status: 'NotReady' }],
      operators: [{ problems: ['Degraded=True (NoDisk)'] }],
      unwell: [{ name: 'big', problem: 'Pending' }],
    },
  ]);
  expect(triageText(triage, PLAIN)).toContain('1 of 2 Ready (2 worker)');
});

const cri = (seconds, text) => `${stamp(seconds).replace('Z', '.123456789Z')} stdout F ${text}\n`;
const FOLDER = 'pods/shop_web_0b94e6a3/app';

test('a pod’s log is one stream, with no line twice', async () => {
  const { run } = await openFiles({
    [`${FOLDER}/10.log`]: cri(4, 'four') + cri(5, 'five'),
    [`${FOLDER}/9.log`]: cri(3, 'three'),
    [`${FOLDER}/9.log.20260310-090002`]: cri(1, 'one') + cri(2, 'two'),
    'pods/shop_web_app.log': cri(5, 'five') + cri(6, 'six'),
    'pods/other_web_app.log': cri(0, 'another pod'),
  });
  const page = { name: 'web', offset: 0, limit: 100 };
  const { lines } = await run.podLog({ ...page, namespace: 'shop' });
  expect(lines.map(({ text }) => text).join(' ')).toBe('one two three four five six');
  await expect(run.podLog(page)).rejects.toThrow('Name its namespace');
});

test('node: matches any name of a node, and the logs of its pods', async () => {
  const status = { addresses: [{ address: '192.0.2.7' }] };
  const { run } = await openFiles({
    all: yaml(
      list(
        body('Node', 'w1.east.test', { status }),
        body('Pod', 'web', { spec: { nodeName: 'w1.east.test' } }),
      ),
    ),
    'journal.log': ['w1', 'w2']
      .map((host) => `2026-03-10T09:00:00+0000 ${host} kubelet[1]: on ${host}\n`)
      .join(''),
    'pods/shop_web_app.log': cri(1, 'in web'),
    'pods/other_web_app.log': cri(2, 'in another web'),
  });
  const found = async (query) =>
    (await run.records({ query, offset: 0, limit: 9 })).records.map(({ message }) => message);
  for (const name of ['w1', 'w1.east.test', '192.0.2.7'])
    expect(await found(`node:${name}`)).toEqual(['on w1', 'in web']);
  expect(await found('-node:w1')).toEqual(['on w2', 'in another web']);
});

test('a Secret’s new value is a revision, and shows in no body, whatever wrote it', async () => {
  const values = ['q7z', 'bTRu', 'eDl3', 'k2v'];
  const { run } = await openFiles({
    'audit.log': [
      { stringData: { pin: values[0] } },
      { data: { pin: values[1] } },
      { data: { pin: values[2] } },
      [{ op: 'replace', path: '/stringData/pin', value: values[3] }],
    ]
      .map((request, seconds) => audit(seconds, 'patch', 'secrets/keys', { request }))
      .join(''),
  });
  const address = { kind: 'Secret', namespace: 'shop', name: 'keys' };
  const page = await run.objectPage(address);
  const { revisions, foldedRevisions } = page.object.detail;
  expect([revisions.length, foldedRevisions]).toEqual([4, 0]);
  const replies = [page, await run.object({ ...address, at: at(1) })];
  for (const revision of revisions) replies.push(await run.objectBody({ address, at: revision }));
  expect(JSON.stringify(replies)).not.toMatch(new RegExp(values.join('|')));
});

test('the overview tells what is stuck from what only sounds bad', async () => {
  const having = (...types) => ({
    status: { conditions: types.map((type) => ({ type, status: 'True' })) },
  });
  const history = [{ state: 'Partial' }, { state: 'Completed', version: '4.18.2' }];
  const lost = { phase: 'Running', containerStatuses: [{ ready: true }], ...ready('False') };
  const { run } = await openFiles({
    all: yaml(
      list(
        body('ClusterVersion', 'version', { status: { desired: { version: '4.19.0' }, history } }),
        body('Storage', 'well', having('DiskProblemDetectorAvailable')),
        body('Storage', 'ill', having('DiskProblemDetectorDegraded')),
        body('CertificateSigningRequest', 'signed', having('Approved')),
        body('CertificateSigningRequest', 'waiting', having()),
        body('Pod', 'stranded', { status: lost }),
        node({ spec: { taints } }),
      ),
    ),
  });
  const [{ version, unwell }] = (await run.object({})).overviews;
  expect(version).toBe('OpenShift 4.19.0 (still updating from 4.18.2)');
  expect(unwell.map(({ name, problem }) => `${name}: ${problem}`)).toEqual([
    'stranded: Running, Ready=False',
    'waiting: Pending',
    'ill: DiskProblemDetectorDegraded=True',
  ]);
  expect((await run.object({ kind: 'no' })).objects).toMatchObject([{ unwell: false }]);
});

test('a history starts with the creation, though an Event’s stamp is cut to the second', async () => {
  const { run } = await openFiles({
    'audit.log': audit(10.6, 'create', 'pods/web'),
    'events.json': json(list(event('web', 'FailedScheduling', 'no room'))),
  });
  const reply = await run.object({ kind: 'po', name: 'web' });
  const types = objectHistory(reply.objects[0], reply).map(({ type }) => type);
  expect(types.filter((type) => type !== 'finding')).toEqual(['revision', 'event']);
});
