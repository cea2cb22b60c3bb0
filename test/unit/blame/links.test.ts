import { expect, test } from 'vitest';
import {
  at,
  condition,
  EARLIER,
  event,
  explain,
  inState,
  node,
  object,
  pod,
  running,
  TIMEOUT,
} from '../../support/made-up-cluster';
import { openFiles } from '../../support/run';

const stuck = (path, fields = {}) =>
  pod(path, { status: inState({ waiting: { reason: 'ErrImagePull' } }), ...fields });
const old = { created: -600 };
const BARE = 'timed out waiting for the condition';

test('a failure that names the workload is sure, and says why', async () => {
  const { cause } = await explain([stuck('shop/web')], TIMEOUT);
  expect(cause).toMatchObject({ confidence: 'high', culpritTest: null });
  expect(cause.grounds).toContain(
    'names Deployment shop/web, which owns Pod shop/web-7c9d5f6b84-w4m2q',
  );
});

test('a wait that does not say "timeout" is marked like one that does', async () => {
  const { findings } = await explain(
    [stuck('shop/web')],
    'deployment shop/web is not up after 30 retries',
  );
  expect(findings[0].hints.map(({ kind }) => kind)).toContain('wait');
});

test.each([
  ['a namesake in another namespace', stuck('demo/web', old), TIMEOUT],
  ['a longer name', stuck('shop/web-admin', old), TIMEOUT],
  ['a part of a word', stuck('shop/cart-api', old), 'timed out waiting for cart-api-v2'],
  ['a plain word', stuck('demo/server', old), 'timed out waiting for the server to answer'],
  ['a source path', stuck('shop/cart-api', old), 'timed out in /src/cart-api/wait.go:12'],
  [
    'another kind of that name',
    stuck('shop/cart-api', old),
    'timed out waiting for configmap shop/cart-api',
  ],
  ['a wrong value', stuck('shop/web'), 'deployment shop/web has the label "a", want "b"'],
  [
    'a request that was wrong in itself',
    stuck('shop/web'),
    'deployments.apps "web" already exists',
  ],
  ['a panic', stuck('shop/web'), 'panic: deployment shop/web is not ready'],
  ['a fault that began afterwards', stuck('shop/web', { created: 90 }), TIMEOUT],
])('%s is no cause', async (_, broken, failure) => {
  expect((await explain([broken], failure)).cause).toBeUndefined();
});

test('what a test made while it ran alone is its footprint', async () => {
  expect((await explain([stuck('shop/web')], BARE)).cause.confidence).toBe('medium');
});

test('among parallel tests, time alone owns nothing', async () => {
  const { cause, triage } = await explain(
    [stuck('shop/web')],
    [{ failure: BARE }, { name: 'TestOther', from: 5, to: 80 }],
  );
  expect(cause).toBeUndefined();
  expect(triage.tests[0].causes).toMatchObject([{ confidence: 'low' }]);
  expect(
    triage.findings.filter(({ severity }) => severity === 'error').map(({ rule }) => rule),
  ).toEqual(['unexplained-failure']);
});

test('parallel tests are told apart by their namespaces', async () => {
  const { causeFor, findings } = await explain(
    [stuck('e2e-11/web'), stuck('e2e-33/web', { container: { image: 'none' } })],
    [
      { name: 'TestA', says: 'using namespace e2e-11', failure: BARE },
      {
        name: 'TestB',
        says: 'using namespace e2e-22',
        failure: 'timed out waiting for deployment web',
      },
      { name: 'TestOnPurpose', says: 'using namespace e2e-33' },
    ],
  );
  expect([causeFor('TestA')?.confidence, causeFor('TestB')]).toEqual(['medium', undefined]);
  const pulls = findings.filter(({ rule }) => rule === 'image-pull');
  expect(pulls.map(({ subjects, severity }) => [subjects[0].namespace, severity])).toEqual([
    ['e2e-11', 'error'],
    ['e2e-33', 'info'],
  ]);
});

test('a table of the whole cluster in its output puts nothing in a footprint', async () => {
  const says = 'e2e-33   web-7c9d5f6b84-w4m2q   0/1   ErrImagePull';
  const { cause } = await explain(
    [stuck('e2e-33/web')],
    [
      { says, failure: BARE },
      { name: 'TestOther', from: 5, to: 80 },
    ],
  );
  expect(cause).toBeUndefined();
});

test('a pod that was replaced by a sound one is no cause', async () => {
  const first = stuck('shop/web');
  const items = [
    event(first, 'Failed', 'Failed to pull image "a:1": not found'),
    pod('shop/web', { hash: '5b8f7d96c4', created: 20, status: running(22) }),
  ];
  expect((await explain(items, TIMEOUT)).cause).toBeUndefined();
});

test('what an operator names after a resource belongs to the test that waits on it', async () => {
  const tests = [
    { failure: 'timed out waiting for Backup shop/atlas-feed' },
    { name: 'TestOther', from: 5, to: 80 },
  ];
  const backup = object('Backup', 'shop/atlas-feed');
  expect((await explain([backup, stuck('jobs/copy-atlas-feed')], tests)).cause.confidence).toBe(
    'medium',
  );
  expect(
    (await explain([backup, stuck('jobs/copy-atlas-feed', old)], tests)).cause,
  ).toBeUndefined();
});

test('a test that failed of its own making has no culprit', async () => {
  const quota = (created) => object('ResourceQuota', 'shop/tenant', { created });
  const refused = event(
    object('ReplicaSet', 'shop/web-7c9d5f6b84'),
    'FailedCreate',
    'exceeded quota: tenant, requested: pods=1',
    { last: 60 },
  );
  const tests = [EARLIER, { failure: TIMEOUT }];
  expect((await explain([quota(11), refused], tests)).cause.culpritTest).toBeNull();
  const { cause, finding } = await explain([quota(-10), refused], tests);
  expect(cause.culpritTest).toBe('TestEarlier');
  expect(finding.hints.filter(({ kind }) => kind === 'test').map(({ role }) => role)).toEqual([
    'failing',
    'culprit',
  ]);
});

test('a run that passed has no error, whatever is still broken', async () => {
  const degraded = object('ClusterOperator', 'dns', {
    status: { conditions: [condition('Degraded', 'True', -900, 'Broken', `since ${at(-900)}`)] },
  });
  const { findings } = await explain([degraded], [{ name: 'TestFine' }]);
  expect(findings.map(({ severity }) => severity)).toEqual(['warning']);
});

test.each([
  ['demo', 'evicted-pod'],
  ['shop', undefined],
])('an evicted demo/web-0 and a failure of %s/web-0', async (namespace, rule) => {
  const evicted = object('Pod', 'demo/web-0', { status: { phase: 'Failed', reason: 'Evicted' } });
  const { finding } = await explain([evicted], `pod ${namespace}/web-0 failed`);
  expect(finding?.rule).toBe(rule);
});

test.each([
  ['worker-1', 'unwell-node'],
  ['worker-2', undefined],
])('a lost worker-1 and a kubelet that does not answer on %s', async (name, rule) => {
  const nodes = [
    node('worker-1', { conditions: [condition('Ready', 'Unknown', 5)] }),
    node('worker-2'),
  ];
  const { finding } = await explain(nodes, `Get "https://${name}:10250/logs": connection refused`);
  expect(finding?.rule).toBe(rule);
});

test('the words "error running" do not make a wrong value the cluster’s fault', async () => {
  const { cause } = await explain(
    [stuck('shop/web')],
    'error running kubectl get deployment shop/web: unknown flag --wide',
  );
  expect(cause).toBeUndefined();
});

test('a wait with no Helm release is no wait for a pod named undefined', async () => {
  expect((await explain([stuck('demo/undefined-web', old)], BARE)).cause).toBeUndefined();
});

test('what else is broken is no error once the job’s failure has its cause', async () => {
  const log = (last) => `+ kubectl get pods -A
NAMESPACE   NAME                   READY   STATUS             RESTARTS      AGE
shop        web-7c9d5f6b84-w4m2q   0/1     ImagePullBackOff   0             9m
tools       relay-x7k2p            0/1     ImagePullBackOff   0             9m
tools       install-b4n8z          0/1     Completed          1 (8m ago)    9m
${last}
make: *** [Makefile:9: e2e] Error 1
`;
  const severities = async (last) => {
    const { triage } = await openFiles({ 'build-log.txt': log(last) });
    expect(triage.overviews[0].unwell.map(({ name }) => name)).not.toContain('install-b4n8z');
    return triage.findings.filter(({ rule }) => rule === 'image-pull').map((f) => f.severity);
  };
  const waited = 'error: timed out waiting for the condition on pods/web-7c9d5f6b84-w4m2q';
  expect(await severities(waited)).toEqual(['error', 'warning']);
  expect(await severities('error: the smoke check failed')).toEqual(['error', 'error']);
});

test.each([
  ['no report was produced', 60, ['image-pull']],
  ['no report was produced', 2, []],
  ['report does not contain the total', 60, []],
  ['the import never finished', 2, ['image-pull']],
])('"%s" after %d s is put down to %j', async (failure, seconds, expected) => {
  const own = stuck('reports-7c2/web', { created: 0 });
  const { rules } = await explain(
    [own],
    [{ failure, from: 0, to: seconds, says: 'created namespace reports-7c2' }],
  );
  expect(rules).toEqual(expected);
});

test.each([
  ['shop', ['image-pull']],
  ['monitoring', []],
])('a bare timeout after a wait for web in shop, and a web in %s', async (namespace, rules) => {
  const says = 'waiting for deployment web in namespace shop';
  const found = await explain([stuck(`${namespace}/web`, old)], [{ failure: BARE, says }]);
  expect(found.rules).toEqual(rules);
});
