import { expect, test } from 'vitest';
import { flatten } from '../../../webview/workbench/records/cells';
import { PAGE_SIZE, Pages, PAGES_KEPT } from '../../../webview/workbench/records/pages';
import { ScrollMap } from '../../../webview/workbench/records/scroll';

test('the end of the scroll bar shows the last of ten million rows', () => {
  const map = new ScrollMap(10_000_000, 440);
  expect(map.contentHeight).toBeLessThan(17_000_000);
  expect(map.visible(map.topAt(map.contentHeight - 440.4))).toEqual([9_999_980, 10_000_000]);
  expect(map.reveal(0, map.rowAfter(5, 'End'))).toBe(9_999_980);
  expect(map.topAt(map.toScrollTop(1_234_567))).toBeCloseTo(1_234_567);
});

test('a short table scrolls by the pixel, and one that fits does not scroll', () => {
  expect(new ScrollMap(100, 440).topAt(44)).toBeCloseTo(2);
  const fits = new ScrollMap(3, 440);
  expect([fits.topAt(0), fits.toScrollTop(0), fits.visible(0)]).toEqual([0, 0, [0, 3]]);
});

const page = (offset, limit) => ({
  total: 1e7,
  rows: Array.from({ length: limit }, (_, n) => ({ id: offset + n })),
});

test('scrolling on cancels the pages that are no longer wanted', async () => {
  const signals = [];
  const pages = new Pages((offset, limit, signal) => {
    signals.push(signal);
    return offset > 0
      ? Promise.resolve(page(offset, limit))
      : new Promise((_, reject) => signal.addEventListener('abort', reject));
  });
  const first = pages.show(0, 10);
  await pages.show(5000, 5010);
  await first;
  expect(signals.map(({ aborted }) => aborted)).toEqual([true, false]);
  expect([pages.row(0), pages.row(5003)]).toEqual([undefined, { id: 5003 }]);
});

test('the page used longest ago is dropped', async () => {
  const pages = new Pages(async (offset, limit) => page(offset, limit));
  for (let at = 0; at <= PAGES_KEPT; at++) {
    await pages.show(at * PAGE_SIZE, at * PAGE_SIZE + 1);
    await pages.show(0, 1);
  }
  expect([0, 1, 2].map((at) => !!pages.row(at * PAGE_SIZE))).toEqual([true, false, true]);
});

test('a page that failed is asked for again', async () => {
  let calls = 0;
  const pages = new Pages(async (offset, limit) =>
    calls++ ? page(offset, limit) : Promise.reject(new Error('gone')),
  );
  await expect(pages.show(0, 1)).rejects.toThrow('gone');
  await pages.show(0, 1);
  expect(pages.row(0)).toEqual({ id: 0 });
});

test('a record is flattened to paths, up to a limit', () => {
  const record = { user: { groups: ['a', 'b'] }, items: [{ code: 1 }, { code: null }], more: 1 };
  expect(flatten(record, 3)).toEqual([
    ['user.groups', 'a, b'],
    ['items[0].code', '1'],
    ['items[1].code', 'null'],
  ]);
});
