import { execFileSync } from 'node:child_process';
import path from 'node:path';
import { buildSync } from 'esbuild';
import { expect, test } from 'vitest';
import { allowanceFor, readChunks } from '../../../src/core/artifacts';
import { gzip, tar, zip, zstd } from '../../support/archives';
import { flipped, inputOf, logText, newFolder, opened, unpacked } from './support';

const MEGABYTE = 1_000_000;
const small = { freelyExpandedBytes: MEGABYTE, expansionRatio: 10 };
const filler = Buffer.alloc(5 * MEGABYTE, 'a\n');
const tooFar = /^run: It expands to more than 1 MB, the limit for a file of its size/;

test.each([
  ['a file', gzip(filler)],
  ['a spooled archive', gzip(tar({ a: filler }))],
  ['padding between layers', gzip(Buffer.concat([gzip('a'), Buffer.alloc(5 * MEGABYTE)]))],
  ['zip members', zip({ a: filler.subarray(0, 600_000), b: filler.subarray(0, 600_000) })],
  [
    'archives together',
    tar([1, 2].map((n) => [`${n}`, gzip(tar({ a: filler.subarray(0, 6e5) }))])),
  ],
])('refuses %s beyond the expansion limit', async (_, content) => {
  const { files, problems } = await opened(content, small);
  expect(problems).toContainEqual(expect.stringMatching(tooFar));
  expect(Object.values(files).join('').length).toBeLessThanOrEqual(MEGABYTE);
});

test('a large file with an ordinary ratio is no bomb', async () => {
  expect((await opened(gzip(tar({ a: logText(50_000) })), small)).problems).toEqual([]);
});

test('refuses deep nesting and keeps the rest', async () => {
  const deep = Array.from({ length: 16 }).reduce<Buffer>((bytes) => gzip(bytes), Buffer.from('a'));
  expect((await opened(deep)).files).toEqual({ run: 'a' });
  const { files, problems } = await opened(tar({ deep, fine: 'text' }));
  expect(files).toEqual({ 'run!fine': 'text' });
  expect(problems).toEqual([expect.stringContaining('run!deep: It is nested in more than 16')]);
});

test('counts members at all depths', async () => {
  const archive = tar({ a: '1', b: gzip(tar({ c: '2', d: '3' })), e: '4' });
  const { files, problems } = await opened(archive, { members: 3 });
  expect(Object.keys(files)).toEqual(['run!a', 'run!b!c']);
  expect(problems).toEqual([
    'run: It holds more than 3 files, the limit. Extract it and open a folder inside it.',
  ]);
});

test('stops at as many members as can be indexed in memory', async () => {
  const thousand = tar(Array.from({ length: 1000 }, (_, n) => [`${n}`, '']));
  const archive = Buffer.concat(Array(201).fill(gzip(thousand)));
  const { artifacts, problems } = await unpacked(archive);
  expect([artifacts.length, problems]).toEqual([
    200_000,
    ['run: It holds more than 200,000 files, the limit. Extract it and open a folder inside it.'],
  ]);
}, 120_000);

test('refuses a zip whose members share their bytes', async () => {
  const one = zip({ a: logText(1000) });
  const end = Buffer.from(one.subarray(-22));
  end.writeUInt32LE(47 * 50, 12);
  const entries = Array.from({ length: 50 }, () => one.subarray(-22 - 47, -22));
  const { artifacts, problems } = await opened(
    Buffer.concat([one.subarray(0, -69), ...entries, end]),
  );
  expect([artifacts.length, problems]).toEqual([2, [expect.stringContaining('members overlap')]]);
});

test('refuses a zstd window before allocating it', async () => {
  expect((await opened(flipped(zstd('a'), 5, 0x38 ^ 0xa0))).problems).toEqual([
    expect.stringContaining('needs a window of 1.07 GB'),
  ]);
});

const READ_ALL = `
  const { listInputs, unpack, readLineBlocks } = require('./src/core/artifacts');
  (async () => {
    const [input] = (await listInputs(process.argv[2])).inputs;
    const problems = [];
    const options = { spoolDir: input.diskPath + '.spool', onProblem: (p) => problems.push(p) };
    let last;
    for await (const artifact of unpack(input, options))
      for await (const { bytes, offset } of readLineBlocks(artifact, options))
        last = { offset, text: bytes.toString('utf8', 0, 10) };
    console.log(JSON.stringify({ last, problems, peak: process.resourceUsage().maxRSS * 1024 }));
  })();`;

test.each([
  ['NULs', 0, 0],
  ['one line', 120, 1],
])('a gigabyte of %s in gzip is read in bounded memory', async (_, byte, problemCount) => {
  const outfile = path.join(newFolder(), 'read.cjs');
  const stdin = { contents: READ_ALL, resolveDir: path.join(import.meta.dirname, '../../..') };
  buildSync({ stdin, outfile, bundle: true, platform: 'node' });
  const part = gzip(Buffer.alloc(50 * MEGABYTE, byte));
  const input = await inputOf(Buffer.concat([...Array(20).fill(part), gzip('\nend\n')]));
  const args = ['--max-old-space-size=64', outfile, input.diskPath];
  const { last, problems, peak } = JSON.parse(execFileSync(process.execPath, args).toString());
  expect(last.offset + last.text.length).toBe(1e9 + 5);
  expect(problems).toHaveLength(problemCount);
  expect(peak).toBeLessThan(400 * MEGABYTE);
});

test('compressed members that are each within the limit are refused in sum', async () => {
  const member = gzip(filler.subarray(0, 400_000));
  const { artifacts } = await unpacked(tar({ a: member, b: member, c: member, d: member }));
  const problems: string[] = [];
  const allowance = allowanceFor(4 * member.length, { limits: small });
  let read = 0;
  for (const artifact of artifacts) {
    const onProblem = (message: string) => problems.push(`${artifact.path}: ${message}`);
    for await (const { bytes } of readChunks(artifact, { allowance, onProblem }))
      read += bytes.length;
  }
  expect(read).toBeGreaterThanOrEqual(800_000);
  expect(read).toBeLessThanOrEqual(MEGABYTE);
  expect(problems).toEqual(
    ['c', 'd'].map((name) =>
      expect.stringContaining(`run!${name}: The files in its archive expand to more than 1 MB`),
    ),
  );
});

test('padding at the start of members is refused in sum while unpacking', async () => {
  const member = gzip(Buffer.alloc(400_000));
  const { artifacts, problems } = await unpacked(tar({ a: member, b: member, c: member }), small);
  expect([artifacts.length, problems]).toEqual([2, [expect.stringMatching(tooFar)]]);
});

test('a file that is padding up to the limit is refused while unpacking', async () => {
  const { artifacts, problems } = await unpacked(gzip(Buffer.alloc(5 * MEGABYTE)), small);
  expect([artifacts, problems]).toEqual([[], [expect.stringMatching(tooFar)]]);
});
