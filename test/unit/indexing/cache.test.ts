import fs from 'node:fs';
import path from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { clearCache } from '../../../src/core/indexing/cache/run-folder';
import { auditLine, auditLog } from '../../support/audit-lines';
import { openPath, tempFolder } from '../../support/run';

const FILES = { 'a.log': auditLog(3), 'b.log.gz': gzipSync(auditLine({ atSec: 9 })) };
const ALL = { query: '', offset: 0, limit: 99 };

/** Opens and closes a run, and tells which files had to be read. */
async function visit(folder: string, cacheDir: string, options = {}) {
  const read = new Set();
  const onProgress = ({ file }) => file && read.add(file);
  const { run, triage } = await openPath(folder, { cacheDir, onProgress, ...options });
  const { records } = await run.records(ALL);
  await run.close();
  return { read: [...read].sort(), triage, records };
}

const filesUnder = (folder: string) =>
  fs.readdirSync(folder, { recursive: true }).map((name) => path.join(folder, name));

test('reopening reads nothing, and a changed file only itself', async () => {
  const [folder, cacheDir] = [tempFolder(FILES), tempFolder()];
  const first = await visit(folder, cacheDir);
  expect(first.read).toEqual(['a.log', 'b.log.gz']);
  expect(await visit(folder, cacheDir)).toEqual({ ...first, read: [] });

  fs.writeFileSync(path.join(folder, 'a.log'), auditLog(5));
  expect(await visit(folder, cacheDir)).toMatchObject({ read: ['a.log'], records: { length: 6 } });
  fs.rmSync(path.join(folder, 'a.log'));
  expect(await visit(folder, cacheDir)).toMatchObject({ read: [], records: { length: 1 } });
  expect((await visit(folder, cacheDir, { reindex: true })).read).toEqual(['b.log.gz']);
});

test('a file replaced by one of the same size and date is read again', async () => {
  const [folder, cacheDir] = [tempFolder(), tempFolder()];
  for (const name of ['one', 'two']) {
    fs.writeFileSync(path.join(folder, 'new'), auditLine({ name }));
    fs.utimesSync(path.join(folder, 'new'), 1000, 1000);
    fs.renameSync(path.join(folder, 'new'), path.join(folder, 'audit.log'));
    expect((await visit(folder, cacheDir)).records).toMatchObject([{ name }]);
  }
});

test('a run that changes while open says so, unless a log only grew', async () => {
  const folder = tempFolder({ 'a.log': auditLog(3) });
  const { run } = await openPath(folder);
  const file = path.join(folder, 'a.log');
  fs.appendFileSync(file, auditLine());
  expect((await run.records(ALL)).records).toHaveLength(3);
  fs.writeFileSync(
    file,
    auditLog(9, (i) => ({ atSec: 100 + i })),
  );
  await expect(run.records(ALL)).rejects.toThrow(/a\.log was changed or removed.*Re-index/);
  fs.rmSync(folder, { recursive: true });
  await expect(run.records(ALL)).rejects.toThrow(/a\.log was changed or removed/);
});

test('the cap evicts the run opened longest ago, never an open one', async () => {
  const cacheDir = tempFolder();
  const [a, b, c] = [1, 2, 3].map(() => tempFolder({ 'audit.log': auditLog(500) }));
  await visit(a, cacheDir);
  const size = filesUnder(cacheDir)
    .map((f) => fs.statSync(f))
    .filter((s) => s.isFile());
  const cacheLimitBytes = 2.5 * size.reduce((total, stats) => total + stats.size, 0);
  await visit(b, cacheDir);
  await visit(a, cacheDir);
  await visit(c, cacheDir, { cacheLimitBytes });
  expect((await visit(a, cacheDir)).read).toEqual([]);
  expect((await visit(b, cacheDir)).read).toEqual(['audit.log']);

  const open = await openPath(a, { cacheDir });
  await visit(c, cacheDir, { cacheLimitBytes: 0 });
  expect(fs.readdirSync(cacheDir)).toHaveLength(2);
  expect((await open.run.records(ALL)).total).toBe(500);
});

test('clearing says what it freed and leaves open runs and strangers alone', async () => {
  const cacheDir = tempFolder({ 'notes/keep.txt': 'mine' });
  await visit(tempFolder(FILES), cacheDir);
  await openPath(tempFolder(FILES), { cacheDir });
  const freed = await clearCache(cacheDir);
  expect(freed.runs).toBe(1);
  expect(freed.bytes).toBeGreaterThan(1000);
  expect(fs.readdirSync(cacheDir)).toEqual([expect.stringMatching(/^inquest-run/), 'notes']);
});

test('a cache inside the run is not part of it', async () => {
  const folder = tempFolder(FILES);
  await visit(folder, path.join(folder, 'cache'));
  expect((await visit(folder, path.join(folder, 'cache'))).read).toEqual([]);
});

test.skipIf(process.platform === 'win32')('cache files are private to the user', async () => {
  const cacheDir = tempFolder();
  await visit(tempFolder(FILES), cacheDir);
  const modes = filesUnder(cacheDir).map((file) => fs.statSync(file).mode & 0o777);
  expect(new Set(modes)).toEqual(new Set([0o700, 0o600]));
});
