import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { openFiles } from '../../support/run';

const prow = Object.fromEntries(
  ['started.json', 'finished.json', 'prowjob.json'].map((name) => [
    name,
    readFileSync(new URL(`../../../media/sample/run/${name}`, import.meta.url)),
  ]),
);
const stepPassed = '{"timestamp":1773134000,"passed":true,"result":"SUCCESS"}';

test("describes a job from Prow's files, and not from a step's", async () => {
  const { triage } = await openFiles({
    ...prow,
    'artifacts/e2e/install/finished.json': stepPassed,
  });
  expect(triage.job).toMatchObject({
    name: 'pull-example-platform-e2e-aws',
    build: '2031294618837454848',
    commit: 'b71f0d4e96a25c38e0f7a41d6c2b9e85f3a07d14',
    result: 'FAILURE',
    platform: 'AWS',
    started: Date.parse('2026-03-10T09:00:00Z'),
    finished: Date.parse('2026-03-10T11:00:00Z'),
  });
});

test('a job that is still running has no result, though a step has', async () => {
  const files = { 'started.json': prow['started.json'], 'artifacts/a/finished.json': stepPassed };
  expect((await openFiles(files)).triage.job).toMatchObject({ result: null, finished: null });
});

test("the cluster's own platform beats the job's name", async () => {
  const cluster =
    'kind: Infrastructure\nmetadata:\n  name: cluster\nstatus:\n  platform: VSphere\n';
  const { triage } = await openFiles({ ...prow, 'cluster.yaml': cluster });
  expect(triage.job.platform).toBe('VSphere');
});

test('any JSON with a timestamp is not job metadata', async () => {
  const { triage } = await openFiles({
    'state.json': '{\n  "timestamp": 1773134000\n}\n',
    log: 'ready',
  });
  expect(triage.job.started).toBeNull();
});

test('a time in milliseconds and a misspelt result are still understood', async () => {
  const finished = '{"timestamp":1773140400000,"passed":false,"result":"FAILURE."}';
  const { triage } = await openFiles({ 'finished.json': finished });
  expect(triage.job).toMatchObject({ result: 'FAILURE', finished: 1773140400000 });
});
