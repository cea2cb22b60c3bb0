import { expect, test } from 'vitest';
import { auditLine } from '../../support/audit-lines';
import { commandLine } from '../sharing/support';

const audit = auditLine({ verb: 'get' }) + auditLine({ verb: 'list', atSec: 1 });

test.each([
  [['triag', 'run'], /unknown command 'triag'.*triage/],
  [['triage', 'run', '--formt', 'json'], /unknown option '--formt'.*--format/],
  [['triage', 'no\nsuch'], /no such: it does not exist/],
  [['query', 'run', '--formt'], /unknown option '--formt'.*--format/],
  [['query', 'run', 'verb:get', '--formt', 'json'], /unknown option '--formt'.*--format/],
  [['query', 'run', 'verb:get', 'code:200'], /whole query in quotes/],
])('%j exits with 2 and gives the cause in one line', (args, cause) => {
  const { status, stdout, stderr } = commandLine({ 'run/audit.log': audit })(...args);
  expect([status, stdout]).toEqual([2, '']);
  expect(stderr).toMatch(/^inquest: .*\n$/);
  expect(stderr).toMatch(cause);
});

test.each(['-verb:get', '-Verb:get'])('%s is a query, not an option', (query) => {
  const inquest = commandLine({ 'run/audit.log': audit });
  expect(inquest('query', 'run', query, '--format', 'json').json()).toMatchObject({
    total: 1,
    records: [{ verb: 'list' }],
  });
});

test.each([[['query', 'run', '*']], [['latency', 'run']]])('%j says what it left out', (args) => {
  const inquest = commandLine({ 'run/audit.log': `${audit}{"kind":"Event","cut\n` });
  const { status, stderr } = inquest(...args);
  expect(status).toBe(0);
  expect(stderr).toMatch(/^inquest: audit.log:3: Skipped line 3/);
});
