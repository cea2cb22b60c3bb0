import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { decodeXz } from '../../../src/core/artifacts/codecs/xz';
import { LIMITS } from '../../../src/core/artifacts/limits';

const compress = (input, ...args) => spawnSync('xz', args, { input, maxBuffer: 1 << 28 }).stdout;

async function decoded(bytes, pieceBytes = 1 << 20) {
  const [chunks, problems] = [[], []];
  async function* open() {
    for (let at = 0; at < bytes.length; at += pieceBytes) yield bytes.subarray(at, at + pieceBytes);
  }
  const context = { limits: LIMITS, report: (message) => problems.push(message) };
  for await (const chunk of decodeXz({ storedBytes: bytes.length, open }, context)) {
    chunks.push(chunk);
  }
  return { bytes: Buffer.concat(chunks), problems };
}

async function expectWhole(compressed, data, pieceBytes) {
  const { bytes, problems } = await decoded(compressed, pieceBytes);
  expect([problems, bytes.length, bytes.equals(data)]).toEqual([[], data.length, true]);
}

const noise = (seed, outputLength) =>
  createHash('shake128', { outputLength }).update(String(seed)).digest();
const logLines = (count) =>
  Buffer.from(Array.from({ length: count }, (_, n) => `pod-${(n * n) % 977} ${n}\n`).join(''));

/** Runs and text give matches near and far, and noise gives stored chunks. */
const anyData = fc
  .array(
    fc.oneof(
      fc.tuple(fc.string({ minLength: 1 }), fc.nat(300)).map(([text, n]) => text.repeat(n)),
      fc.tuple(fc.nat(3), fc.constantFrom(1, 40, 3000, 140_000)).map((args) => noise(...args)),
      fc.nat(3000).map(logLines),
    ),
  )
  .map((parts) => Buffer.concat(parts.map((part) => Buffer.from(part))));

const anyOptions = fc.tuple(
  fc.constantFrom('none', 'crc32', 'crc64', 'sha256').map((check) => `--check=${check}`),
  fc.constantFrom('-T1', '-T2'),
  fc.constantFrom('--block-size=1GiB', '--block-size=30KiB'),
  fc
    .tuple(fc.nat(3), fc.nat(4), fc.nat(4), fc.nat(4), fc.constantFrom('4KiB', '1MiB'))
    .map(
      ([preset, lc, lp, pb, dict]) =>
        `--lzma2=preset=${preset * 2},lc=${lc},lp=${Math.min(lp, 4 - lc)},pb=${pb},dict=${dict}`,
    ),
);

describe.skipIf(!compress('', '--version'))('against the xz program', () => {
  test('gives back what it compressed, with any options', async () => {
    await fc.assert(
      fc.asyncProperty(
        anyData,
        anyOptions,
        fc.integer({ min: 50, max: 70_000 }),
        (data, args, piece) => expectWhole(compress(data, ...args), data, piece),
      ),
    );
  });

  test('keeps matches right as its window slides', async () => {
    const data = Buffer.concat(
      Array(14)
        .fill([noise(1, 700_001), logLines(20_000)])
        .flat(),
    );
    await expectWhole(compress(data, '--lzma2=preset=1,dict=1MiB,lp=2,lc=2,pb=4'), data);
  });

  test('a cut gives a start of the data, and a changed byte is reported or harmless', async () => {
    const data = logLines(9000);
    const whole = compress(data, '--block-size=40KiB');
    const place = fc.noBias(fc.integer({ min: 6, max: whole.length - 1 }));
    await fc.assert(
      fc.asyncProperty(place, fc.integer({ min: 1, max: 255 }), async (at, change) => {
        const cut = await decoded(whole.subarray(0, at));
        expect(cut.problems).toEqual([expect.stringContaining('cut short')]);
        expect(cut.bytes.equals(data.subarray(0, cut.bytes.length))).toBe(true);
        expect(cut.bytes.length / data.length).toBeGreaterThan(at / whole.length - 0.1);

        const { bytes, problems } = await decoded(Buffer.from(whole.with(at, whole[at] ^ change)));
        expect(problems.length > 0 || bytes.equals(data)).toBe(true);
      }),
    );
  });

  test.each([
    [['--x86', '--lzma2'], 'xz -d'],
    [['--lzma2=preset=0,dict=96MiB'], 'limit of'],
  ])('names what it cannot read: %s', async (args, words) => {
    const { bytes, problems } = await decoded(compress('text', ...args));
    expect([bytes.length, problems]).toEqual([0, [expect.stringContaining(words)]]);
  });
});
