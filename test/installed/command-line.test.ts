import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, readFileSync, readdirSync } from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { it } from 'mocha';
import { connectMcp } from '../support/mcp';
import { smallRun, smallWorkspace } from './small-run';
import { root, tempFolder } from './support';

// As in a user's shell: nothing is left of the npm that started these tests but its registry settings.
const env = Object.fromEntries(
  Object.entries(process.env).filter(
    ([name]) => !/^npm_(config_(\w+_)?prefix|package|lifecycle)/.test(name),
  ),
);

function run(cwd: string, program: string, ...args: string[]): string {
  return execFileSync(program, args, {
    cwd,
    env,
    encoding: 'utf8',
    stdio: 'pipe',
    maxBuffer: 1 << 28,
  });
}

/** Installs the package on its own, and checks that it explains a run as the checkout does. */
function installAndTriage(source: string): string {
  const prefix = tempFolder();
  run(prefix, 'npm', 'install', '--global', `--prefix=${prefix}`, source);
  const inputs = [tempFolder(smallRun), '--source', tempFolder(smallWorkspace)];
  const triage = (program: string) =>
    JSON.parse(
      run(prefix, program, 'triage', ...inputs, '--format=json', '--cache-dir', tempFolder()),
    );
  const { files, tests, findings } = triage(path.join(prefix, 'bin', 'inquest'));
  assert.deepEqual(
    files.map(({ format, records, problems }) => [format, records, problems]).sort(),
    [
      ['audit', 3, []],
      ['junit', 1, []],
    ],
  );
  assert.deepEqual(
    tests.map(({ name, status }) => [name, status]),
    [['TestCheckout', 'failed']],
  );
  assert.deepEqual(findings, triage(path.join(root, 'dist', 'cli.js')).findings);
  return path.join(prefix, 'lib', 'node_modules', 'inquest');
}

it('works when installed from npm pack, with its notices and no path of the builder', async () => {
  const folder = tempFolder();
  run(root, 'npm', 'pack', `--pack-destination=${folder}`);
  const installed = installAndTriage(path.join(folder, readdirSync(folder)[0]));

  const read = (name: string) => readFileSync(path.join(installed, name), 'utf8');
  assert.match(read('LICENSE'), /The Inquest authors/);
  assert.match(read('dist/THIRD-PARTY-NOTICES.txt'), /^commander \d.*\(MIT\)\n\n.*MIT License/m);
  for (const name of readdirSync(path.join(installed, 'dist'))) {
    assert.ok(!read(`dist/${name}`).includes(root), `${name} names the checkout`);
  }

  const program = path.join(installed, '..', '..', '..', 'bin', 'inquest');
  const options = ['--cache-dir', tempFolder(), '--source', tempFolder(smallWorkspace)];
  const { client, ask } = await connectMcp(program, ['mcp', ...options], folder);
  const { failures } = await ask('triage', { run: tempFolder(smallRun) }).finally(() =>
    client.close(),
  );
  assert.equal(failures[0].name, 'TestCheckout');
  assert.match(failures[0].source, /_test\.go:\d+$/);
});

it('works when installed from a git URL', () => {
  // A repository of the files as they are now, committed or not.
  const repository = tempFolder();
  const names = run(root, 'git', 'ls-files', '-z', '--cached', '--others', '--exclude-standard');
  for (const name of names
    .split('\0')
    .filter((name) => name && existsSync(path.join(root, name)))) {
    cpSync(path.join(root, name), path.join(repository, name));
  }
  const identity = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com'];
  run(repository, 'git', 'init');
  run(repository, 'git', 'add', '--all');
  run(repository, 'git', ...identity, 'commit', '--no-gpg-sign', '--message=Test');
  installAndTriage(`git+${pathToFileURL(repository)}`);
}).timeout(280_000);

it('locks versions without naming a registry', () => {
  assert.doesNotMatch(readFileSync(path.join(root, 'package-lock.json'), 'utf8'), /"resolved"/);
});
