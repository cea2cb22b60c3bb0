import path from 'node:path';
import { expect, test } from 'vitest';
import { AS_IT_IS } from '../../../src/core/report/anonymize';
import { triageMarkdown } from '../../../src/core/report/markdown';
import { PLAIN } from '../../../src/core/report/page';
import { triageText } from '../../../src/core/report/text';
import { twin } from '../../support/many-runs';
import { openFiles } from '../../support/run';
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
  expect(stdout).toMatch(/✗ \[It\] Machine health checks .* → \[\d\]/);
  expect(stdout).toMatch(/\[\d\] error: .*pine-cp-x4m7q/);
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

test('only passing tests make a run healthy', async () => {
  const textOf = async (files) => triageText((await openFiles(files)).triage, PLAIN);
  expect(await textOf(twin(3, false))).toContain('This run looks healthy');
  expect(await textOf({ 'a.log': 'started\n' })).toContain('The run holds no test results');
  const failedJob = { ...twin(3, false), 'prowjob.json': twin(3, true)['prowjob.json'] };
  expect(await textOf(failedJob)).not.toContain('healthy');
});

test('tells a story from cause to effect, and folds hundreds of findings', async () => {
  const { triage } = await openFiles(twin(4, true));
  const finding = (id: string, more) => ({
    ...triage.findings[0],
    id,
    signature: id,
    title: id,
    rule: 'made-up',
    explains: [],
    ...more,
  });
  const long = 'word '.repeat(5000);
  triage.findings = [
    finding('effect', { causedBy: ['middle'], explains: triage.findings[0].explains }),
    ...Array.from({ length: 50 }, (_, n) =>
      finding(`error ${n}`, { summary: long.slice(0, 900), nextSteps: [long.slice(0, 900)] }),
    ),
    finding('middle', { severity: 'warning', causedBy: ['origin', 'effect'] }),
    finding('origin', { severity: 'info' }),
    ...Array.from({ length: 600 }, (_, n) =>
      finding(`warning ${n}`, { severity: 'warning', signature: `s${n % 100}` }),
    ),
  ];
  const text = triageText(triage, PLAIN);
  expect(text).toMatch(/Story .*origin\n.*→ middle\n.*→ effect\n/);
  expect(text).toMatch(/Also 601 warnings[^]*warning 0 \(and 5 like it\)/);
  expect(text.split('\n').length).toBeLessThan(350);
  const markdown = triageMarkdown(triage, AS_IT_IS);
  expect(markdown).toContain('**Story:** origin → middle → effect');
  expect(markdown.length).toBeLessThan(20_000);
});
