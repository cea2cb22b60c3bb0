import path from 'node:path';
import { expect, test } from 'vitest';
import { twin } from '../../support/many-runs';
import { commandLine, inFolder, root, sarifErrors } from './support';

const sample = [
  'triage',
  path.join(root, 'media/sample/run'),
  '--source',
  path.join(root, 'media/sample/workspace'),
];

test('JSON has ISO times, relative paths and nothing of the drawing', () => {
  const result = commandLine()(...sample, '--format', 'json');
  const { version, findings, tests, job } = result.json();
  const etcd = findings.find(({ rule }) => rule === 'etcd-remediation');
  expect([version, job.started]).toEqual([1, '2026-03-10T09:00:00.000Z']);
  expect(etcd.sources[0].file).toBe('test/capi/remediation.go');
  expect(etcd.evidence[0].time).toMatch(/^2026-03-10T10:4/);
  expect(tests.find(({ id }) => id === etcd.explains[0])).toMatchObject({
    status: 'failed',
    findings: [etcd.id],
  });
  expect(result.stdout).not.toContain(root);
  expect(result.stdout).not.toMatch(/"(?:chart|spans|root)":|: 17\d{11}/);
});

test('SARIF is valid, and located in the source', () => {
  const inquest = commandLine({
    'my app.service': '[Service]\nExecStart=/bin/a\nRestart=always\nStartLimitIntervalSec=5\n',
  });
  const log = inquest(...sample, '--format', 'sarif').json();
  expect(sarifErrors(log)).toEqual([]);
  const etcd = log.runs[0].results.find(({ ruleId }) => ruleId === 'etcd-remediation');
  expect(etcd.locations[0].physicalLocation.artifactLocation).toEqual({
    uri: 'test/capi/remediation.go',
  });
  etcd.level = 'grave';
  expect(sarifErrors(log)).not.toEqual([]);

  const unit = inquest('unit', 'my app.service', '--format', 'sarif').json();
  expect(unit.runs[0].results[0].fixes).not.toEqual([]);
  expect(sarifErrors(unit)).toEqual([]);
});

test('text gives the failure, the cause, the evidence and the source line', () => {
  const { stdout, stderr } = commandLine()(...sample, '--all');
  expect(stderr).toBe('');
  expect(stdout).toMatch(/✗ Machine health checks .*\n.*pine-cp-x4m7q was not replaced/);
  expect(stdout).toMatch(/\nerror: .*pine-cp-x4m7q/);
  expect(stdout).toContain('artifacts/etcd/management/control-plane-manager.log:1\n');
  expect(stdout).toMatch(/Source +test\/capi\/remediation.go:\d+\n +│ \S/);
});

test('exit codes', () => {
  const inquest = commandLine({
    ...inFolder('red', twin(4, true)),
    ...inFolder('green', twin(3, false)),
  });
  const status = (line: string) => inquest('triage', ...line.split(' ')).status;
  expect(['red', 'red --fail-on error', 'green --fail-on error'].map(status)).toEqual([0, 1, 0]);
  expect(
    ['gone', 'red --source gone', 'red --signatures gone', 'red --format xml'].map(status),
  ).toEqual([2, 2, 2, 2]);
});
