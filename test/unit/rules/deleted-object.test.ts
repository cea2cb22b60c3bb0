import { expect, test } from 'vitest';
import { EARLIER, explain, object, request } from '../../support/made-up-cluster';

const settings = object('ConfigMap', 'default/shared-settings');
const deleted = (sec, user = 'admin') => request(sec, 'delete', settings, { bodies: false, user });
const GONE = 'configmaps "shared-settings" not found';

test('says who deleted it, and during which test', async () => {
  const { finding, cause } = await explain([deleted(-10)], [EARLIER, { failure: GONE }]);
  expect(finding).toMatchObject({ rule: 'deleted-object', facts: { deletedBy: 'admin' } });
  expect(cause.culpritTest).toBe('TestEarlier');
});

test.each([
  ['after the failure', [deleted(71)], GONE],
  ['and made again', [deleted(-10), request(-5, 'create', settings, { bodies: false })], GONE],
  [
    'while the failure is about something else',
    [deleted(-10)],
    'configmap shared-settings has the wrong mode',
  ],
  [
    'while another kind of that name is missing',
    [deleted(-10)],
    'secrets "shared-settings" not found',
  ],
])('one deleted %s is no cause', async (_, items, failure) => {
  expect((await explain(items, [EARLIER, { failure }])).cause).toBeUndefined();
});

test.each([
  [3, 'TestEarlier'],
  [1, undefined],
])('a wait that asks for it %i times after it went', async (times, culprit) => {
  const asks = Array.from({ length: times }, (_, index) =>
    request(20 + index, 'get', settings, { code: 404, bodies: false }),
  );
  const failure = 'timed out waiting for configmap default/shared-settings';
  const { cause } = await explain([deleted(-10), ...asks], [EARLIER, { failure }]);
  expect(cause?.culpritTest).toBe(culprit);
});
