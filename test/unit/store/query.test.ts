import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { term } from '../../../src/core/model/query-text';
import { parseQuery } from '../../../src/core/store/query/parse';
import { START, auditLine, auditLog } from '../../support/audit-lines';
import { openFiles } from '../../support/run';

const files = {
  'master-0-audit.log': [
    auditLine({ atSec: 1, name: 'a' }),
    auditLine({ atSec: 3, name: 'ab', verb: 'delete', code: 504, tookSec: 60, user: 'system:gc' }),
    auditLine({ atSec: 5, name: 'b*', code: 429, tookSec: 1, user: 'o "quoted" (one)' }),
  ].join(''),
  'node/journal': [
    "Mar 10 09:00:02 worker-0 systemd[1]: dns.service: Failed with result 'timeout'.",
    'Mar 10 09:00:04 worker-0 kubelet[9]: E0310 09:00:04.000000       9 pod.go:1] Pull DENIED for "café"',
  ].join('\n'),
  'docker.log': `${JSON.stringify({ log: 'said "stop" twice\n', stream: 'stdout', time: '2026-03-10T09:00:06Z' })}\n`,
};

async function secondsMatching(query: string) {
  const { run } = await openFiles(files);
  const { records, total } = await run.records({ query, offset: 0, limit: 100 });
  expect(total).toBe(records.length);
  return records.map((record) => (record.time - START) / 1000);
}

test.each([
  ['', [1, 2, 3, 4, 5, 6]],
  ['source:journal', [2, 4]],
  ['name:a', [1]],
  ['name:a*', [1, 3]],
  ['name:*b', [3]],
  ['name:"b*"', [5]],
  ['name:"a*"', []],
  ['-name:*', [2, 4, 6]],
  ['verb:DELETE', [3]],
  ['-verb:get source:audit', [3]],
  ['user:system:*', [3]],
  [term('user', 'o "quoted" (one)'), [5]],
  ['name:a OR name:b*', [1, 5]],
  ['-name:a*', [2, 4, 5, 6]],
  ['-node:master-0', [2, 4, 6]],
  ['-(code:200 OR code:429)', [2, 3, 4, 6]],
  ['-code:200', [2, 3, 4, 5, 6]],
  ['code:5xx', [3]],
  ['code:>=429', [3, 5]],
  ['code:<429', [1]],
  ['duration:>1s', [3]],
  ['duration:>=1s', [3, 5]],
  ['duration:<20ms', [1]],
  ['after:2026-03-10T09:00:03Z before:2026-03-10T10:00:05+01:00', [3, 4]],
  ['unit:dns', [2]],
  ['node:master-0 level:metadata code:200', [1]],
  ['file:journal', [2, 4]],
  ['file:*.log -source:audit', [6]],
  ['denied', [4]],
  ['CAFÉ', [4]],
  ['"failed with result"', [2]],
  ['"said \\"stop\\""', [6]],
  ['/^Pull \\w+/', [4]],
  ['/denied/', []],
  ['/denied/i', [4]],
  ['/api/v1/namespaces/shop/pods/ab', [3]],
  ['code:200 OR code:504 name:b', [1]],
  ['(code:200 OR code:504) AND name:ab', [3]],
  ['-(source:audit OR timeout) NOT twice', [4]],
])('%s', async (query, seconds) => {
  expect(await secondsMatching(query)).toEqual(seconds);
});

describe('a bad query says where it is wrong', () => {
  test.each([
    ['verb:get namspace:a', 'namspace', 'Did you mean "namespace"?'],
    ['a (b OR c', '(', 'never closed'],
    ['a) b', ')', 'closes nothing'],
    ['a "b c', '"b c', 'never closed'],
    ['code:teapot', 'teapot', '404, 5xx'],
    ['duration:>soon', '>soon', '>1s'],
    ['after:noon', 'noon', 'ISO 8601'],
    ['source:audits', 'audits', 'audit, journal'],
    ['verb: get', 'verb:', 'needs a value'],
    ['/a(/', '/a(/', 'Invalid regular expression'],
    ['a OR OR b', 'O', 'missing'],
  ])('%s', (query, marked, message) => {
    expect.assertions(2);
    try {
      parseQuery(query);
    } catch (error) {
      expect(query.slice(error.start, error.end)).toBe(marked);
      expect(error.message).toContain(message);
    }
  });
});

test('counts by a field, with null for records that lack it', async () => {
  const { run } = await openFiles(files);
  expect(await run.countBy({ query: '', field: 'verb', withRanges: true })).toEqual({
    total: 6,
    groups: [
      { value: null, count: 3, range: { from: START + 2000, to: START + 6000 } },
      { value: 'get', count: 2, range: { from: START + 1000, to: START + 5000 } },
      { value: 'delete', count: 1, range: { from: START + 3000, to: START + 3000 } },
    ],
  });
  await expect(run.countBy({ query: '', field: 'vreb' })).rejects.toThrow('Did you mean "verb"');
});

test('draws a histogram by status', async () => {
  const { run } = await openFiles(files);
  const range = { from: START + 1000, to: START + 5000 };
  const { series } = await run.histogram({ query: 'code:*', range, buckets: 2, splitBy: 'status' });
  expect(series).toEqual([
    { value: '2xx', counts: [1, 0] },
    { value: '429', counts: [0, 1] },
    { value: '5xx', counts: [0, 1] },
  ]);
});

test('finds the record on a line, its place in a selection, and its request', async () => {
  const { run } = await openFiles(files);
  const record = await run.record({ file: 'master-0-audit.log', line: 2 });
  expect(await run.offsetAtTime({ query: '', time: record.time })).toBe(2);
  const { query } = record.related.find(({ label }) => label === 'Same request');
  expect((await run.records({ query, offset: 0, limit: 9 })).records).toMatchObject([{ line: 2 }]);
});

test('a text search finds every match in a large file', async () => {
  const fields = (i) => ({ atSec: i, name: i % 7 ? 'web' : 'Needle' });
  const { run } = await openFiles({ 'audit.log': auditLog(7000, fields) });
  expect((await run.records({ query: 'needle', offset: 0, limit: 1 })).total).toBe(1000);
});

test('a phrase is found in the lines that hold it, whatever its case, place and colour', async () => {
  const word = fc.string({ unit: fc.constantFrom(...'abAB@`[{ 0'), maxLength: 70 });
  const lines = fc.sample(word, { numRuns: 400, seed: 1 }).map((text) => `x${text}x`);
  const painted = lines.map((text, n) => (n % 9 ? text : [...text].join('\x1b[0m')));
  const { run, store } = await openFiles({ 'a.log': painted.join('\n') });
  const linesWith = (test) => lines.flatMap((text, n) => (test(text) ? n + 1 : []));
  for (const phrase of ['aB', '@`', '{[a', 'Bx', 'xa', 'xx', ...lines.slice(0, 30)]) {
    const { records } = await run.records({ query: `"${phrase}"`, offset: 0, limit: 400 });
    const inAnyCase = linesWith((text) => text.toLowerCase().includes(phrase.toLowerCase()));
    expect(records.map(({ line }) => line)).toEqual(inAnyCase);
    const exact = await store.find({ phrases: [phrase, 'Error syncing pod'] });
    expect(exact.map(({ line }) => line)).toEqual(linesWith((text) => text.includes(phrase)));
  }
});

test.each([
  ['audit.log', (text) => text],
  ['audit.log.gz', gzipSync],
])('a few records of %s read as they do among all the others', async (name, pack) => {
  const fields = (i) => ({
    atSec: i,
    name: `web-${i}`,
    code: i % 2 ? 200 : 500,
    user: `u${i % 5}`,
  });
  const { store } = await openFiles({ [name]: pack(auditLog(5000, fields)) });
  const ids = await store.selectInFileOrder({});
  const rows = [4999, 0, 2500, 301];
  const few = await store.read(rows.map((row) => ids[row]));
  expect(few[2]).toMatchObject({ line: 2501, name: 'web-2500', code: 500, user: 'u0' });
  const all = await store.read(ids);
  expect(few).toEqual(rows.map((row) => all[row]));
});

test('a text search can be cancelled', async () => {
  const { run } = await openFiles({ 'audit.log': auditLog(20_000) });
  const stop = new AbortController();
  const search = run.records({ query: '/\\w+nowhere/', offset: 0, limit: 1 }, stop.signal);
  setImmediate(() => stop.abort());
  await expect(search).rejects.toMatchObject({ name: 'AbortError' });
});

test('a pattern that backtracks for ever is refused', async () => {
  const { run } = await openFiles({ 'build.log': `${'a'.repeat(200)}!\n` });
  await expect(run.records({ query: '/(a+)+b/', offset: 0, limit: 1 })).rejects.toThrow(
    /took over 3 s on part of build.log/,
  );
});
