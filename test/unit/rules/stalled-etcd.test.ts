import { expect, test } from 'vitest';
import { at, explain } from '../../support/made-up-cluster';

const slowSync = (sec, took) => ({
  'etcd.log': `${JSON.stringify({ level: 'warn', ts: at(sec), caller: 'wal/wal.go:802', msg: 'slow fdatasync', took })}\n`,
});
const TIMED_OUT = 'updating secret shop/leaf: etcdserver: request timed out';

test('a stall explains a request that etcd gave up on', async () => {
  const { finding } = await explain([], TIMED_OUT, slowSync(71, '9.8s'));
  expect(finding).toMatchObject({
    title: 'etcd stalled for 9.8 s on its disk',
    facts: { longestSec: 9.8, slowDisk: true },
  });
});

test.each([
  ['a short delay', TIMED_OUT, slowSync(70, '1.1s')],
  ['a stall long before', TIMED_OUT, slowSync(20, '9.8s')],
  ['a failure that does not show it', 'timed out waiting for the condition', slowSync(71, '9.8s')],
])('%s is no finding', async (_, failure, files) => {
  const { findings } = await explain([], failure, files);
  expect(findings.map(({ rule }) => rule)).toEqual(['unexplained-failure']);
});
