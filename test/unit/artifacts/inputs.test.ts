import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { listInputs } from '../../../src/core/artifacts';
import { InputError } from '../../../src/core/model/errors';
import { newFolder } from './support';

function folderWith(...files: string[]) {
  const folder = newFolder();
  for (const file of files) {
    mkdirSync(path.dirname(path.join(folder, file)), { recursive: true });
    writeFileSync(path.join(folder, file), 'text');
  }
  return folder;
}

test('lists files at any depth in order, less .git and macOS litter', async () => {
  const folder = folderWith('z.log', 'a/b/c d.log', '.git/HEAD', 'a/._x', '__MACOSX/y', '.hidden');
  const { inputs } = await listInputs(folder);
  expect(inputs.map((input) => input.path)).toEqual(['.hidden', 'a/b/c d.log', 'z.log']);
  expect(inputs[0]?.size).toBe(4);
});

test('follows no link, and names those that lead out of the run', async () => {
  const outside = folderWith('secret');
  const folder = folderWith('pods/0.log');
  symlinkSync(path.join(outside, 'secret'), path.join(folder, 'file-out'));
  symlinkSync(outside, path.join(folder, 'folder-out'));
  symlinkSync('pods/0.log', path.join(folder, 'again.log'));
  symlinkSync('.', path.join(folder, 'loop'));
  symlinkSync('missing', path.join(folder, 'dangling'));
  const { inputs, problems } = await listInputs(folder);
  expect(inputs.map((input) => input.path)).toEqual(['pods/0.log']);
  expect(problems.map((problem) => problem.file)).toEqual(['file-out', 'folder-out']);
});

test('the run itself may be a link, to a folder or to one file', async () => {
  const links = newFolder();
  const folder = folderWith('a.log');
  symlinkSync(folder, path.join(links, 'latest'));
  symlinkSync(path.join(folder, 'a.log'), path.join(links, 'b.log'));
  expect((await listInputs(path.join(links, 'latest'))).inputs).toMatchObject([{ path: 'a.log' }]);
  expect((await listInputs(path.join(links, 'b.log'))).inputs).toMatchObject([{ path: 'b.log' }]);
});

test('a missing run is an input error that names it', async () => {
  const missing = path.join(newFolder(), 'nothing');
  await expect(listInputs(missing)).rejects.toEqual(
    new InputError(`Cannot open ${missing}: it does not exist.`),
  );
});
