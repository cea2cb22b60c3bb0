import { expect, test } from 'vitest';
import { at, audit, body, event, names, openModel, pod, stamp, yaml } from './made-up';

const open = (...lines) => openModel({ 'audit.log': lines.join('') });
const scheduler = { user: 'system:kube-scheduler', agent: 'kube-scheduler/v1.34.0' };

test('a pod with a generated name is followed from its creation to its eviction', async () => {
  const made = body('Pod', 'web-x2x8v', { spec: {} });
  const { cluster } = await open(
    audit(0, 'create', 'pods', { stage: 'RequestReceived' }),
    audit(0, 'create', 'pods', { response: made }),
    audit(1, 'create', 'pods/web-x2x8v/binding', {
      request: { target: { name: 'w1' } },
      ...scheduler,
    }),
    audit(2, 'update', 'pods/web-x2x8v', { code: 409 }),
    audit(3, 'create', 'pods/web-x2x8v/exec', { code: 101 }),
    audit(4, 'create', 'pods/web-x2x8v/eviction'),
    audit(5, 'delete', 'pods/web-x2x8v', { response: made }),
  );
  const [object, other] = await cluster.list('Pod');
  expect([object.uid, other]).toEqual(['uid-web-x2x8v', undefined]);
  expect((await object.writes()).map(({ time }) => time)).toEqual([0, 1, 4, 5].map(at));
  expect((await object.snapshot(at(2))).body.spec).toEqual({ nodeName: 'w1' });
  expect(await object.life()).toEqual({ created: at(0), deleted: at(5) });
  const byTests = await cluster.requests({ byController: false, to: at(2) });
  expect(byTests.map(({ target, code }) => [target.name, code])).toEqual([
    ['web-x2x8v', 201],
    ['web-x2x8v', 409],
  ]);
});

test('patches are applied where only requests were logged', async () => {
  const conditions = [
    { type: 'Ready', status: 'True', reason: 'Up' },
    { type: 'Initialized', status: 'True' },
  ];
  const status = {
    '$setElementOrder/conditions': conditions.map(({ type }) => ({ type })),
    conditions: [{ type: 'Ready', status: 'False', reason: null }],
  };
  const { cluster } = await open(
    audit(0, 'create', 'pods/web', { request: body('Pod', 'web', { status: { conditions } }) }),
    audit(1, 'patch', 'pods/web/status', { request: { status } }),
  );
  const [web] = await cluster.suspects('Pod');
  expect((await web.snapshot()).body.status).toEqual({
    conditions: [{ type: 'Ready', status: 'False' }, conditions[1]],
  });
});

test('deleting a collection or a namespace removes what it held, and nothing else', async () => {
  const { cluster } = await open(
    audit(0, 'create', 'pods/swept'),
    audit(0, 'create', 'configmaps/picked'),
    audit(0, 'create', 'pods/elsewhere', { namespace: 'other' }),
    audit(1, 'deletecollection', 'configmaps', { query: '?labelSelector=a%3Db' }),
    audit(2, 'delete', 'namespaces/shop'),
    audit(3, 'deletecollection', 'pods'),
    audit(4, 'update', 'namespaces/shop/finalize'),
  );
  const deleted = async (name) => (await (await cluster.named(name))[0].life()).deleted;
  expect(await Promise.all(['swept', 'picked', 'shop', 'elsewhere'].map(deleted))).toEqual([
    at(3),
    at(4),
    at(4),
    null,
  ]);
});

test('a deletion that hangs is none', async () => {
  const stuck = body('Pod', 'held', {
    metadata: { deletionTimestamp: stamp(1), finalizers: ['a/b'] },
  });
  const { cluster } = await openModel({
    'audit.log':
      audit(1, 'delete', 'pods/held') +
      audit(2, 'delete', 'namespaces/shop') +
      audit(3, 'update', 'namespaces/shop/status'),
    'pods.yaml': yaml(stuck),
  });
  expect((await (await cluster.find(pod('held'))).life()).deleted).toBeNull();
  expect((await (await cluster.list('ns'))[0].life()).deleted).toBeNull();
});

test('an Event that survives only in the audit log is given once, with its last count', async () => {
  const made = event('web', 'FailedMount', 'secret "tls" not found');
  const { cluster } = await open(
    audit(10, 'create', 'events/web.FailedMount', { request: made }),
    audit(40, 'patch', 'events/web.FailedMount', { request: { count: 5 } }),
  );
  const [web] = await cluster.suspects();
  expect(await web.events()).toMatchObject([{ count: 5, first: at(10), last: at(40) }]);
  expect(await cluster.events({ reasons: ['FailedMount'] })).toMatchObject([
    { object: { name: 'web' } },
  ]);
  expect(names((await web.needs()).map(({ target }) => target))).toEqual(['Secret/tls']);
});

test('a pod that started and ended well is no suspect, but one that recovered is', async () => {
  const status = (name, seconds, state, metadata = {}) =>
    audit(seconds, 'patch', `pods/${name}/status`, {
      response: body('Pod', name, {
        metadata,
        status: { containerStatuses: [{ ready: !!state.running, state }] },
      }),
    });
  const { cluster } = await open(
    status('well', 0, { waiting: { reason: 'ContainerCreating' } }),
    status('well', 1, { running: {} }),
    status('well', 2, { terminated: { reason: 'Error' } }, { deletionTimestamp: stamp(2) }),
    status('recovered', 0, { waiting: { reason: 'ErrImagePull' } }),
    status('recovered', 1, { running: {} }),
  );
  expect(names(await cluster.suspects())).toEqual(['Pod/recovered']);
});

test('with no bodies, a generated name still gets its node and the time of its creation', async () => {
  const { cluster } = await open(
    audit(0, 'create', 'namespaces', { namespace: '' }),
    audit(1, 'create', 'serviceaccounts/default'),
    audit(2, 'create', 'pods'),
    audit(3, 'create', 'pods/web-x2x8v/binding', scheduler),
    audit(4, 'patch', 'pods/web-x2x8v/status', { user: 'system:node:w1', agent: 'kubelet' }),
    audit(5, 'create', 'pods'),
    audit(6, 'delete', 'namespaces/shop'),
  );
  const [[web], [shop]] = [await cluster.list('po'), await cluster.list('ns')];
  expect([web.node, (await web.life()).created, (await shop.life()).created]).toEqual([
    'w1',
    at(2),
    at(1),
  ]);
});

test('a custom kind is spelt as its body has it, and a sweep alone shows no kind', async () => {
  const { cluster } = await open(
    audit(0, 'create', 'catalogindexes/a', { request: body('CatalogIndex', 'a') }),
    audit(1, 'deletecollection', 'resourceclaims'),
  );
  expect(await cluster.kinds()).toEqual(['CatalogIndex']);
});
