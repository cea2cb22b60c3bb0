import fc from 'fast-check';
import { expect, it } from 'vitest';
import { pageAround, renderLine } from '../../../src/extension/documents/pages';

it('shows a modest file whole', () => {
  expect(pageAround(5, 10_000_000, 100_000)).toBeNull();
});

it('pages a file with too many bytes or too many lines', () => {
  expect(pageAround(1, 60_000_000, 60_000)).toEqual({ from: 1, count: 2000 });
  expect(pageAround(400_000, 4_000_000, 400_000)).toEqual({ from: 397_501, count: 5000 });
});

it('puts any line on its page, with lines before and after it', () => {
  const sizes = fc.integer({ min: 50_000_000, max: 2_000_000_000 });
  fc.assert(
    fc.property(sizes, fc.integer({ min: 1, max: 5e6 }), fc.nat(5e6), (bytes, line, more) => {
      const { from, count } = pageAround(line, bytes, line + more);
      expect(Number.isInteger(from)).toBe(true);
      expect(from).toBeLessThanOrEqual(Math.max(1, line - 3));
      expect(from + count).toBeGreaterThan(line + 3);
    }),
  );
});

it("numbers a page's lines as the file does", () => {
  const page = { from: 95, count: 10 };
  expect([renderLine('a', 99, page), renderLine('b', 100, page)]).toEqual([' 99 │ a', '100 │ b']);
});

it('keeps a line with a carriage return inside it on one line', () => {
  expect(renderLine('10%\r100%\r', 1, null)).toBe('10%␍100%');
});
