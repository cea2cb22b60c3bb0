import { expect, test } from 'vitest';
import { event, explain, normal, object, pod, TIMEOUT } from '../../support/made-up-cluster';

const claim = (phase) =>
  object('PersistentVolumeClaim', 'shop/data', { created: 11, status: { phase } });
const web = pod('shop/web', {
  spec: { volumes: [{ name: 'data', persistentVolumeClaim: { claimName: 'data' } }] },
});
const waits = event(
  web,
  'FailedScheduling',
  '0/1 nodes are available: pod has unbound immediate PersistentVolumeClaims.',
);
const external = normal(
  claim('Pending'),
  'ExternalProvisioning',
  "Waiting for a volume to be created either by the external provisioner 'disk.example.test' or manually",
  12,
);

test.each([
  [
    'no-class',
    event(claim('Pending'), 'ProvisioningFailed', 'storageclass.storage.k8s.io "fast" not found'),
  ],
  ['no-provisioner', external],
  [
    'no-volume',
    normal(
      claim('Pending'),
      'FailedBinding',
      'no persistent volumes available for this claim and no storage class is set',
      12,
    ),
  ],
])('%s lies behind the pod that waits', async (cause, why) => {
  const { rules, chain } = await explain([claim('Pending'), web, waits, why], TIMEOUT);
  expect(rules).toEqual(['unschedulable-pod', 'unbound-claim']);
  expect(chain[1].facts.cause).toBe(cause);
});

test.each([[[claim('Bound')]], [[]]])('one wait for a provisioner is no fault', async (dump) => {
  const { cause } = await explain(
    [...dump, external],
    'timed out waiting for persistentvolumeclaim shop/data',
  );
  expect(cause).toBeUndefined();
});
