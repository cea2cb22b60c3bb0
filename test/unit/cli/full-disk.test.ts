import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { twin } from '../../support/many-runs';
import { tempFolder } from '../../support/run';
import { inFolder, root } from '../sharing/support';

function inShell(script: string) {
  const cwd = tempFolder({
    ...inFolder('red', twin(2, true)),
    ...inFolder('green', twin(3, false)),
    'a.service': '[Service]\nExecStart=/bin/a\nRestart=always\n',
  });
  const inquest = `inquest() { "${process.execPath}" "${path.join(root, 'dist/cli.js')}" "$@"; }`;
  const env = { ...process.env, XDG_CACHE_HOME: tempFolder() };
  const { status, stderr } = spawnSync('bash', ['-c', `${inquest}; ${script}`], { cwd, env });
  return [status, stderr.toString()];
}

describe.runIf(existsSync('/dev/full'))('output that cannot be written', () => {
  test.each([
    '--help',
    'triage red --fail-on error',
    'triage red --format sarif',
    "query red '*' --limit 1",
    "query red '*' --format ndjson",
    'compare red green',
    'unit a.service',
  ])('%s says so in one line', (command) => {
    expect(inShell(`inquest ${command} > /dev/full`)).toEqual([
      2,
      'inquest: Cannot write the output: the disk is full.\n',
    ]);
  });

  test('is not cut short in silence when only its start fits', () => {
    const [status, stderr] = inShell('ulimit -f 1; inquest unit a.service --format json > out');
    expect([status, stderr]).toEqual([2, expect.stringMatching(/^inquest: Cannot write .*\n$/)]);
  });
});
