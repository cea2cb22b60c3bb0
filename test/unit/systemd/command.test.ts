import { spawnSync } from 'node:child_process';
import path from 'node:path';
import { expect, it } from 'vitest';
import { tempFolder } from '../../support/run';
import { service } from './support';

const cli = path.join(import.meta.dirname, '../../../dist/cli.js');
const PINNED = service(
  'Restart=on-failure\nRestartSec=2\nTimeoutStopSec=30\nTimeoutStartSec=90',
  'StartLimitIntervalSec=720',
);

function unit(commandLine) {
  const cwd = tempFolder({
    'my units/app.service': PINNED,
    'app.service': PINNED,
    'tune.conf': '[Service]\nTimeoutStartSec=infinity\n',
    'root/etc/systemd/system/app.service': PINNED,
    'notes.txt': 'PATH=/bin\n',
  });
  const args = Array.isArray(commandLine) ? commandLine : commandLine.split(' ');
  return spawnSync(process.execPath, [cli, 'unit', ...args], { cwd, encoding: 'utf8' });
}

it('prints the sums, and exits with 1 only when --fail-on is met', () => {
  const ubuntu = unit('app.service --profile ubuntu-24.04 --fail-on warning');
  expect(ubuntu.stdout).toMatch(/hung start +fails after 610 s +90 s start timeout .* = 122 s/);
  expect(ubuntu.status).toBe(0);
  const azure = unit('app.service --profile azurelinux-3 --fail-on warning');
  expect(azure.stdout).toContain('app.service:3: warning: A hung start loops for ever');
  expect(azure.status).toBe(1);
});

it('gives installed paths for a root, and source paths for a file', () => {
  expect(JSON.parse(unit('app --root root --profile fedora --format json').stdout)).toMatchObject({
    unit: 'app.service',
    fragmentPath: '/etc/systemd/system/app.service',
    dropInPaths: ['/usr/lib/systemd/system/service.d/10-timeout-abort.conf'],
    thresholdSec: 144,
    diagnostics: [{ code: 'budget-never-trips', file: '/etc/systemd/system/app.service', line: 3 }],
  });
  expect(
    JSON.parse(
      unit('app.service --install-path tune.conf=app.service.d/a.conf --format json').stdout,
    ),
  ).toMatchObject({
    fragmentPath: 'app.service',
    dropInPaths: ['tune.conf'],
    effective: { TimeoutStartSec: 'infinity' },
  });
});

it('writes SARIF with the fix', () => {
  const log = JSON.parse(
    unit(['my units/app.service', '--profile=fedora', '--format=sarif']).stdout,
  );
  expect(log.version).toBe('2.1.0');
  expect(log.runs[0].results).toMatchObject([
    {
      ruleId: 'budget-never-trips',
      level: 'warning',
      locations: [
        {
          physicalLocation: {
            artifactLocation: { uri: 'my%20units/app.service' },
            region: { startLine: 3 },
          },
        },
      ],
      fixes: [{ artifactChanges: [{ replacements: [{ insertedContent: { text: '780' } }] }] }],
    },
  ]);
});

it.each([
  ['gone.service', 'gone.service: no such file'],
  ['root', 'root: is a folder'],
  ['notes.txt', 'notes.txt: not a unit file'],
  ['gone --root root', 'gone.service: no such unit'],
  ['app --root gone', 'gone: no such folder'],
  ['app.service --systemd new', 'Expected a version'],
])('refuses "%s" in one line', (commandLine, cause) => {
  const { status, stdout, stderr } = unit(commandLine);
  expect([status, stdout, stderr.trim().split('\n')]).toEqual([
    2,
    '',
    [expect.stringContaining(cause)],
  ]);
});
