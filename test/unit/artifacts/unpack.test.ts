import { existsSync, readdirSync, rmSync, statSync } from 'node:fs';
import path from 'node:path';
import { buffer } from 'node:stream/consumers';
import { pack } from 'tar-stream';
import { expect, test } from 'vitest';
import { unpack } from '../../../src/core/artifacts';
import { gzip, tar, tarEntry, xz, zip, zstd } from '../../support/archives';
import { REAL_XZ, REAL_ZIP64, REAL_ZSTD, TEXT } from './fixtures';
import { inputOf, logText, newFolder, opened, unpacked } from './support';

const refuseProblems = (problem: unknown) => expect.unreachable(JSON.stringify(problem));

test('opens any mix of archives and compression, whatever the names say', async () => {
  const inner = xz(tar({ './c.txt': xz(REAL_XZ), 'd.gz': 'plain\n', empty: '' }));
  const { files, problems } = await opened(
    zstd(tar({ 'a.log': zip({ 'dir/b': gzip(inner), 'dir/': '', e: REAL_ZSTD }) })),
  );
  expect(problems).toEqual([]);
  expect(files).toEqual({
    'run!a.log!dir/b!c.txt': TEXT,
    'run!a.log!dir/b!d.gz': 'plain\n',
    'run!a.log!dir/b!empty': '',
    'run!a.log!e': TEXT,
  });
});

test('expands nothing that can be read in place', async () => {
  const { artifacts, spoolDir, input } = await unpacked(
    tar({ a: 'text', b: gzip('text'), c: zip({ d: 'text' }) }),
  );
  expect(artifacts.map(({ codecs }) => codecs)).toEqual([[], ['gzip'], ['deflate']]);
  expect(artifacts[0]).toMatchObject({ diskPath: input.diskPath, start: 512, end: 516 });
  expect(artifacts[0]?.modified).toBe(Date.UTC(2026, 2, 10, 11));
  expect(existsSync(spoolDir)).toBe(false);
});

test('yields a member while its archive is still being expanded, into one private file', async () => {
  const input = await inputOf(gzip(tar({ first: 'text', second: logText(100_000) })));
  const spoolDir = path.join(newFolder(), 'spool');
  const sizes = [];
  const progress: number[] = [];
  const onProgress = (bytes: number) => progress.push(bytes);
  for await (const { diskPath } of unpack(input, {
    spoolDir,
    onProgress,
    onProblem: refuseProblems,
  })) {
    sizes.push(statSync(diskPath).size);
    expect(statSync(diskPath).mode & 0o777).toBe(0o600);
  }
  expect(sizes[0]).toBeLessThan(sizes[1]! / 10);
  expect(readdirSync(spoolDir)).toHaveLength(1);
  expect(progress.length).toBeGreaterThan(2);
  expect(progress).toEqual(progress.toSorted((a, b) => a - b));
  expect(progress.at(-1)).toBe(input.size);
});

test('reads GNU, POSIX and pax long names, and skips links', async () => {
  const [gnu, posix, pax] = [
    'g'.repeat(150),
    `${'p'.repeat(90)}/${'q'.repeat(90)}`,
    'é'.repeat(200),
  ];
  const archive = pack();
  archive.entry({ name: posix }, 'posix');
  archive.entry({ name: pax }, 'pax');
  archive.entry({ name: 'soft', type: 'symlink', linkname: '../outside' });
  archive.entry({ name: 'hard', type: 'link', linkname: posix });
  archive.finalize();
  const { files } = await opened(Buffer.concat([tarEntry(gnu, 'gnu'), await buffer(archive)]));
  expect(files).toEqual({
    [`run!${gnu}`]: 'gnu',
    [`run!${posix}`]: 'posix',
    [`run!${pax}`]: 'pax',
  });
});

test('reads Zip64 and skips its links', async () => {
  const { files, problems } = await opened(REAL_ZIP64);
  expect({ files, problems }).toEqual({ files: { 'run!a.log': TEXT }, problems: [] });
});

test('reads on into a second archive joined to the first', async () => {
  const joined = Buffer.concat([gzip(tar({ a: '1' })), gzip(tar({ b: '2' }))]);
  expect(await opened(joined)).toMatchObject({
    files: { 'run!a': '1', 'run!b': '2' },
    problems: [],
  });
});

test.each([tar, zip])(
  'makes hostile and repeated names harmless and unique (%#)',
  async (build) => {
    const names = [
      '../../x',
      '/x',
      'C:\\logs\\y',
      'a\x1b[2J\nb',
      '..',
      '(2)/x',
      '._x',
      '__MACOSX/z',
    ];
    const { artifacts } = await unpacked(build(names.map((name) => [name, 'text'])));
    expect(artifacts.map((artifact) => artifact.path)).toEqual([
      'run!x',
      'run!(2)/x',
      'run!logs/y',
      'run!a\ufffd[2J\ufffdb',
      'run!unnamed',
      'run!(2)/(2)/x',
    ]);
  },
);

test.each([
  ['It looks like UTF-16 with no byte order mark', Buffer.from('a line of text', 'utf16le')],
  [
    'It looks like UTF-16 with no byte order mark',
    Buffer.from('a line of text', 'utf16le').swap16(),
  ],
  ['It is 7z data', Buffer.from('377abcaf271c0004', 'hex')],
  ['It is encrypted', zip({ a: 'text' }, { encrypted: true })],
  ['It is compressed with Deflate64', zip({ a: 'text' }, { method: 9 })],
  ['It is stored as a sparse file', Buffer.concat([tarEntry('a', 'text', 'S'), tar({})])],
])('says what it cannot open: %s', async (cause, content) => {
  const { files, problems } = await opened(tar({ bad: content, good: 'text' }));
  expect(files).toEqual({ 'run!good': 'text' });
  expect(problems).toEqual([expect.stringContaining(cause)]);
});

test.each(['BZh, said the log\n', 'PK is a key\n', `${'x'.repeat(257)}ustar is a format\n`])(
  'text that resembles an archive is text (%#)',
  async (text) => expect((await opened(text)).files).toEqual({ run: text }),
);

test('an input that has gone is a problem, not a failure', async () => {
  const input = await inputOf('text');
  rmSync(input.diskPath);
  const messages: string[] = [];
  const artifacts = unpack(input, { spoolDir: '', onProblem: (p) => messages.push(p.message) });
  expect((await artifacts[Symbol.asyncIterator]().next()).done).toBe(true);
  expect(messages).toEqual(['It cannot be read: it does not exist.']);
});

test('a spool that cannot be written ends the work', async () => {
  const input = await inputOf(gzip(tar({ a: 'text' })));
  const spoolDir = path.join(input.diskPath, 'below-a-file');
  const artifacts = unpack(input, { spoolDir, onProblem: refuseProblems });
  await expect(artifacts[Symbol.asyncIterator]().next()).rejects.toThrow(
    `Cannot write to the cache at ${spoolDir}`,
  );
});

test('stops when cancelled', async () => {
  const input = await inputOf(gzip(tar({ a: '1', b: '2' })));
  const controller = new AbortController();
  const options = { spoolDir: newFolder(), signal: controller.signal, onProblem: refuseProblems };
  const artifacts = unpack(input, options)[Symbol.asyncIterator]();
  await artifacts.next();
  controller.abort();
  await expect(artifacts.next()).rejects.toMatchObject({ name: 'AbortError' });
});
