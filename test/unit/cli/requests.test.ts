import { expect, test } from 'vitest';
import { InputError } from '../../../src/core/model/errors';
import { openFiles } from '../../support/run';

test('a request that breaks its schema is refused with the fields at fault', async () => {
  const { run } = await openFiles({ 'a.log': 'one\ntwo\n' });
  const error = await run.records({ query: 7, offset: -1, limit: 1 }).catch((error) => error);
  expect(error).toBeInstanceOf(InputError);
  expect(error.message).toMatch(/^Bad arguments to records\. query: .*string.*; offset: .*>=0/);
  expect((await run.records({ query: 'two', offset: 0, limit: 1 })).total).toBe(1);
});
