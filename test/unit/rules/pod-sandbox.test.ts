import { expect, test } from 'vitest';
import {
  event,
  explain,
  inState,
  normal,
  pod,
  running,
  TIMEOUT,
} from '../../support/made-up-cluster';

const web = pod('shop/web', {
  spec: { nodeName: 'worker' },
  status: inState({ waiting: { reason: 'ContainerCreating' } }),
});
const failed = (why) =>
  event(
    web,
    'FailedCreatePodSandBox',
    `Failed to create pod sandbox: rpc error: code = Unknown desc = ${why}`,
  );
const CNI =
  'failed to setup network for sandbox "ab": plugin type="calico" failed (add): stat /var/lib/calico/nodename: no such file';

test.each([
  [
    'addresses',
    'failed to setup network for sandbox "ab": failed to allocate for range 0: no IP addresses available in range set',
  ],
  ['network', CNI],
  ['runtime-class', 'failed to get sandbox runtime: no runtime for "kata" is configured'],
  ['runtime-hung', 'context deadline exceeded'],
])('%s', async (cause, why) => {
  expect((await explain([web, failed(why)], TIMEOUT)).finding.facts).toMatchObject({
    cause,
    node: 'worker',
  });
});

test("leads on to the network plugin's pod on that node, and no other", async () => {
  const plugin = (nodeName) =>
    pod('kube-system/calico-node', {
      created: -100,
      spec: { nodeName },
      status: inState({ waiting: { reason: 'ErrImagePull' } }),
    });
  expect((await explain([web, failed(CNI), plugin('worker')], TIMEOUT)).rules).toEqual([
    'pod-sandbox',
    'image-pull',
  ]);
  expect((await explain([web, failed(CNI), plugin('other')], TIMEOUT)).rules).toEqual([
    'pod-sandbox',
  ]);
});

test('a sandbox made on the second try is no fault', async () => {
  const items = [
    pod('shop/web', { status: running(25) }),
    failed(CNI),
    normal(web, 'Pulled', 'present', 24),
  ];
  expect((await explain(items, TIMEOUT)).cause).toBeUndefined();
});
