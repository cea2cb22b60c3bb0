import path from 'node:path';
import { expect, it } from 'vitest';
import { pathWithin } from '../../../src/extension/runs/locations';
import { readPaths, storePaths } from '../../../src/extension/runs/remembered';
import { followSamples } from '../../../src/extension/runs/samples';

it('reads the first stored form of the list of runs', () => {
  const stored = { version: 1, runs: [{ path: '/a' }, { path: 'c:\\b.zip' }] };
  expect(readPaths(stored)).toEqual(['/a', 'c:\\b.zip']);
  expect(storePaths(['/a', 'c:\\b.zip'])).toEqual(stored);
});

it('keeps the sound entries of a damaged or newer list', () => {
  const runs = [null, { path: 7 }, { path: '/a', pinned: true }, { path: '' }, { path: '/a' }];
  expect(readPaths({ version: 2, runs })).toEqual(['/a']);
  for (const stored of [undefined, 'x', [], { runs: 3 }]) expect(readPaths(stored)).toEqual([]);
});

it('finds the sample runs after an upgrade', () => {
  const installed = (version, file) => path.join(`/extensions/inquest.inquest-${version}`, file);
  const samples = (version) =>
    ['run', 'lab-run.tar.xz'].map((name) => installed(version, `media/sample/${name}`));
  const context = { asAbsolutePath: (file) => installed('0.2.0', file) };
  expect(followSamples(context, [...samples('0.1.0'), '/mine/media/sample/run'])).toEqual([
    ...samples('0.2.0'),
    '/mine/media/sample/run',
  ]);
});

it.each([
  [path.posix, '/runs/1', '/runs/1/a/b.log', 'a/b.log'],
  [path.posix, '/runs/1', '/runs/1', ''],
  [path.posix, '/runs/1', '/runs/1/..data/b.log', '..data/b.log'],
  [path.posix, '/runs/1', '/runs/12/b.log', undefined],
  [path.win32, 'c:\\Runs\\1', 'C:\\runs\\1\\a\\b.log', 'a/b.log'],
  [path.win32, 'c:\\runs\\1', 'd:\\runs\\1\\b.log', undefined],
])('places a file in a folder (%#)', (paths, folder, file, expected) => {
  expect(pathWithin(folder, file, paths)).toBe(expected);
});
