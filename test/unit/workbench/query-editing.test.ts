import { expect, test } from 'vitest';
import { filterOn, toggleFilter } from '../../../webview/workbench/records/query-editing';
import { suggest } from '../../../webview/workbench/records/suggestions';

test.each([
  ['', 'include', 'verb:get'],
  ['timeout', 'exclude', 'timeout -verb:get'],
  ['a verb:get b', 'include', 'a b'],
  ['a verb:get b', 'exclude', 'a -verb:get b'],
  ['a OR b', 'include', '(a OR b) verb:get'],
  ['verb:get OR b', 'include', '(verb:get OR b) verb:get'],
  ['(verb:get OR b)', 'include', '(verb:get OR b) verb:get'],
  ['"x verb:get OR y"', 'include', '"x verb:get OR y" verb:get'],
  ['/x (verb:get/ verb:get', 'include', '/x (verb:get/'],
])('%j with %s verb get is %j', (query, filter, expected) => {
  expect(toggleFilter(query, 'verb', 'get', filter)).toBe(expected);
});

test('a value with spaces and quotes is found again in the query', () => {
  const value = 'curl/8 (a "b")';
  expect(filterOn(toggleFilter('x', 'agent', value, 'exclude'), 'agent', value)).toBe('exclude');
});

/** `|` marks the caret, before and after. */
async function completions(marked, history = []) {
  const fetchValues = async (_, part) =>
    ['master-0', 'my node']
      .filter((value) => value.includes(part))
      .map((value) => ({ value, count: 1 }));
  const found = await suggest(marked.replace('|', ''), marked.indexOf('|'), {
    history,
    moment: 0,
    fetchValues,
  });
  return found.map(({ query, caret }) => `${query.slice(0, caret)}|${query.slice(caret)}`);
}

test.each([
  ['x -no|', ['x -node:|']],
  ['(node:ma| OR b)', ['(node:master-0 |OR b)']],
  ['node:"my |', ['node:"my node" |']],
  ['duration:>1|', ['duration:>100ms |', 'duration:>1s |']],
  ['after:|', ['after:1970-01-01T00:00:00Z |']],
  ['"no|', []],
  ['/no|', []],
  ['constructor:|', []],
])('completes %j', async (marked, expected) => {
  expect(await completions(marked)).toEqual(expected);
});

test('an empty query offers history first', async () => {
  expect((await completions('|', ['code:5xx'])).slice(0, 2)).toEqual(['code:5xx|', 'source:|']);
});
