import { expect, test } from 'vitest';
import { event, explain, inState, pod, TIMEOUT } from '../../support/made-up-cluster';

const web = pod('shop/web', { status: inState({ waiting: { reason: 'ContainerCreating' } }) });
const gaveUp = event(
  web,
  'FailedMount',
  'Unable to attach or mount volumes: unmounted volumes=[data]: timed out waiting for the condition',
  { first: 60 },
);

test("quotes the driver, not the kubelet's summary", async () => {
  const attach = event(
    web,
    'FailedAttachVolume',
    'Multi-Attach error for volume "pvc-1" Volume is already used by pod(s) old',
  );
  const { finding } = await explain([web, attach, gaveUp], TIMEOUT);
  expect(finding).toMatchObject({
    rule: 'volume-mount',
    facts: { volume: 'pvc-1', step: 'attach' },
  });
});

test('a missing ConfigMap is not told a second time', async () => {
  const missing = event(
    web,
    'FailedMount',
    'MountVolume.SetUp failed for volume "data" : configmap "settings" not found',
  );
  expect((await explain([web, missing, gaveUp], TIMEOUT)).findings.map(({ rule }) => rule)).toEqual(
    ['missing-config'],
  );
});

test('a cache that is still filling is no fault', async () => {
  const blip = event(
    web,
    'FailedMount',
    'MountVolume.SetUp failed for volume "kube-api-access" : failed to sync configmap cache: timed out waiting for the condition',
  );
  expect((await explain([web, blip], TIMEOUT)).cause).toBeUndefined();
});
