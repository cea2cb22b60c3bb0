import { createHash } from 'node:crypto';
import { crc32 as zlibCrc32 } from 'node:zlib';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { crc32 } from '../../../src/core/artifacts';

const NOISE = createHash('shake128', { outputLength: 400_000 }).update('made up').digest();

test('the checksum is that of zlib, at any length and in any two parts', () => {
  const place = fc.noBias(fc.integer({ min: 1, max: NOISE.length }));
  fc.assert(
    fc.property(place, place, (length, cut) => {
      const bytes = NOISE.subarray(0, length);
      expect(crc32(bytes.subarray(cut), crc32(bytes.subarray(0, cut)))).toBe(zlibCrc32(bytes));
    }),
  );
});
