import { expect, test } from 'vitest';
import { findingPage } from '../../../src/extension/workbench/finding-page';
import { isLineOfRun, locate } from '../../../src/extension/workbench/record-lookups';
import { openFiles } from '../../support/run';

function storyOf(id, causes) {
  const findings = Object.entries(causes).map(([id, causedBy]) => ({
    id,
    causedBy,
    explains: [],
    involves: [],
  }));
  const page = findingPage({ findings, tests: [] }, id);
  return [page.causes, page.effects].map((steps) =>
    steps.map((step) => step.map(({ id }) => id).join('+')),
  );
}

test('the story runs from the first cause to the last effect, and tells a circle once', () => {
  expect(
    storyOf('c', { a: [], b: ['a'], c: ['b'], d: ['c'], e: ['c'], f: ['e'], g: ['a'] }),
  ).toEqual([
    ['a', 'b'],
    ['d+e', 'f'],
  ]);
  expect(storyOf('a', { a: ['b'], b: ['a'] })).toEqual([['b'], []]);
});

const journal = Array.from(
  { length: 600 },
  (_, n) => `Mar 10 09:00:00 worker-${n % 2} kubelet[1]: line ${n}\n`,
).join('');

test('a record is located among hundreds of the same second', async () => {
  const { run } = await openFiles({ 'journal.log': journal });
  expect(await locate(run, { query: '', position: { file: 'journal.log', line: 590 } })).toBe(589);
  expect(await run.values({ query: '', field: 'node', containing: 'ER-1', limit: 5 })).toEqual({
    total: 600,
    distinct: 1,
    values: [{ value: 'worker-1', count: 300 }],
  });
});

test('a view can open only lines of the run', async () => {
  const { triage } = await openFiles({ 'journal.log': journal });
  const allows = (file, line) => isLineOfRun(triage, { file, line });
  expect([
    allows('journal.log', 1),
    allows('../journal.log', 1),
    allows('journal.log', 0.5),
  ]).toEqual([true, false, false]);
});
