import { expect, it } from 'vitest';
import {
  audit,
  GRACEFUL,
  heartbeat,
  LATE_TEST,
  openJob,
  outcomes,
  shutdown,
} from '../../support/prow-run';

const title = `${LATE_TEST} before server shutdowns for external clients`;
const listing = (...ids) =>
  `The following requests arrived when apiserver was gracefully shutting down:\n${ids.join('\n')}\nmore details in audit log`;
const logs = {
  'master-0-audit-2026-03-10T09-31-01.000.log': [
    audit(59),
    audit(60, 200, { annotations: GRACEFUL }),
  ],
  'master-0-audit.log': [...heartbeat(), audit(62, 200, { annotations: GRACEFUL })],
};
const open = (result) => openJob({ events: shutdown(), logs, tests: { [title]: result } });

it('resolves audit IDs to their lines, in rotated files too', async () => {
  const job = await open(listing('id-60', 'id-62'));
  const [found] = job.of('audited-late-requests');
  expect(found.evidence[0]).toMatchObject({
    file: expect.stringContaining('09-31-01.000.log'),
    line: 2,
  });
  expect(found).toMatchObject({ severity: 'error' });
  expect(found.hints[0].message).toBe(
    'Failed, but no client was harmed: 2 late requests served (master-0)',
  );
});

it('says which IDs the run does not hold', async () => {
  const [found] = (await open(listing('id-59', 'id-404'))).of('audited-late-requests');
  expect(found.facts).toMatchObject({
    resolved: 1,
    unresolved: 1,
    outcomes: outcomes({ served: 1, unknown: 1 }),
  });
  expect(found.hints[0].message).not.toContain('no client was harmed');
});

it('is silent when the test passed', async () => {
  expect((await open('passed')).of('audited-late-requests')).toEqual([]);
});
