import { expect, test } from 'vitest';
import { analyse, failureText, junit, summary } from '../../support/latency';

test('slow pod start-up is shown with its longest phase', async () => {
  const failure =
    '[measurement call PodStartupLatency - Startup error: pod startup: too high latency 99th percentile: got 7.5s expected: 5s]';
  const phases = summary(
    [{ Metric: 'create_to_schedule' }, 6000],
    [{ Metric: 'schedule_to_run' }, 1200],
  );
  const files = {
    'junit.xml': junit(failure, 'Startup'),
    'PodStartupLatency_Startup_shop_2026-03-10T09:10:00Z.json': phases,
  };
  expect((await analyse(files, 'failed-measurement')).findings).toMatchObject([
    {
      title: 'Pod start-up is too slow: perc99 7.5 s, limit 5 s',
      summary: 'The slowest pods spent longest waiting for the scheduler (perc99 6 s).',
    },
  ]);
});

test('it speaks for the failure, but is not given as its cause', async () => {
  const failure =
    '[measurement call WaitForControlledPodsRunning - Wait error: 3 objects timed out]';
  const { triage, findings } = await analyse(
    { 'junit.xml': junit(failure, 'Wait') },
    'failed-measurement',
  );
  expect(findings).toMatchObject([{ severity: 'error' }]);
  expect(triage.findings).toEqual(findings);
  expect(triage.tests.flatMap(({ causes }) => causes)).toEqual([]);
});

test('slow API calls are left to their own rule', async () => {
  expect(
    (await analyse({ 'junit.xml': junit(failureText()) }, 'failed-measurement')).findings,
  ).toEqual([]);
});
