import { constants, gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { gzip, tar, xz, zip } from '../../support/archives';
import { REAL_XZ, REAL_ZSTD, SHA256_XZ, TEXT } from './fixtures';
import { flipped, logText, opened } from './support';

const saying = (...phrases: string[]) => phrases.map((phrase) => expect.stringContaining(phrase));
const LOG = logText(20_000);

describe.each([
  ['gzip', gzip(TEXT)],
  ['xz', REAL_XZ],
  ['zstd', REAL_ZSTD],
])('%s', (format, stream) => {
  test('concatenated streams and padding are one clean file', async () => {
    const content = Buffer.concat([stream, stream, Buffer.alloc(8), stream, Buffer.alloc(512)]);
    expect(await opened(content)).toMatchObject({ files: { run: TEXT.repeat(3) }, problems: [] });
  });

  test('trailing garbage loses nothing', async () => {
    expect(await opened(Buffer.concat([stream, Buffer.from('Connection closed\n')]))).toMatchObject(
      {
        files: { run: TEXT },
        problems: saying(`Bytes after the end of the ${format} data`),
      },
    );
  });

  test('a cut in the trailer loses nothing', async () => {
    expect(await opened(stream.subarray(0, -2))).toMatchObject({
      files: { run: TEXT },
      problems: saying(`The ${format} data is cut short`),
    });
  });
});

test.each([
  ['gzip', flipped(gzip(LOG), -6), LOG],
  ['xz', flipped(REAL_XZ, -26), TEXT],
  ['zstd', flipped(REAL_ZSTD, -1), TEXT],
  ['deflated zip', flipped(zip({ a: LOG }), -22 - 47 + 16), LOG],
  ['stored zip', flipped(zip({ a: LOG }, { method: 0 }), -22 - 47 + 16), LOG],
  ['tar.gz', flipped(gzip(tar({ a: LOG })), -6), LOG],
  ['tar in a stored zip', flipped(zip({ a: tar({ b: LOG }) }, { method: 0 }), -22 - 47 + 16), LOG],
])('a failed checksum is reported and loses nothing: %s', async (_, content, text) => {
  const { files, problems } = await opened(content);
  expect([Object.values(files), problems]).toEqual([[text], saying('checksum')]);
});

test('gzip that breaks off gives what came before, and the stream that follows', async () => {
  const unfinished = gzipSync(LOG, { finishFlush: constants.Z_FULL_FLUSH });
  const { files, problems } = await opened(Buffer.concat([unfinished, gzip('after\n')]));
  const before = files.run!.slice(0, -'after\n'.length);
  expect(LOG.startsWith(before)).toBe(true);
  expect(LOG.length - before.length).toBeLessThan(100);
  expect(files.run?.endsWith('after\n')).toBe(true);
  expect(problems).toEqual(saying('The gzip data is damaged'));
});

test('xz with a SHA-256 check is read and checked', async () => {
  expect((await opened(SHA256_XZ)).problems).toEqual([]);
  expect((await opened(flipped(SHA256_XZ, -26))).problems).toEqual(saying('checksum'));
});

const FILES = { 'a.log': logText(50), 'b.log': LOG, 'c.log': 'last\n' };

test.each([
  ['tar', tar(FILES)],
  ['tar.gz', gzip(tar(FILES))],
  ['tar.xz', xz(tar(FILES))],
  ['zip', zip(FILES)],
  ['streamed zip', zip(FILES, { streamed: true })],
  ['stored, streamed zip', zip(FILES, { streamed: true, method: 0 })],
])('a cut %s yields its readable members and says where it stopped', async (_, archive) => {
  const { files, problems } = await opened(archive.subarray(0, archive.length / 2));
  expect(Object.keys(files)).toEqual(['run!a.log', 'run!b.log']);
  expect(files['run!a.log']).toBe(FILES['a.log']);
  expect(LOG.startsWith(files['run!b.log']!)).toBe(true);
  expect(files['run!b.log']!.length).toBeGreaterThan(LOG.length * 0.45);
  expect(problems).toContain('run: The archive is cut short in b.log. Any later members are lost.');
  expect(problems).toContain('run!b.log: Its archive ends inside it, so its end is lost.');
});

test('a tar cut between members says so', async () => {
  expect((await opened(tar({ a: '1', b: '2' }).subarray(0, 1024))).problems).toEqual(
    saying('cut short after a'),
  );
});

test.each([
  [0, ['run!b', 'run!c']],
  [1024, ['run!a', 'run!c']],
  [2048, ['run!a', 'run!b']],
])('a damaged tar header at %i costs one member', async (at, left) => {
  const { files, problems } = await opened(flipped(tar({ a: '1', b: '2', c: '3' }), at + 5));
  expect([Object.keys(files), problems]).toEqual([left, saying('The archive is damaged')]);
});

test('a zip with a cut directory loses no member', async () => {
  expect(await opened(zip({ a: '1', b: '2' }, { streamed: true }).subarray(0, -30))).toMatchObject({
    files: { 'run!a': '1', 'run!b': '2' },
    problems: saying('directory is cut short or damaged'),
  });
});

test('a cut zip is not mistaken for the zip stored inside it', async () => {
  const outer = zip({ first: '1', inner: zip({ a: '2' }), last: LOG }, { method: 0 });
  const { files } = await opened(outer.subarray(0, 1000));
  expect(Object.keys(files)).toEqual(['run!first', 'run!inner!a', 'run!last']);
});
