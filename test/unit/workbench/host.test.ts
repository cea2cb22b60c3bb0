import { expect, test } from 'vitest';
import { findingPage } from '../../../src/extension/workbench/finding-page';
import { isLineOfRun, locate } from '../../../src/extension/workbench/record-lookups';
import { openFiles } from '../../support/run';

/** The page of `id`, among findings with these causes, of which `failing` failed a test. */
function pageAmong(id, causes, failing?) {
  const findings = Object.entries(causes).map(([id, causedBy]) => ({
    ...{ id, causedBy, involves: [] },
    explains: id === failing ? ['victim'] : [],
  }));
  const grounds = 'The failure names it. The test "earlier" left it behind.';
  const cause = { finding: failing, confidence: 'high', grounds, culpritTest: 'earlier' };
  const tests = [
    { id: 'victim', name: 'later', causes: failing ? [cause] : [] },
    { id: 'culprit', name: 'earlier', causes: [] },
  ];
  const page = findingPage({ findings, tests }, id);
  const ids = (links) => links.map(({ id }) => id).join('+');
  return { ...page, chain: page.chain.map(ids), otherEffects: ids(page.otherEffects) };
}

const tree = { a: [], b: ['a'], c: ['b'], d: ['c'], e: ['c'], f: ['e'], g: ['a'] };

test('the chain runs from the failed test to its culprit, whichever link is looked at', () => {
  for (const id of ['a', 'c', 'f']) {
    expect(pageAmong(id, tree, 'f')).toMatchObject({
      failed: [{ id: 'victim', cause: { grounds: 'The failure names it.' } }],
      chain: ['f', 'e', 'c', 'b', 'a'],
      culprits: [{ id: 'culprit', deed: 'It left it behind.' }],
    });
  }
});

test('an effect that failed no test is no link of the chain, and a circle is told once', () => {
  expect(pageAmong('c', tree, 'c')).toMatchObject({
    chain: ['c', 'b', 'a'],
    otherEffects: 'd+e+f',
  });
  expect(pageAmong('d', tree, 'f')).toMatchObject({ failed: [], culprits: [] });
  expect(pageAmong('a', { a: ['b'], b: ['a'] })).toMatchObject({
    chain: ['a', 'b'],
    otherEffects: '',
  });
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
