import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { clearCache } from '../../../src/core/indexing/cache/run-folder';
import { Pool } from '../../../src/core/indexing/pool';
import { gzip, tar } from '../../support/archives';
import { auditLog } from '../../support/audit-lines';
import { openPath, tempFolder } from '../../support/run';

const ROOT = path.join(import.meta.dirname, '../../..');
const onPosix = test.skipIf(process.platform === 'win32');

const filesUnder = (folder: string) =>
  fs
    .readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => path.join(entry.parentPath, entry.name));

/** The sample run in an archive, beside a log large enough to need workers. */
function makeRun() {
  const sample = path.join(ROOT, 'media/sample/run');
  const members = filesUnder(sample).map((f) => [
    path.relative(sample, f).slice(-99),
    fs.readFileSync(f),
  ]);
  return tempFolder({ 'job.tar.gz': gzip(tar(members)), 'extra-audit.log': auditLog(5000) });
}

function start(args: string[], launcher = [process.execPath]) {
  const child = spawn(launcher[0], [...launcher.slice(1), path.join(ROOT, 'dist/cli.js'), ...args]);
  const result = Promise.all([once(child, 'close'), text(child.stdout), text(child.stderr)]);
  return { child, done: result.then(([[status], stdout, stderr]) => ({ status, stdout, stderr })) };
}

const triageArgs = (run, cacheDir) => ['triage', run, '--format', 'json', '--cache-dir', cacheDir];
const triage = (run, cacheDir = tempFolder()) => start(triageArgs(run, cacheDir)).done;

/** The findings, and the text and columns of every record of the archive. */
async function contents(run: string, options) {
  const opened = await openPath(run, options);
  const query = '-file:extra-audit.log';
  const { records } = await opened.run.records({ query, offset: 0, limit: Infinity });
  await opened.run.close();
  return JSON.stringify([opened.triage, records]);
}

test('indexing killed at any point leaves nothing that misleads the next opening', async () => {
  const run = makeRun();
  const clean = await triage(run);
  expect(JSON.parse(clean.stdout).findings.length).toBeGreaterThan(4);
  let killed = 0;
  // The points are counts of files in the cache, so they do not depend on the machine's speed.
  for (const count of [1, 2, 4, 6]) {
    const cacheDir = tempFolder();
    const { child, done } = start(triageArgs(run, cacheDir));
    const watch = setInterval(
      () => filesUnder(cacheDir).length >= count && child.kill('SIGKILL'),
      1,
    );
    killed += Number((await done).status === null);
    clearInterval(watch);
    expect(await triage(run, cacheDir)).toEqual(clean);
  }
  expect(killed).toBeGreaterThan(1);
});

test.each([
  [
    'flipped',
    (file) =>
      fs.writeFileSync(
        file,
        fs.readFileSync(file).map((b, i) => (i % 97 === 5 ? b ^ 1 : b)),
      ),
  ],
  ['cut', (file) => fs.truncateSync(file, fs.statSync(file).size >> 1)],
  ['deleted', (file) => fs.rmSync(file)],
])('any one cache file %s gives the clean result', async (_, damage) => {
  const [run, cacheDir] = [makeRun(), tempFolder()];
  const options = { cacheDir, threads: 1 };
  const clean = await contents(run, options);
  const kinds = [
    /manifest$/,
    /analysis-/,
    /pack-/,
    /spool-[^.]*[\\/].*(?<!\.seal)$/,
    /spool-[^\\/]*\.\w{40}$/,
    /\.seal$/,
  ];
  for (const kind of kinds) {
    const files = filesUnder(cacheDir).filter((file) => kind.test(file));
    expect(files, String(kind)).not.toEqual([]);
    files.forEach(damage);
    expect(await contents(run, options), String(kind)).toBe(clean);
  }
});

test('a cache removed while the run is open is built again', async () => {
  const [folder, cacheDir] = [makeRun(), tempFolder()];
  const { run } = await openPath(folder, { cacheDir });
  const request = { query: 'source:journal', offset: 0, limit: 50 };
  const before = await run.records(request);
  expect(before.records).toHaveLength(50);
  fs.rmSync(cacheDir, { recursive: true });
  expect(await run.records(request)).toEqual(before);
});

onPosix(
  'a cache that cannot grow gives one clear line, and the next opening is clean',
  async () => {
    const [run, cacheDir] = [makeRun(), tempFolder()];
    const clean = await triage(run);
    for (const blocks of [1, 300]) {
      const limited = ['sh', '-c', `ulimit -f ${blocks}; exec "$@"`, 'sh', process.execPath];
      expect(await start(triageArgs(run, cacheDir), limited).done).toEqual({
        status: 2,
        stdout: '',
        stderr: expect.stringMatching(/^inquest: Cannot write to the cache at .*\n$/),
      });
    }
    expect(await triage(run, cacheDir)).toEqual(clean);
  },
);

test('several processes can index one run into one cache at once', async () => {
  const [run, cacheDir] = [makeRun(), tempFolder()];
  const clean = await triage(run);
  const together = await Promise.all([1, 2, 3].map(() => triage(run, cacheDir)));
  expect([...together, await triage(run, cacheDir)]).toEqual([clean, clean, clean, clean]);
});

test('re-indexing or clearing elsewhere takes nothing from an open run', async () => {
  const [folder, cacheDir] = [makeRun(), tempFolder()];
  await openPath(folder, { cacheDir });
  const held = filesUnder(cacheDir);
  await contents(folder, { cacheDir, reindex: true });
  expect(await clearCache(cacheDir)).toEqual({ runs: 0, bytes: 0 });
  expect(held.filter((file) => !fs.existsSync(file))).toEqual([]);
});

test.runIf(process.platform === 'linux')(
  'closing leaves no thread, descriptor or lease',
  async () => {
    const [run, cacheDir] = [makeRun(), tempFolder()];
    const held = () => ['fd', 'task'].map((kind) => fs.readdirSync(`/proc/self/${kind}`).length);
    // The first opening starts what Node itself keeps.
    await contents(run, { threads: 2 });
    const before = held();
    await contents(run, { cacheDir, threads: 2 });
    expect(held()).toEqual(before);
    expect(filesUnder(cacheDir).filter((file) => file.includes('lease'))).toEqual([]);
  },
);

test('a file that ends its worker costs only itself', async () => {
  const lane = {
    async run(tasks) {
      if (tasks.some(({ artifact }) => artifact.path === 'fatal')) throw new Error('out of memory');
      return tasks.map(() => ({ formatId: 'log' }));
    },
  };
  const pool = new Pool([lane]);
  const index = (name) =>
    pool.run({ artifact: { path: name, start: 0, end: 1, codecs: [] } }, true);
  const results = await Promise.all(['a', 'b', 'fatal', 'c'].map(index));
  expect(results.map((result) => result.formatId)).toEqual(['log', 'log', 'unreadable', 'log']);
  expect(results[2].part.problems[0].message).toBe('Could not be read: out of memory');
});
