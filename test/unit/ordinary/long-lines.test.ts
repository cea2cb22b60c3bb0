import { expect, test } from 'vitest';
import { maskSecrets } from '../../../src/core/model/secrets';
import { phrasesOfRules } from '../../../src/core/run/analysis';
import { openFiles } from '../../support/run';

// Work that grows with the square of these lengths would outlast the test's time limit.
const repeated = (piece: string, length: number) => `${piece.repeat(length / piece.length)}!`;
const PIECES = [' ', 'a', '1', '"', 'a/', 'a.', 'a=', '[', '{', '\\', '00:', '\x1b]'];
const FAILED = '<testsuite><testcase name="a"><failure>timed out</failure></testcase></testsuite>';

async function expectRead(messages: string[]) {
  const log = (header: string) => messages.map((message) => `${header} ${message}\n`).join('');
  const { store, triage } = await openFiles({
    'junit.xml': FAILED,
    'build-log.txt': log('E0310 09:00:00.000000       1 a.go:1]'),
    'journal.log': log('Mar 10 09:00:00 worker-1 systemd[1]:'),
  });
  expect(await store.find({})).toHaveLength(2 * messages.length);
  expect(triage.findings.length).toBeGreaterThan(0);
}

test('reads lines of a megabyte of one thing', () =>
  expectRead(PIECES.map((piece) => repeated(piece, 1e6))));

test('reads long lines of each phrase that a rule looks for', () =>
  expectRead(phrasesOfRules().map((phrase) => repeated(`${phrase} `, 200_000))));

test.each([...PIECES, 'password=', 'Bearer ', 'eyJ', '://a:', '"data":{'])(
  'masks a token after a megabyte of %j',
  (piece) => {
    const text = `${repeated(piece, 1e6)}\nAuthorization: Bearer Zk3vQ9xT1mWb7RyL0cHs5Np2`;
    expect(maskSecrets(text).slice(-60)).not.toContain('Zk3vQ9');
  },
);
