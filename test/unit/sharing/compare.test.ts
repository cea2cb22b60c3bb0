import path from 'node:path';
import { expect, test } from 'vitest';
import { findRuns } from '../../../src/core/compare/find-runs';
import { compareWithPassing } from '../../../src/core/compare/passing';
import { auditLog } from '../../support/audit-lines';
import { twelveRuns, twin } from '../../support/many-runs';
import { openFiles, tempFolder } from '../../support/run';
import { commandLine, inFolder, render } from './support';

async function difference(failing, passing) {
  const [run, other] = [await openFiles(failing), await openFiles(passing)];
  return compareWithPassing(
    { triage: run.triage, digest: await run.run.digest({}) },
    { triage: other.triage, digest: await other.run.digest({}) },
  );
}

test('twelve runs with three failures fall into three groups', () => {
  const inquest = commandLine(twelveRuns());
  const names = Array.from({ length: 12 }, (_, index) => `run-${index + 1}`);
  const { runs, groups } = inquest('compare', ...names, '--format', 'json').json();
  expect(runs[1]).toMatchObject({ path: 'run-2', job: { name: 'pull-e2e-azure', build: '702' } });
  const rows = groups.map((g) => [
    g.rule,
    g.runs,
    g.firstSeen.slice(0, 10),
    g.lastSeen.slice(0, 10),
  ]);
  expect(rows.sort()).toEqual([
    ['crash-loop', [1, 4, 7, 10], '2026-03-02', '2026-03-20'],
    ['etcd-remediation', [0, 3, 6, 9], '2026-03-03', '2026-03-25'],
    ['unexplained-failure', [2, 5, 8, 11], '2026-03-08', '2026-03-14'],
  ]);
  expect(groups[0]).toMatchObject({
    jobs: ['pull-e2e-aws', 'pull-e2e-azure'],
    platforms: ['AWS', 'Azure'],
  });

  const text = inquest('compare', '.').stdout;
  expect(text).toContain('3 distinct failures in 12 runs');
  expect(text).toMatch(
    /in 4 of 12 runs, 2026-03-02 to 2026-03-20\n +Runs +run-2, run-5, run-8, run-11/,
  );
  const markdown = inquest('compare', '.', '--format', 'markdown').stdout;
  expect(render(markdown).match(/<td>/g)).toHaveLength(3 * 6);
  expect(markdown).not.toMatch(/10[.-]0[.-]\d/);
}, 60_000);

test('a failure that no rule knows tops the comparison with its passing twin', () => {
  const inquest = commandLine({
    ...inFolder('red', twin(4, true)),
    ...inFolder('green', twin(3, false)),
  });
  const found = inquest('compare', 'red', '--passing', 'green', '--format', 'json').json().runs[0]
    .new;
  expect(found.messages[0]).toMatchObject({
    template: 'write-ahead segment <n> has a bad checksum; refusing writes',
    ...{ count: 3, file: 'artifacts/ledger.log', line: 2, firstSeen: '2026-03-04T10:02:01.000Z' },
  });
  expect(found.messages).toHaveLength(5);
  expect(found.messages[4].message).toMatch(/^make: /);
  expect(found.messages[3]).toMatchObject({
    familiar: true,
    message: expect.stringContaining('debug-shell'),
  });
  expect(found.tests).toMatchObject([
    { name: 'orders are stored', before: 'passed', status: 'failed' },
  ]);
  expect(found.events).toMatchObject([
    { message: 'VolumeReadOnly: the volume was remounted read-only' },
  ]);
  expect([found.findings, found.caveats]).toEqual([[], []]);
  expect(inquest('compare', 'red', '--passing', 'green').stdout).toMatch(
    /^What red has that green lacks\n\nNewly failed \(1\)\n {2}• timed out waiting.*\n +orders are stored.*\n\nNew error messages \(5\)\n {2}• write-ahead segment 1/,
  );
});

test('a line that says a test passed is no new error', async () => {
  const log =
    'test_timeout_is_refused PASSED\n--- PASS: TestFailover (0.10s)\ndisk: write failed\n';
  const { messages } = await difference({ 'a.log': log }, { 'a.log': 'started\n' });
  expect(messages.map(({ template }) => template)).toEqual(['disk: write failed']);
});

test('two passing runs differ in nothing', async () => {
  expect(Object.values(await difference(twin(7, false), twin(3, false))).flat()).toEqual([]);
});

test('says so when the passing run did not pass, or lacks logs', async () => {
  const { 'artifacts/junit.xml': report } = twin(3, true);
  expect((await difference(twin(4, true), { 'junit.xml': report })).caveats).toEqual([
    'The passing run has 1 failed test of its own.',
    'The passing run holds no logs, so all in them looks new.',
    'The passing run holds no events, so all in them looks new.',
  ]);
});

test('a latency row moves when it doubles, and not by jitter', async () => {
  const run = (pods: number, nodes: number) => ({
    'audit.log': auditLog(400, (n) => ({
      atSec: n,
      ...(n % 2 ? { tookSec: pods } : { resource: 'nodes', tookSec: nodes }),
    })),
  });
  const { latency } = await difference(run(0.8, 0.04), run(0.1, 0.01));
  expect(latency).toMatchObject([{ call: 'GET pods (resource)' }]);
  expect(latency[0].perc99Sec).toBeGreaterThan(4 * latency[0].beforeSec);
});

test('an unreadable run costs only itself', () => {
  const inquest = commandLine(inFolder('red', twin(4, true)));
  const result = inquest('compare', 'missing', 'red', '--format', 'json');
  expect([result.status, result.json().groups[0].runs]).toEqual([0, [1]]);
  expect(result.json().runs[0].error).toContain('missing');
  expect(result.stderr).toContain('missing');
  expect(inquest('compare', 'missing', 'gone').status).toBe(2);
  expect(inquest('compare', 'red')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('not a folder of runs'),
  });
});

test('finds runs as archives, folders and Prow jobs', async () => {
  const names = [
    'a.zip',
    'b.tar.gz',
    'b/kubelet.log',
    'c/artifacts/step/finished.json',
    'job/10/started.json',
    'job/9/started.json',
    'notes.txt',
  ];
  const folder = tempFolder(Object.fromEntries(names.map((name) => [name, ''])));
  const found = (await findRuns(folder)).map((run) =>
    path.relative(folder, run).replaceAll(path.sep, '/'),
  );
  expect(found).toEqual(['a.zip', 'b', 'c', 'job/9', 'job/10']);
});
