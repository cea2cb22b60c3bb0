import { expect, test } from 'vitest';
import { at, condition, EARLIER, explain, object, TIMEOUT } from '../../support/made-up-cluster';

const terminating = (since, type, message) =>
  object('Namespace', 'shop', {
    metadata: { deletionTimestamp: at(since) },
    status: {
      phase: 'Terminating',
      conditions: [condition(type, 'True', since + 5, 'Remains', message)],
    },
  });
const held = (since) =>
  terminating(
    since,
    'NamespaceFinalizersRemaining',
    'Some content in the namespace has finalizers remaining: shop.example.test/backup in 1 resource instances',
  );
const WAIT = 'timed out waiting for the condition on namespaces/shop';

test('a namespace and the object that holds it are one finding', async () => {
  const holder = object('ConfigMap', 'shop/archive', {
    metadata: { deletionTimestamp: at(21), finalizers: ['shop.example.test/backup'] },
  });
  const { findings } = await explain([held(20), holder], WAIT);
  expect(findings.map(({ summary }) => summary)).toEqual([
    expect.stringContaining('shop.example.test/backup is not removed from ConfigMap shop/archive'),
  ]);
});

test('leads on to a dead APIService, and the test that left it', async () => {
  const api = object('APIService', 'v1.stats.example.test', {
    created: -10,
    status: {
      conditions: [
        condition(
          'Available',
          'False',
          -10,
          'ServiceNotFound',
          'service/stats in "ops" is not present',
        ),
      ],
    },
  });
  const namespace = terminating(
    20,
    'NamespaceDeletionDiscoveryFailure',
    'Discovery failed for some groups, 1 failing: stats.example.test/v1: stale GroupVersion discovery',
  );
  const { rules, cause } = await explain([namespace, api], [EARLIER, { failure: WAIT }]);
  expect([rules, cause.culpritTest]).toEqual([['stuck-deletion', 'bad-condition'], 'TestEarlier']);
});

test("a deletion that began in the test's clean-up is not why it failed", async () => {
  const { cause } = await explain(
    [held(71)],
    [
      { failure: TIMEOUT, says: 'namespace shop' },
      { name: 'TestLater', from: 80, to: 200 },
    ],
  );
  expect(cause).toBeUndefined();
});
