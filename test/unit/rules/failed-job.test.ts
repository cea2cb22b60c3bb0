import { expect, test } from 'vitest';
import { at, condition, explain, inState, object, pod } from '../../support/made-up-cluster';

const job = (...conditions) =>
  object('Job', 'shop/export', {
    created: 11,
    spec: { backoffLimit: 1 },
    status: { failed: 1, conditions },
  });
const attempt = (suffix, created, terminated, phase) =>
  pod('shop/export', {
    suffix,
    created,
    metadata: { ownerReferences: [{ apiVersion: 'batch/v1', kind: 'Job', name: 'export' }] },
    status: inState({ terminated: { ...terminated, finishedAt: at(created + 2) } }, phase),
  });
const failed = attempt('b2c4d', 11, { reason: 'Error', exitCode: 1 }, 'Failed');
const WAIT = 'timed out waiting for the condition on jobs/export';

test('leads on to what its pods died of', async () => {
  const { rules, finding } = await explain(
    [job(condition('Failed', 'True', 30, 'BackoffLimitExceeded')), failed],
    WAIT,
  );
  expect(rules).toEqual(['failed-job', 'failed-container']);
  expect(finding.facts).toMatchObject({ reason: 'BackoffLimitExceeded', limit: 1 });
});

test('a Job that succeeded on its second try is no fault', async () => {
  const second = attempt('f5g6h', 25, { reason: 'Completed', exitCode: 0 }, 'Succeeded');
  const { findings } = await explain([job(condition('Complete', 'True', 30)), failed, second]);
  expect(findings).toEqual([]);
});
