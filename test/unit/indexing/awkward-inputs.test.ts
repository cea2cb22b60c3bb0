import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { openRun } from '../../../src/core';
import { listInputs } from '../../../src/core/artifacts';
import { assetPath } from '../../../src/core/model/assets';
import { gzip, tar } from '../../support/archives';
import { auditLog } from '../../support/audit-lines';
import { openFiles, openPath, tempFolder } from '../../support/run';

const onLinux = test.runIf(process.platform === 'linux');

function triagePiped(input: Buffer | string, cacheDir = tempFolder()) {
  const args = [assetPath('cli.js'), 'triage', '-', '--format', 'json', '--cache-dir', cacheDir];
  return spawnSync(process.execPath, args, { input, encoding: 'utf8' });
}

test('an archive on standard input is read, and leaves nothing in the cache', () => {
  const cacheDir = tempFolder();
  const { stdout } = triagePiped(gzip(tar({ 'audit.log': auditLog(3) })), cacheDir);
  expect(JSON.parse(stdout).files).toMatchObject([{ path: 'stdin!audit.log', records: 3 }]);
  expect(readdirSync(cacheDir)).toEqual([]);
});

test('empty standard input is named as the cause', () => {
  expect(triagePiped('')).toMatchObject({
    status: 2,
    stderr: 'inquest: Cannot open standard input: it is empty (0 bytes).\n',
  });
});

onLinux('a file with a Latin-1 name is read, in a folder and by itself', async () => {
  const run = tempFolder();
  const folder = Buffer.from(`${run}/r\xe9seau`, 'latin1');
  mkdirSync(folder);
  writeFileSync(Buffer.concat([folder, Buffer.from('/caf\xe9.log', 'latin1')]), 'one line\n');
  const { store } = await openPath(run);
  expect(await store.find({})).toMatchObject([{ file: 'réseau/café.log', text: 'one line' }]);
  // As Node hands over such an argument.
  const alone = await openPath(`${run}/r\ufffdseau/caf\ufffd.log`);
  expect(alone.triage.files).toMatchObject([{ path: 'café.log', records: 1 }]);
  const archive = path.join(tempFolder(), 'a.tar');
  execFileSync('tar', ['-cf', archive, '-C', run, '.']);
  expect((await openPath(archive)).triage.files).toMatchObject([{ path: 'a.tar!réseau/café.log' }]);
});

onLinux('a cache that cannot be made says why', async () => {
  const run = tempFolder({ 'a.log': 'one line\n' });
  await expect(openRun(run, { cacheDir: path.join(run, 'a.log', 'cache') })).rejects.toThrow(
    /Cannot write to the cache at .*: a file stands where its path needs a folder/,
  );
});

test('two that index a run at once leave one index', async () => {
  const [run, cacheDir] = [tempFolder({ 'a.tgz': gzip(tar({ a: auditLog(9) })) }), tempFolder()];
  const both = await Promise.all([openRun(run, { cacheDir }), openRun(run, { cacheDir })]);
  const stored = () => readdirSync(path.join(cacheDir, readdirSync(cacheDir)[0]));
  const indexFiles = () => stored().filter((name) => /^(?:pack|spool)-/.test(name));
  expect(indexFiles()).toHaveLength(4);
  await both[0].close();
  expect((await both[1].records({ query: '', offset: 0, limit: 9 })).records).toHaveLength(9);
  await both[1].close();
  const left = indexFiles();
  expect(left).toHaveLength(2);
  expect((await openPath(run, { cacheDir })).triage.records.audit).toBe(9);
  expect(indexFiles()).toEqual(left);
});

test('a folder of too many files is refused', async () => {
  const run = tempFolder({ a: '1', 'b/c': '2', 'b/d': '3' });
  expect((await listInputs(run, { limits: { members: 3 } })).inputs).toHaveLength(3);
  await expect(listInputs(run, { limits: { members: 2 } })).rejects.toThrow(
    /it holds more than 2 files, the limit\. Open a folder inside it\.$/,
  );
});

test('an archive of too many files is refused whole, and costs no other file', async () => {
  const thousand = gzip(tar(Array.from({ length: 1000 }, (_, n) => [`${n}`, ''])));
  const { triage } = await openFiles({
    'a.log': 'one line\n',
    'many.tgz': Buffer.concat(Array(201).fill(thousand)),
  });
  expect(triage.files).toMatchObject([
    { path: 'a.log', records: 1 },
    {
      path: 'many.tgz',
      problems: [{ message: expect.stringContaining('more than 200,000 files') }],
    },
  ]);
});
