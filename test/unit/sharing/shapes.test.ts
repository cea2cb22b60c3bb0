import { expect, test } from 'vitest';
import { guard } from '../../../src/core/model/secrets';
import { readable, shapes } from './fixtures/made-up-shapes.json';

const VALUES = ['zebrafinchwing', 'Zebra7Finch9', 'zebra-finch-wing', 'Zebra!finch^9'];
const behind = (prefix: string, text: string) => text.replace(/^/gm, prefix);

/** The ways in which a log carries someone else's text. */
const carried = (text: string) => [
  text,
  text.includes('\n') ? `failed to apply:\n${text}` : `cannot connect with ${text} (attempt 3)`,
  `"it failed" err=${JSON.stringify(text)}`,
  JSON.stringify({ log: JSON.stringify({ msg: 'failed', err: text }) }),
  behind('Mar 10 10:01:00 worker setup[7]: ', text),
  behind('2026-03-10T10:01:00.1234567Z ', text),
];

test.each(shapes)('masks %j, however a log carries it', (shape) => {
  const texts = VALUES.flatMap((value) => carried(shape.replace('VALUE', value)));
  expect(texts.map(guard).filter((text) => /zebra|finch/i.test(text))).toEqual([]);
});

test.each(readable)('leaves %j, however a log carries it', (text) => {
  expect(carried(text).map(guard)).toEqual(carried(text));
});
