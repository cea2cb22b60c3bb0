import { expect, it } from 'vitest';
import {
  baseName,
  describeFindings,
  shortRange,
  splitTags,
} from '../../../src/extension/panel/wording';
import { plainText } from '../../../src/extension/plain-text';

it.each([
  ['2026-03-10T09:00:10Z', '2026-03-10T09:00:50Z', '09:00'],
  ['2026-03-10T09:00Z', '2026-03-10T11:30Z', '09:00–11:30'],
  ['2026-03-10T23:00Z', '2026-03-11T01:00Z', '03-10 – 03-11'],
  ['2025-03-10T09:00Z', '2026-03-10T09:00Z', '2025-03-10 – 2026-03-10'],
])('shortens %s to %s', (from, to, expected) => {
  expect(shortRange({ from: Date.parse(from), to: Date.parse(to) })).toBe(expected);
});

it('moves only leading tags out of a name, and never all of it', () => {
  expect(splitTags('[sig-node][Late] Pods [Slow] start')).toEqual({
    title: 'Pods [Slow] start',
    tags: '[sig-node][Late]',
  });
  expect(splitTags('[BeforeSuite]')).toEqual({ title: '[BeforeSuite]', tags: '' });
});

it('does not call a run with a failed test free of errors', () => {
  expect(describeFindings({ findings: [], tests: [{ status: 'failed' }] })).toBe('1 failed test');
  expect(describeFindings({ findings: [], tests: [{ status: 'passed' }] })).toBe('no errors');
});

it('names the member of an archive', () => {
  expect(baseName('logs/a.tar!b.log')).toBe('b.log');
});

it('breaks links and icons without changing what is seen', () => {
  const text = '[run](command:x) $(bug) f(x)';
  expect(plainText(text)).not.toMatch(/\]\(|\$\(/);
  expect(plainText(text).replaceAll('\u200b', '')).toBe(text);
});
