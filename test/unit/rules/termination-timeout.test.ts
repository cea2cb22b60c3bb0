import { expect, it } from 'vitest';
import { event, openJob, shutdown } from '../../support/prow-run';

it('says how far the shutdown had got', async () => {
  const timeout = event(133, 'GracefulTerminationTimeout', {
    message: 'kube-apiserver did not terminate within 2m15s',
  });
  const job = await openJob({
    events: [...shutdown().slice(0, 3), timeout],
    tests: { 'kube-apiserver terminates within graceful termination period': 'flaky' },
  });
  const [found] = job.of('termination-timeout');
  expect(found).toMatchObject({
    severity: 'warning',
    facts: { deadlineSec: 135, lastPhase: 'rejecting' },
  });
  expect(found.hints[0].message).toBe(
    'kube-apiserver on master-0 did not terminate within 135 s: it was last seen waiting for requests in flight',
  );
});

it('is silent on a shutdown that finished', async () => {
  expect((await openJob({ events: shutdown() })).of('termination-timeout')).toEqual([]);
});
