import { expect, test } from 'vitest';
import {
  EARLIER,
  explain,
  inState,
  normal,
  object,
  pod,
  running,
} from '../../support/made-up-cluster';

const coredns = object('Deployment', 'kube-system/coredns');
const scaled = (way, set, to, sec) =>
  normal(
    coredns,
    'ScalingReplicaSet',
    `Scaled ${way} replica set coredns-${set} from ${2 - to} to ${to}`,
    sec,
  );
const LOOKUP = 'dial tcp: lookup db.shop.svc.cluster.local on 10.96.0.10:53: i/o timeout';

test('scaled to zero by an earlier test', async () => {
  const { rules, cause } = await explain(
    [scaled('down', 'a', 0, -10)],
    [EARLIER, { failure: LOOKUP }],
  );
  expect([rules, cause.culpritTest]).toEqual([['dns-down'], 'TestEarlier']);
});

const broken = pod('kube-system/coredns', {
  created: -100,
  status: inState({ waiting: { reason: 'ErrImagePull' } }),
});

test('with no ready pod, it leads on to their fault', async () => {
  expect((await explain([coredns, broken], LOOKUP)).rules).toEqual(['dns-down', 'image-pull']);
});

test.each([
  ['a rollout', [scaled('up', 'b', 2, -20), scaled('down', 'a', 0, -10)], LOOKUP],
  ['an outage that had ended', [scaled('down', 'a', 0, -20), scaled('up', 'a', 2, -10)], LOOKUP],
  [
    'one server down of two',
    [coredns, broken, pod('kube-system/coredns', { suffix: 'k8zzd', status: running(-90) })],
    LOOKUP,
  ],
  [
    "the runner's own look-up",
    [scaled('down', 'a', 0, -10)],
    'dial tcp: lookup charts.example.test: no such host',
  ],
])('%s is no cause', async (_, items, failure) => {
  expect((await explain(items, failure)).cause).toBeUndefined();
});
