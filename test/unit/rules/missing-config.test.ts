import { expect, test } from 'vitest';
import {
  EARLIER,
  event,
  explain,
  inState,
  normal,
  object,
  pod,
  request,
  running,
  TIMEOUT,
} from '../../support/made-up-cluster';

const web = pod('shop/web', { status: inState({ waiting: { reason: 'ContainerCreating' } }) });
const noSecret = event(
  web,
  'FailedMount',
  'MountVolume.SetUp failed for volume "tls" : secret "web-tls" not found',
);

test('names the Secret, and one with a like name', async () => {
  const { finding, findings } = await explain(
    [web, noSecret, object('Secret', 'shop/web-cert')],
    TIMEOUT,
  );
  expect(finding.facts).toMatchObject({ kind: 'Secret', name: 'web-tls', key: null });
  expect(finding.summary).toContain('does have web-cert');
  expect(findings).toHaveLength(1);
});

test('names a missing key', async () => {
  const waiting = {
    reason: 'CreateContainerConfigError',
    message: "couldn't find key mode in ConfigMap shop/settings",
  };
  const { finding, findings } = await explain(
    [pod('shop/web', { status: inState({ waiting }) })],
    TIMEOUT,
  );
  expect(finding.facts).toMatchObject({ kind: 'ConfigMap', name: 'settings', key: 'mode' });
  expect(findings).toHaveLength(1);
});

test('the test that deleted it is the culprit', async () => {
  const deletion = request(-10, 'delete', object('Secret', 'shop/web-tls'), { bodies: false });
  const { cause } = await explain([web, noSecret, deletion], [EARLIER, { failure: TIMEOUT }]);
  expect(cause.culpritTest).toBe('TestEarlier');
});

test('a Secret that came a moment late is no fault', async () => {
  const started = pod('shop/web', { status: running(16) });
  expect(
    (
      await explain(
        [started, noSecret, normal(web, 'Started', 'Started container main', 16)],
        TIMEOUT,
      )
    ).cause,
  ).toBeUndefined();
});
