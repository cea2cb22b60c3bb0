import { expect, test } from 'vitest';
import { at, event, explain, inState, pod, TIMEOUT } from '../../support/made-up-cluster';

const ended = (reason, exitCode, message?) => ({
  terminated: { reason, exitCode, message, finishedAt: at(20) },
});

test('out of memory, against the limit', async () => {
  const web = pod('shop/web', {
    container: { resources: { limits: { memory: '32Mi' } } },
    status: inState(ended('OOMKilled', 137), 'Failed'),
  });
  expect((await explain([web], TIMEOUT)).finding.facts).toMatchObject({
    cause: 'oom',
    memoryLimit: '32Mi',
  });
});

test('an init container, with its last words', async () => {
  const status = {
    phase: 'Failed',
    initContainerStatuses: [
      { name: 'migrate', restartCount: 0, state: ended('Error', 3, 'no such table') },
    ],
  };
  const { finding } = await explain([pod('shop/web', { status })], TIMEOUT);
  expect(finding.summary).toContain(
    'the init container migrate failed with exit code 3: “no such table”',
  );
});

test('a container that cannot start', async () => {
  const web = pod('shop/web', {
    status: inState({ waiting: { reason: 'CreateContainerConfigError' } }),
  });
  const { finding } = await explain(
    [web, event(web, 'Failed', 'Error: container has runAsNonRoot and image will run as root')],
    TIMEOUT,
  );
  expect(finding).toMatchObject({
    facts: { cause: 'cannot-start' },
    summary: expect.stringContaining('runAsNonRoot'),
  });
});

test.each([
  [
    'was stopped by deletion',
    pod('shop/web', {
      metadata: { deletionTimestamp: at(19) },
      status: inState(ended('Error', 137), 'Failed'),
    }),
  ],
  ['completed', pod('shop/web', { status: inState(ended('Completed', 0), 'Succeeded') })],
])('one that %s is no fault', async (_, web) => {
  expect((await explain([web], TIMEOUT)).cause).toBeUndefined();
});
