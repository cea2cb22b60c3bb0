import { expect, test } from 'vitest';
import { crashes, journal, report, started, tick } from '../../support/journal';
import { openFiles } from '../../support/run';

const UP = started(0, 'kubelet.service - Kubelet');
const FAILS = [
  [100, 'kubelet[9]: F0310 10:01:40.000000 9 server.go:1] the cgroup driver is not systemd'],
  [100, 'kubelet.service: Main process exited, code=exited, status=1/FAILURE'],
  [100, "kubelet.service: Failed with result 'exit-code'."],
];
const STOPPED = [
  [100, 'Stopping kubelet.service - Kubelet...'],
  [101, 'kubelet.service: Deactivated successfully.'],
  [101, 'Stopped kubelet.service - Kubelet.'],
];

async function found(entries, more = {}) {
  const { triage } = await openFiles({ 'TestJoin/journalctl': journal(entries), ...more });
  return triage.findings.filter(({ rule }) => rule === 'unit-down');
}

test('a kubelet that failed and was not restarted, with its fatal line', async () => {
  expect(await found([UP, ...FAILS, tick(400)])).toMatchObject([
    {
      severity: 'error',
      title: 'kubelet.service on node-a failed and stayed down',
      summary: expect.stringContaining('the cgroup driver is not systemd'),
      subjects: [{ kind: 'Unit', name: 'kubelet.service', node: 'node-a' }],
    },
  ]);
});

test('one that was stopped matters only if something missed it', async () => {
  const entries = [UP, ...STOPPED, tick(400)];
  expect(await found(entries)).toEqual([]);
  const failure = {
    'report.xml': report({ TestJoin: 'timed out waiting for the node to be Ready' }),
  };
  expect(await found(entries, failure)).toMatchObject([
    { severity: 'error', title: 'kubelet.service on node-a was stopped and stayed down' },
  ]);
});

test('a quick start, a restart loop and a unit that no node needs are not it', async () => {
  const kubelet = { unit: 'kubelet.service', cycle: 60 };
  const other = FAILS.map(([sec, text]) => [sec, text.replaceAll('kubelet', 'backup')]);
  expect(await found([UP, ...FAILS, started(110, 'kubelet.service - Kubelet'), tick(400)])).toEqual(
    [],
  );
  expect(await found([...crashes(4, kubelet).slice(0, -1), tick(200)])).toEqual([]);
  expect(await found([...other, tick(400)])).toEqual([]);
});
