import path from 'node:path';
import { expect, test } from 'vitest';
import { audit, body } from '../cluster/made-up';
import { commandLine, root } from '../sharing/support';

const recordedRun = path.join(root, 'media/sample/lab-run.tar.xz');

test('leads from a failed test to its pod, to the pod that held the CPU, to the spec that made it', () => {
  const inquest = commandLine({});
  const text = (...args) => inquest(...args).stdout.replace(/\s+/g, ' ');
  const [, pending] = /runs the search indexer .*? Pod (\S+\/indexer-[\w-]+)/.exec(
    text('triage', recordedRun),
  );
  const history = text('object', recordedRun, `pod/${pending}`);
  expect(history).toMatch(/Deleted 20.*PodScheduled=False/);
  const [, holder] = /(pod\/\S+ -n \S+) \(requests cpu 1700m\)/.exec(history);
  expect(text('object', recordedRun, ...holder.split(' '))).toContain(
    'Made by “Platform reserves capacity for batch work”',
  );
});

const web = (phase) => ({ response: body('Pod', 'web-0', { status: { phase } }) });
const FILES = {
  'run/audit.log':
    audit(0, 'create', 'pods/web-0', web('Pending')) +
    audit(20, 'patch', 'pods/web-0/status', web('Running')) +
    audit(40, 'delete', 'pods/web-0'),
};

test('--at takes a time as the history prints it', () => {
  const inquest = commandLine(FILES);
  const state = (time) => inquest('object', 'run', 'po', 'web-0', '--at', time, '--format', 'yaml');
  expect(state('09:00:10').stdout).toContain('phase: Pending');
  expect(state('11:00:30+02:00').stdout).toContain('phase: Running');
  expect(state('09:01')).toMatchObject({ stdout: '', stderr: expect.stringMatching(/no longer/) });
});

test.each([
  [['po/web'], 0, /no po named web\. It has Pod shop\/web-0\./],
  [['po/web-0', 'more'], 2, /Name one object/],
  [['po/'], 2, /Name one object/],
  [['po', '--at', '25:00'], 2, /Write it as 09:30:00/],
])('%j says what is amiss', (args, code, message) => {
  const { status, stdout, stderr } = commandLine(FILES)('object', 'run', ...args);
  expect([status, stdout]).toEqual([code, '']);
  expect(stderr).toMatch(message);
});
