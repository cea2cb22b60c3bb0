import { expect, test } from 'vitest';
import { at, EARLIER, explain, object, pod, request } from '../../support/made-up-cluster';

const BARE = { failure: 'context deadline exceeded' };
const waiting = pod('shop/web');
const manifest = (sec, change) =>
  `${at(sec)} cp kubelet[7]: I0504 ${at(sec).slice(11, 19)}.000000 7 kubelet.go:1] "SyncLoop ${change}" source="file" pods=["kube-system/kube-scheduler-cp"]\n`;

/** Renewals of a lease, every five seconds. */
const renewals = (path, from, to) =>
  Array.from({ length: (to - from) / 5 + 1 }, (_, index) =>
    request(from + index * 5, 'update', object('Lease', path), {
      user: 'system:kube-scheduler',
      bodies: false,
    }),
  );

test('a scheduler whose manifest was taken away explains a pod that went nowhere', async () => {
  const { cause, finding } = await explain([waiting], [EARLIER, BARE], {
    'kubelet.log': manifest(-10, 'REMOVE'),
  });
  expect(finding).toMatchObject({ rule: 'stopped-controller', title: 'kube-scheduler is down' });
  expect(cause.culpritTest).toBe('TestEarlier');
});

test('a manifest that was only changed stops nothing', async () => {
  const files = { 'kubelet.log': manifest(-10, 'REMOVE') + manifest(-10, 'ADD') };
  expect((await explain([waiting], [EARLIER, BARE], files)).cause).toBeUndefined();
});

test('a lease that alone goes unrenewed shows it too', async () => {
  const audit = [
    ...renewals('kube-system/kube-scheduler', -30, -10),
    ...renewals('kube-node-lease/cp', -30, 70),
  ];
  const { cause, finding } = await explain([waiting, ...audit], [EARLIER, BARE]);
  expect(finding.facts).toMatchObject({ component: 'kube-scheduler', upAt: null });
  expect(cause.culpritTest).toBe('TestEarlier');
});

test('a hole in the audit log is no outage', async () => {
  const audit = ['kube-system/kube-scheduler', 'kube-node-lease/cp'].flatMap((path) => [
    ...renewals(path, -30, -10),
    ...renewals(path, 75, 90),
  ]);
  expect((await explain([waiting, ...audit], [EARLIER, BARE])).cause).toBeUndefined();
});
