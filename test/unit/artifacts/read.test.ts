import { readdirSync, readFileSync, statSync, truncateSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { expandTo, readChunks, readHead, readLineBlocks } from '../../../src/core/artifacts';
import { gzip, tar, xz, zip, zstd } from '../../support/archives';
import { MANY_BLOCKS_ZSTD, TEXT } from './fixtures';
import { collect, logText, newFolder, opened, unpacked } from './support';

const strict = { onProblem: (message: string) => expect.unreachable(message) };
const artifactOf = async (content: Buffer | string) => (await unpacked(content)).artifacts[0]!;
const plain = (content: Buffer) => content;
const zipped = (content: Buffer) => zip({ a: content });
const utf16le = (text: string) => Buffer.from(text, 'utf16le');

describe.each([plain, gzip, xz, zstd, zipped].map((wrap) => [wrap.name, wrap] as const))(
  '%s',
  (_, wrap) => {
    test('blocks hold whole lines at their offsets in the expanded file', async () => {
      const text = `${logText(30_000)}${'x'.repeat(5_000_000)}\n${logText(9)}cut`;
      const padding = Buffer.concat([Buffer.from('\ufeff'), Buffer.alloc(3_000_001)]);
      const artifact = await artifactOf(wrap(Buffer.concat([padding, Buffer.from(text)])));
      const target = path.join(newFolder(), 'expanded');
      await expandTo(artifact, target);
      expect(statSync(target).mode & 0o777).toBe(0o600);
      expect(readdirSync(path.dirname(target))).toEqual(['expanded']);
      const expanded = readFileSync(target, 'latin1');
      const lines = await collect(readLineBlocks(artifact, strict));
      expect(lines.slice(0, -1).every((block) => block.text.endsWith('\n'))).toBe(true);
      for (const blocks of [lines, await collect(readChunks(artifact, strict))]) {
        expect(blocks[0]?.offset).toBe(padding.length);
        expect(blocks.map((block) => block.text).join('') === text).toBe(true);
        expect(blocks.every((block) => expanded.startsWith(block.text, block.offset))).toBe(true);
      }
    });

    test('the head is complete up to 64 KiB', async () => {
      for (const size of [0, 65_536, 65_537]) {
        const { bytes, complete } = await readHead(await artifactOf(wrap(Buffer.alloc(size, 'a'))));
        expect([bytes.length, complete]).toEqual([Math.min(size, 65_536), size <= 65_536]);
      }
    });
  },
);

describe.each([0, 70_000])('after %i NULs', (nuls) => {
  const text = `started é 😀\r\n${'a line 😀 of the log\r\n'.repeat(5000)}`;
  test.each([
    ['UTF-16LE with a BOM', utf16le(`\ufeff${text}`)],
    ['UTF-16BE with a BOM', utf16le(`\ufeff${text}`).swap16()],
    ['UTF-16 in gzip', gzip(utf16le(`\ufeff${text}`))],
    ['a tar', tar({ a: text })],
    ['a compressed zip', gzip(Buffer.concat([Buffer.alloc(nuls), zip({ a: text })]))],
  ])('%s gives the clean text', async (_, content) => {
    const { files, problems } = await opened(Buffer.concat([Buffer.alloc(nuls), content]));
    expect([Object.values(files), problems]).toEqual([[text], []]);
  });
});

test('a range of a member counts offsets from the member', async () => {
  const artifact = await artifactOf(tar({ a: 'one\ntwo\nthree\n' }));
  const blocks = readLineBlocks(artifact, { ...strict, range: { start: 4, end: 8 } });
  expect(await collect(blocks)).toEqual([{ text: 'two\n', offset: 4 }]);
});

test('a line above the limit is cut, and later lines keep their numbers and offsets', async () => {
  const artifact = await artifactOf(`a\n${'x'.repeat(3_000_000)}\nb\n`);
  const problems: string[] = [];
  const options = { limits: { lineBytes: 2_000_000 }, onProblem: (m: string) => problems.push(m) };
  const blocks = await collect(readLineBlocks(artifact, options));
  expect(blocks.map(({ text, offset }) => [offset, text.length, text.slice(-2)])).toEqual([
    [0, 2, 'a\n'],
    [2, 2_000_001, 'x\n'],
    [3_000_003, 2, 'b\n'],
  ]);
  expect(problems).toEqual([expect.stringMatching(/byte 2 is longer than the limit of 2 MB/)]);
});

test('two files read in turn do not share a buffer', async () => {
  const [a, b] = [await artifactOf('a\n'), await artifactOf('b\n')];
  for await (const { bytes } of readLineBlocks(a, strict)) {
    await collect(readLineBlocks(b, strict));
    expect(bytes.toString()).toBe('a\n');
  }
  expect.assertions(1);
});

test('a file that shrank gives what is left, and says so', async () => {
  const artifact = await artifactOf('one\ntwo\n');
  truncateSync(artifact.diskPath, 4);
  const problems: string[] = [];
  const blocks = await collect(readLineBlocks(artifact, { onProblem: (m) => problems.push(m) }));
  expect(blocks).toEqual([{ text: 'one\n', offset: 0 }]);
  expect(problems).toEqual([expect.stringContaining('became shorter')]);
});

test('zstd blocks see the output of those before them', async () => {
  const { files, problems } = await opened(MANY_BLOCKS_ZSTD);
  expect([files.run === TEXT.repeat(300), problems]).toEqual([true, []]);
});
