import { expect, test } from 'vitest';
import { logPageText, revisionText } from '../../../src/extension/cluster/document-text';
import { openFiles } from '../../support/run';
import { at, audit, body, list, pod, stamp, yaml } from './made-up';

const running = { phase: 'Running', containerStatuses: [{ ready: true }] };
const podIn = (namespace, name, status = running) =>
  body('Pod', name, { metadata: { namespace, uid: `${namespace}-${name}` }, status });
const DUMP = {
  'all.yaml': yaml(
    list(
      ...['web-10', 'web-2', 'web-1'].map((name) => podIn('shop', name)),
      podIn('shop', 'web-9', { phase: 'Pending' }),
      podIn('bank', 'web-1'),
      podIn('bank', 'ledger'),
      body('Service', 'web'),
      body('Secret', 'db', { metadata: { namespace: 'bank' } }),
      body('Node', 'worker', { status: { conditions: [{ type: 'Ready', status: 'True' }] } }),
    ),
  ),
};
const spell = ({ kind, namespace, name }) => `${kind} ${namespace}/${name}`;

test('objects are counted by namespace and kind, and listed with the unwell first', async () => {
  const { run } = await openFiles(DUMP);
  expect(await run.objectGroups({ by: 'namespace', limit: 2 })).toMatchObject({
    total: 3,
    items: [
      { name: 'shop', count: 5, troubled: 1 },
      { name: null, count: 1, troubled: 0 },
    ],
  });
  const { total, items } = await run.objectRows({ namespace: 'shop', kind: 'Pod', limit: 3 });
  expect(total).toBe(4);
  expect(items.map(({ address, status }) => `${address.name} ${status}`)).toEqual([
    'web-9 Pending',
    'web-1 Running',
    'web-2 Running',
  ]);
});

test.each([
  ['svc web', ['Service shop/web']],
  ['bank/web', ['Pod bank/web-1']],
  ['po/web-1 -n shop', ['Pod shop/web-1', 'Pod shop/web-10']],
  ['LEDG', ['Pod bank/ledger']],
  ['nothing', []],
])('"%s" finds %j', async (text, expected) => {
  const { run } = await openFiles(DUMP);
  const { items } = await run.findObjects({ text, limit: 9 });
  expect(items.map(({ address }) => spell(address))).toEqual(expected);
});

test('a text links the objects that it names, and no namesake or plain word', async () => {
  const { run } = await openFiles(DUMP);
  const cases = {
    'Pod bank/web-1 left worker.': ['bank/web-1=Pod bank/web-1', 'worker=Node null/worker'],
    'pods "web-1" is forbidden': ['web-1=Pod shop/web-1'],
    'waiting for service/web': ['service/web=Service shop/web'],
    'in pod web-1_bank(1234)': ['web-1_bank=Pod bank/web-1'],
    'GET /api/v1/namespaces/bank/secrets/db': ['api/v1/namespaces/bank/secrets/db=Secret bank/db'],
    'secret "db" not found': [],
    'the web ledger, web-100 and other/web-1': [],
  };
  const texts = Object.keys(cases);
  const { objects, links } = await run.objectLinks({ texts, about: [pod('web-2')] });
  const told = links.map((own, index) =>
    own.map(({ from, to, object }) => `${texts[index].slice(from, to)}=${spell(objects[object])}`),
  );
  expect(told).toEqual(Object.values(cases));
});

test('a name that two clusters hold is linked only where the text says which', async () => {
  const dump = (cluster) =>
    yaml(
      list(body('Node', `${cluster}-node`), body('Service', 'web', { metadata: { uid: cluster } })),
    );
  const { run } = await openFiles({
    'clusters/aspen/resources/all.yaml': dump('aspen'),
    'clusters/willow/resources/all.yaml': dump('willow'),
  });
  const texts = ['service shop/web', 'cluster "willow": service shop/web'];
  const { objects, links } = await run.objectLinks({ texts, about: [] });
  expect(links.map((own) => own.map(({ object }) => objects[object].uid))).toEqual([
    [],
    ['willow'],
  ]);
});

const web = (uid, status, more = {}) =>
  body('Pod', 'web', { metadata: { uid, resourceVersion: '7', ...more }, status });
const notReady = [{ type: 'Ready', status: 'False', lastProbeTime: stamp(20) }];
const TWICE = {
  'audit.log': [
    audit(0, 'create', 'pods/web', { response: web('first', { phase: 'Pending' }) }),
    audit(10, 'patch', 'pods/web/status', { response: web('first', running) }),
    audit(20, 'patch', 'pods/web/status', {
      response: web('first', { phase: 'Failed', conditions: notReady }),
    }),
    audit(30, 'delete', 'pods/web'),
    audit(40, 'create', 'pods/web', { response: web('second', running) }),
  ].join(''),
};

test('a page is of one bearer of a name, leads to the others, and draws its life', async () => {
  const { run } = await openFiles(TWICE);
  expect((await run.objectPage(pod('web'))).object.uid).toBe('second');
  const { object, namesakes, lanes } = await run.objectPage({ ...pod('web'), time: at(5) });
  expect(object).toMatchObject({ uid: 'first', deleted: at(30) });
  expect(namesakes).toMatchObject([
    { address: { uid: 'first' }, isShown: true },
    { address: { uid: 'second' }, isShown: false },
  ]);
  expect(lanes.phases).toMatchObject([
    { label: 'Pending', from: at(0), to: at(10), tone: 'warning' },
    { label: 'Running', from: at(10), to: at(20), tone: 'good' },
    { label: 'Failed', from: at(20), to: at(30), tone: 'warning' },
  ]);
  expect(lanes.conditions).toMatchObject([{ label: 'Ready=False', from: at(20), to: at(30) }]);
  expect(await run.objectPage(pod('other'))).toBeNull();
});

test('a revision is written for comparing: sorted, and without heartbeats', async () => {
  const { run } = await openFiles(TWICE);
  const address = { ...pod('web'), uid: 'first' };
  const revision = await run.objectBody({ address, at: { file: 'audit.log', line: 3 } });
  expect(await revisionText(revision)).toBe(
    yaml({
      ...body('Pod', 'web', { metadata: { uid: 'first' } }),
      status: { conditions: [{ type: 'Ready', status: 'False' }], phase: 'Failed' },
    }).replaceAll("'", '"'),
  );
  expect(await run.objectBody({ address, at: { file: 'audit.log', line: 4 } })).toBeNull();
});

test('a page of a long log counts the lines before and after it, and leads to them', () => {
  const lines = [{ container: 'app', time: null, text: 'a\nb', file: '0.log', line: 1 }];
  const { text, turns } = logPageText({ total: 50_000, lines }, 30_000);
  expect(turns).toEqual([
    { line: 0, offset: 10_000 },
    { line: 4, offset: 30_001 },
  ]);
  expect(turns.map(({ line }) => text.split('\n')[line])).toEqual([
    expect.stringContaining('30,000 earlier lines'),
    expect.stringContaining('19,999 later lines'),
  ]);
});
