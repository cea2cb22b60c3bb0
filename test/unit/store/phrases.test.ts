import { expect, onTestFinished, test } from 'vitest';
import { indexRun } from '../../../src/core/indexing';
import { RunFolder } from '../../../src/core/indexing/cache/run-folder';
import { tempFolder } from '../../support/run';

const LOG = [
  'I0310 09:00:00.000000       1 a.go:1] lease was lost',
  'I0310 09:00:01.000000       1 a.go:1] lease was kept',
  'I0310 09:00:02.000000       1 a.go:1] lease \x1b[31mwas\x1b[0m lost',
  'I0310 09:00:03.000000       1 a.go:1] "Gave up" err=<',
  '\tlease was lost',
  ' >',
  'I0310 09:00:04.000000       1 a.go:1] LEASE WAS LOST',
].join('\n');

test.each([
  ['the index', ['lease was lost']],
  ['the index of short phrases', ['s lost', 'Gave up']],
  ['a scan', []],
])('%s finds a phrase, also in colour or on a continuation line', async (_, phrases) => {
  const runPath = tempFolder({ 'server.log': LOG });
  const { store } = await indexRun(runPath, new RunFolder(tempFolder(), runPath), { phrases });
  onTestFinished(() => store.close());
  const records = await store.find({ phrases: [phrases[0] ?? 'lease was lost'] });
  expect(records.map((record) => record.line)).toEqual([1, 3, 4]);
});
