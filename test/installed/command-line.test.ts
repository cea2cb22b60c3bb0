import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, readFileSync, readdirSync } from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { before, describe, it } from 'mocha';
import { connectMcp } from '../support/mcp';
import { download, root, sampleSources, tempFolder } from './support';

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

/** Installs the package on its own, and gives the folder that holds it. */
function install(source: string): string {
  const prefix = tempFolder();
  run(prefix, 'npm', 'install', '--global', '--no-audit', `--prefix=${prefix}`, source);
  return prefix;
}

const inputs = () => ['--source', sampleSources, '--cache-dir', tempFolder()];

function explainsRecording(prefix: string): void {
  const program = path.join(prefix, 'bin', 'inquest');
  const { tests, findings } = JSON.parse(
    run(prefix, program, 'triage', download(), '--format=json', ...inputs()),
  );
  const [cause] = tests.find(({ name }) => name.endsWith('runs the search indexer')).causes;
  const { title, sources } = findings.find(({ id }) => id === cause.finding);
  assert.match(title, /cannot be scheduled: too little CPU/);
  assert.match(cause.culpritTest, /reserves capacity for batch work/);
  assert.equal(sources[0].file, 'test/e2e/platform_test.go');
}

describe('installed from npm pack, it', () => {
  let prefix: string;

  before(() => {
    const folder = tempFolder();
    run(root, 'npm', 'pack', `--pack-destination=${folder}`);
    prefix = install(path.join(folder, readdirSync(folder)[0]));
  });

  it('explains a recording', () => explainsRecording(prefix));

  it('holds its notices, and no path of the builder', () => {
    const installed = path.join(prefix, 'lib', 'node_modules', 'inquest');
    const read = (name: string) => readFileSync(path.join(installed, name), 'utf8');
    assert.match(read('LICENSE'), /The Inquest authors/);
    assert.match(read('dist/THIRD-PARTY-NOTICES.txt'), /^commander \d.*\(MIT\)\n\n.*MIT License/m);
    for (const name of readdirSync(path.join(installed, 'dist'))) {
      assert.ok(!read(`dist/${name}`).includes(root), `${name} names the checkout`);
    }
  });

  it("leads the SDK's client from a failure to its culprit, and outlives a bad call", async () => {
    const program = path.join(prefix, 'bin', 'inquest');
    const { client, call, ask } = await connectMcp(program, ['mcp', ...inputs()], prefix);
    const job = { run: download() };
    try {
      const refused = await call('triage', { run: path.join(prefix, 'gone.tar') });
      assert.deepEqual(
        [refused.isError, /gone\.tar: it does not exist/.test(refused.text)],
        [true, true],
      );

      const { failures } = await ask('triage', job);
      const { test, reason, cause } = failures.find(({ name }) => name.endsWith('search indexer'));
      assert.equal(cause.culprit.source, 'test/e2e/platform_test.go:15');
      const { findings } = await ask('explain_test', { ...job, test });
      const { history } = await ask('object', { ...job, ...findings[0].subjects[0] });
      assert.ok(history.some(({ quoted }) => quoted.includes('Insufficient cpu')));
      const { lines } = await ask('evidence', {
        ...job,
        file: reason.file,
        line: reason.line,
        before: 0,
      });
      assert.match(lines[0].quoted, /Timed out/);

      const search = { ...job, query: '"connection refused"', limit: 300 };
      const { text, result } = await call('query', search);
      assert.ok(Buffer.byteLength(JSON.stringify(result)) < 20_000);
      assert.doesNotMatch(text, /\b10\.\d+\.\d+\.\d+/);
      const { records, more } = JSON.parse(text);
      const next = await ask('query', { ...search, offset: more.offset });
      assert.equal(more.offset, records.length);
      assert.ok(next.records[0].time >= records.at(-1).time);
    } finally {
      await client.close();
    }
  });
});

it('explains a recording when installed from a git URL', () => {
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
  explainsRecording(install(`git+${pathToFileURL(repository)}`));
}).timeout(280_000);

it('locks versions without naming a registry', () => {
  assert.doesNotMatch(readFileSync(path.join(root, 'package-lock.json'), 'utf8'), /"resolved"/);
});
