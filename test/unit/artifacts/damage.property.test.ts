import fc from 'fast-check';
import { expect, test } from 'vitest';
import { gzip, tar, xz, zip, zstd } from '../../support/archives';
import { REAL_XZ, REAL_ZIP64, REAL_ZSTD, TEXT } from './fixtures';
import { flipped, logText, opened } from './support';

const WRAPPERS: Record<string, (content: Buffer) => Buffer> = {
  gzip,
  xz,
  zstd,
  tar: (content) => tar({ member: content }),
  zip: (content) => zip({ member: content }),
  storedZip: (content) => zip({ member: content }, { method: 0 }),
  streamedZip: (content) => zip({ member: content }, { streamed: true }),
};

const wrapped = fc
  .record({
    core: fc.oneof(
      fc.integer({ min: 1, max: 1500 }).map((lines) => ({ text: logText(lines), bytes: null })),
      fc.constantFrom(REAL_XZ, REAL_ZSTD, REAL_ZIP64).map((bytes) => ({ text: TEXT, bytes })),
    ),
    layers: fc.array(fc.constantFrom(...Object.keys(WRAPPERS)), { maxLength: 4 }),
  })
  .map(({ core, layers }) => ({
    text: core.text,
    layers,
    bytes: layers.reduce(
      (bytes, name) => WRAPPERS[name]!(bytes),
      core.bytes ?? Buffer.from(core.text),
    ),
  }));

/** What `unpack` says when a parser throws. */
const CRASH = expect.stringContaining('It cannot be read');

test('any nesting gives the text back', () =>
  fc.assert(
    fc.asyncProperty(wrapped, async ({ text, bytes }) => {
      const { files, problems } = await opened(bytes);
      expect([Object.values(files), problems]).toEqual([[text], []]);
    }),
  ));

test('a cut at any byte loses text only with a problem', () =>
  fc.assert(
    fc.asyncProperty(wrapped, fc.nat(), async ({ text, bytes }, at) => {
      const whole = gzip(tar({ first: 'one\n', second: bytes }));
      const cut = whole.subarray(0, 3 + (at % (whole.length - 3)));
      const { files, problems } = await opened(cut);
      expect(problems).not.toEqual([]);
      expect(problems).not.toContainEqual(CRASH);
      const read = Object.values(files).find((content) => /^(request|line) /.test(content));
      expect(text.startsWith(read ?? '')).toBe(true);
    }),
  ));

test('flipped bytes and a cut never throw or hang', () =>
  fc.assert(
    fc.asyncProperty(
      wrapped,
      fc.array(fc.tuple(fc.integer({ min: -200, max: 600 }), fc.integer({ min: 1, max: 255 })), {
        maxLength: 4,
      }),
      fc.option(fc.nat()),
      async ({ bytes }, flips, cut) => {
        const damaged = flips.reduce((b, [at, mask]) => flipped(b, at % b.length, mask), bytes);
        const { problems } = await opened(
          damaged.subarray(0, cut ? cut % bytes.length : undefined),
        );
        expect(problems).not.toContainEqual(CRASH);
      },
    ),
  ));

test('a flipped byte in gzip never changes the text unnoticed', () =>
  fc.assert(
    fc.asyncProperty(fc.integer({ min: 1, max: 2000 }), fc.nat(), async (lines, at) => {
      const bytes = gzip(logText(lines));
      const { files, problems } = await opened(flipped(bytes, 3 + (at % (bytes.length - 3))));
      expect(problems.length > 0 || files.run === logText(lines)).toBe(true);
    }),
  ));

test('lines come back cut to the limit', () =>
  fc.assert(
    fc.asyncProperty(
      fc.array(fc.nat(40)),
      fc.integer({ min: 4, max: 30 }),
      async (sizes, lineBytes) => {
        const textOf = (most: number) =>
          sizes.map((n) => `${'x'.repeat(Math.min(n, most))}\n`).join('');
        const { files, problems } = await opened(textOf(Infinity), { lineBytes });
        expect(files.run).toBe(textOf(lineBytes));
        expect(problems).toHaveLength(sizes.filter((size) => size > lineBytes).length);
      },
    ),
  ));
