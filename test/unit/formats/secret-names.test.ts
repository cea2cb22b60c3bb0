import { expect, test } from 'vitest';
import { openFiles } from '../../support/run';

test('a file that only its name shows to be a secret is not indexed', async () => {
  const { store } = await openFiles({
    'auth/kubeadmin-password': 'made-up-words',
    '.env': 'DB=made-up\n',
    '.netrc': 'machine example.test login me\n',
    'jobs/reset-password': '2026-03-10T09:00:00Z done\n',
    'password.log': 'asked for one\n',
  });
  const indexed = (await store.find({})).map(({ file }) => file);
  expect(indexed.sort()).toEqual(['jobs/reset-password', 'password.log']);
});
