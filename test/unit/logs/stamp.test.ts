import { expect, it } from 'vitest';
import { DAY, Stamp } from '../../../src/core/formats/log/scan/stamp';

it('reads every date from 1900 to 2199 as Date does', () => {
  const stamp = new Stamp();
  const misread = [];
  for (let time = Date.UTC(1900, 0, 1, 12); time < Date.UTC(2200, 0); time += DAY) {
    const text = new Date(time).toISOString();
    if (stamp.iso(Buffer.from(text), 0) < 0 || stamp.time !== time) misread.push(text);
  }
  expect(misread).toEqual([]);
});
