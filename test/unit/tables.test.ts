import { expect, it } from 'vitest';
import { comparisons, standalone, withRun } from '../../src/core';
import { report } from '../support/journal';
import { tempFolder } from '../support/run';

const open = () => {
  const cacheDir = tempFolder();
  return comparisons({ withRun: (path, work) => withRun(path, { cacheDir }, work) });
};

it('refuses a request of any table that does not fit its schema', async () => {
  await expect(standalone.unit({ unit: 7 })).rejects.toThrow('Bad arguments to unit. unit:');
  await expect(open().compare({ runs: [], workspace: {} })).rejects.toThrow(
    'Bad arguments to compare. runs:',
  );
});

it('compares a run with a passing one in a reply that can be sent to another process', async () => {
  const [failed, passing] = ['it broke', null].map((failure) =>
    tempFolder({ 'report.xml': report({ TestJoin: failure }) }),
  );
  const comparison = await open().compare({ runs: [failed], passing, workspace: {} });
  expect(structuredClone(comparison).runs[0].difference.tests).toMatchObject([
    { test: { name: 'TestJoin', status: 'failed' }, before: 'passed' },
  ]);
});
