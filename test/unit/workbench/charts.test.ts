import { expect, test } from 'vitest';
import { axisPosition } from '../../../webview/workbench/finding/distribution-layout';
import { columnKinds, pairUp } from '../../../webview/workbench/finding/section-layout';
import { formatPeriod } from '../../../webview/workbench/labels';
import { move, resolve } from '../../../webview/workbench/lanes/cursor';
import { layOut } from '../../../webview/workbench/lanes/layout';
import { confine, findExtent, placeTicks, zoom } from '../../../webview/workbench/lanes/scale';
import {
  bucketsFor,
  requestLanes,
  spanLanes,
} from '../../../webview/workbench/records/timeline-lanes';

const span = (from, to = null, tone = 'neutral') => ({ label: 'x', from, to, tone });
const lane = (marks, maxTracks = 1, key = 'a') => ({ key, label: key, marks, maxTracks });
const scale = { from: 0, to: 1000, width: 1000 };

test('overlapping spans take further tracks, and touching ones share', () => {
  const { placed, tracks } = layOut(lane([span(0, 100), span(50, 150), span(100, 200)], 4), scale);
  expect([placed.map(({ track }) => track), tracks]).toEqual([[0, 1, 0], 2]);
});

test('a moment moves down to leave the label before it readable', () => {
  const marks = [{ ...span(100), label: 'Member removed' }, span(150), span(400)];
  expect(layOut(lane(marks, 4), scale).placed.map(({ track }) => track)).toEqual([0, 1, 0]);
});

test('a mark on a longer one has no room for a label beside it, but one at its end has', () => {
  const roomOf = (mark) => layOut(lane([span(0, 400), mark]), scale).placed[1].room;
  expect([span(100, 150), span(100), span(350, 400)].map(roomOf)).toEqual([50, 14, 650]);
});

test('a crowd of moments is thinned, but never loses a failure or the cursor', () => {
  const marks = Array.from({ length: 5000 }, (_, n) =>
    span(100 + n / 1000, null, n === 2500 ? 'bad' : 'good'),
  );
  const { placed } = layOut(lane(marks), scale, 4999);
  expect(placed.map(({ index, covers }) => [index, covers])).toEqual([
    [0, 2499],
    [2500, 2498],
    [4999, 0],
  ]);
});

test('the cursor crosses lanes by time, and finds its place among new marks', () => {
  const lanes = [lane([span(10), span(500)]), lane([span(0), span(400, 600), span(900)], 1, 'b')];
  const cursor = ['ArrowRight', 'ArrowRight', 'ArrowRight', 'ArrowDown'].reduce(
    (at, key) => move(lanes, at, key),
    null,
  );
  expect(cursor).toEqual({ lane: 'b', index: 1, time: 400 });
  expect(resolve([lane([span(390), span(800)], 1, 'b')], cursor)).toEqual({ row: 0, index: 0 });
});

test('zooming keeps its anchor and stays within the run', () => {
  expect(zoom(scale, 0.5, 200)).toEqual({ from: 100, to: 600 });
  expect(confine({ from: 900, to: 1400 }, scale)).toEqual({ from: 500, to: 1000 });
  expect(findExtent([span(5000)])).toEqual({ from: 4000, to: 6000 });
});

test('ticks fall on round times, and midnight shows the date', () => {
  const from = Date.parse('2026-03-10T22:50:00Z');
  expect(placeTicks({ from, to: from + 9e6, width: 300 }, 'utc').map(({ label }) => label)).toEqual(
    ['23:00', '2026-03-11', '01:00'],
  );
  expect(formatPeriod({ from, to: from + 9e6 }, 'utc')).toBe(
    '2026-03-10 22:50:00 to 2026-03-11 01:20:00 (2 h 30 min)',
  );
  expect(bucketsFor({ from: 1500, to: 170_200 })).toEqual({
    range: { from: 1000, to: 171_000 },
    buckets: 170,
  });
});

test('a group of hundreds of lanes is one row, or a bounded list that loses no span', () => {
  const spans = Array.from({ length: 300 }, (_, n) => ({
    ...span(n),
    group: 'back-offs',
    lane: `pod-${n}`,
  }));
  expect(spanLanes(spans, []).map(({ marks }) => marks.length)).toEqual([300]);
  const open = spanLanes(spans, ['back-offs']);
  expect([open.length, open.at(-1).label, open.flatMap(({ marks }) => marks).length]).toEqual([
    62,
    '240 more',
    300,
  ]);
});

test('one server error shows among a million good responses', () => {
  const series = [
    { value: '2xx', counts: [1e6, 1e6] },
    { value: '5xx', counts: [0, 1] },
  ];
  const [folded] = requestLanes({ from: 0, to: 2000, series }, []);
  expect(folded.marks.filter(({ tone }) => tone === 'bad')).toMatchObject([
    { from: 1000, label: '1 5xx response' },
  ]);
  expect(requestLanes({ from: 0, to: 2000, series }, ['requests']).at(-1).marks[0].level).toBe(1);
});

test('a threshold is placed within its bucket', () => {
  const buckets = [1, 2, 10, null].map((upToSec) => ({ upToSec, count: 1 }));
  expect([1, 6, 99].map((seconds) => axisPosition(buckets, seconds))).toEqual([0.25, 0.625, 0.875]);
});

test('narrow tables stand side by side, and an address is not a number', () => {
  const table = (...cells) => ({ title: '', columns: cells.map(() => 'c'), rows: [{ cells }] });
  const [narrow, wide] = [table('a', '1,204', '10.128.0.14'), table('x'.repeat(90))];
  expect(columnKinds(narrow)).toEqual(['short', 'number', 'short']);
  expect(pairUp([narrow, narrow, narrow, wide]).map((row) => row.length)).toEqual([2, 1, 1]);
});
