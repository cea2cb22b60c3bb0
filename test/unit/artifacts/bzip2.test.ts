import { expect, test } from 'vitest';
import { REAL_BZIP2, TEXT } from './fixtures';
import { flipped, opened } from './support';

test('reads bzip2, also as several streams', async () => {
  const { files, problems } = await opened(Buffer.concat([REAL_BZIP2, REAL_BZIP2]));
  expect([files, problems]).toEqual([{ run: TEXT + TEXT }, []]);
});

test.each([
  ['cut', REAL_BZIP2.subarray(0, 40)],
  ['damaged', flipped(REAL_BZIP2, 12)],
])('keeps the streams before a %s one, and says so', async (cause, last) => {
  const { files, problems } = await opened(Buffer.concat([REAL_BZIP2, last]));
  expect([files, problems]).toEqual([
    { run: TEXT },
    [expect.stringContaining(`bzip2 data is ${cause}`)],
  ]);
});

test('stops at the limit, without expanding the rest', async () => {
  const fourMegabytesOfA = Buffer.from(
    'QlpoOTFBWSZTWSFlgb8AHqUFAJAAIAAACCAAMMwFKacZQkq2FCSrxdyRThQkCFlgb8A=',
    'base64',
  );
  const bomb = Buffer.concat(Array(10_000).fill(fourMegabytesOfA));
  const { files, problems } = await opened(bomb, { expandedBytes: 5e6 });
  expect([files.run.length, problems]).toEqual([5e6, [expect.stringContaining('the limit')]]);
});
