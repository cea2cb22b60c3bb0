import { expect, test } from 'vitest';
import { condition, explain, inState, object, pod, TIMEOUT } from '../../support/made-up-cluster';

const withCondition = (kind, path, ...fields) =>
  object(kind, path, { status: { conditions: [condition(...fields)] } });

test('a failing ClusterVersion leads on to the operator that it names', async () => {
  const { findings } = await explain([
    withCondition(
      'ClusterVersion',
      'version',
      'Failing',
      'True',
      0,
      'ClusterOperatorDegraded',
      'Cluster operator ingress is degraded',
    ),
    withCondition(
      'ClusterOperator',
      'ingress',
      'Degraded',
      'True',
      0,
      'IngressDegraded',
      'no routers',
    ),
    withCondition('ClusterOperator', 'dns', 'Degraded', 'False', 0, 'AsExpected'),
  ]);
  const byName = Object.fromEntries(findings.map((finding) => [finding.facts.name, finding]));
  expect(Object.keys(byName).sort()).toEqual(['ingress', 'version']);
  expect(byName.version).toMatchObject({ severity: 'error', causedBy: [byName.ingress.id] });
});

const WAIT = 'timed out waiting for Backup shop/nightly';

test('a custom resource that says why it is not ready', async () => {
  const { finding } = await explain(
    [
      withCondition(
        'Backup',
        'shop/nightly',
        'Ready',
        'False',
        12,
        'BucketError',
        'no such bucket',
      ),
    ],
    WAIT,
  );
  expect(finding.summary).toContain('no such bucket');
});

test('one that only says that it is under way restates the failure', async () => {
  expect(
    (
      await explain(
        [withCondition('Backup', 'shop/nightly', 'Ready', 'False', 12, 'Reconciling', 'working')],
        WAIT,
      )
    ).cause,
  ).toBeUndefined();
});

test("a rollout that cannot proceed is told by its pod's fault", async () => {
  const stuck = withCondition(
    'Deployment',
    'shop/web',
    'Progressing',
    'False',
    60,
    'ProgressDeadlineExceeded',
    'timed out progressing',
  );
  const { findings } = await explain(
    [stuck, pod('shop/web', { status: inState({ waiting: { reason: 'ErrImagePull' } }) })],
    TIMEOUT,
  );
  expect(findings.map(({ rule }) => rule)).toEqual(['image-pull']);
});

test.each([
  ['Backup shop/nightly did not become ready', ['bad-condition']],
  ['timed out: no Event was recorded for Backup shop/nightly', []],
])('a paused resource, and "%s"', async (failure, rules) => {
  const paused = withCondition('Backup', 'shop/nightly', 'Ready', 'False', 12, 'Paused', 'paused');
  expect((await explain([paused], failure)).rules).toEqual(rules);
});

test('a summary condition with no message takes that of the one it sums up', async () => {
  const conditions = [
    condition('Degraded', 'True', 0, '', ''),
    condition('NodeDegraded', 'True', 0, 'Failed', 'w1 reports an invalid extension'),
  ];
  const pool = object('MachineConfigPool', 'worker', { status: { conditions } });
  const { finding } = await explain([pool], 'machineconfigpool worker: context deadline exceeded');
  expect(finding.summary).toContain('w1 reports an invalid extension');
});
