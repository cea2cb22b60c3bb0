import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { auditLine, auditLog } from '../../support/audit-lines';
import { crashLoop, MODES, printed } from '../../support/journal-modes';
import { openFiles, openPath, tempFolder } from '../../support/run';

const loop = crashLoop({ starts: 12 });
const messages = (entries) => entries.map(({ message }) => message);
const crlf = (text) => text.replaceAll('\n', '\r\n');

async function told(files) {
  const { store } = await openFiles(files);
  return messages(await store.find({ unit: (unit) => unit.startsWith('relay') }));
}

describe('a journal', () => {
  test('that grows each time it is printed counts once', async () => {
    const dumps = [1, 2, 7, 12].map(
      (starts) => `+ journalctl\n${printed(loop.slice(0, 6 * starts))}`,
    );
    expect(await told({ 'provision.log': dumps.join('') })).toEqual(messages(loop));
  });

  test('joined to itself counts once', async () => {
    expect(await told({ 'a.log': printed(loop).repeat(3) })).toEqual(messages(loop));
  });

  test('printed twice within one second counts once', async () => {
    const brief = crashLoop({ starts: 3, cycleMs: 50 });
    expect(await told({ 'a.log': `$ journalctl\n${printed(brief)}`.repeat(2) })).toEqual(
      messages(brief),
    );
  });

  test.each(Object.keys(MODES))('beside its %s form counts once', async (mode) => {
    const files = { 'a.log': printed(loop, 'short-iso'), 'b.log': crlf(printed(loop, mode)) };
    expect(await told(files)).toEqual(messages(loop));
  });

  test('is whole and in order wherever it is rotated, with or without an overlap', async () => {
    const cut = fc.integer({ min: 7, max: loop.length - 7 });
    await fc.assert(
      fc.asyncProperty(cut, fc.oneof(fc.constant(0), fc.nat(30)), async (at, overlap) => {
        const newer = printed(loop.slice(Math.max(1, at - overlap)));
        const files = { syslog: newer, 'syslog.1.gz': gzipSync(printed(loop.slice(0, at))) };
        expect(await told(files)).toEqual(messages(loop));
      }),
      { numRuns: 40 },
    );
  });

  test('keeps a line that was really written twice', async () => {
    const twice = loop.flatMap((entry) => (entry.pid === 1 ? entry : [entry, entry]));
    const files = { 'a.log': printed(twice), 'tail.log': printed(twice.slice(-30)) };
    expect(await told(files)).toEqual(messages(twice));
  });

  test('of another host, or of another machine with the same name, is no copy', async () => {
    const files = {
      'a/journal.log': printed(loop),
      'b/journal.log': printed(crashLoop({ starts: 12, host: 'pine-2' })),
      'c/journal.log': printed(crashLoop({ starts: 12, fromMs: 61_300 })),
    };
    const { store } = await openFiles(files);
    expect(await store.select({})).toHaveLength(3 * loop.length);
  });

  test('quoted in a console log is found once, and the log can still be read whole', async () => {
    const { store } = await openFiles({
      'build-log.txt': `${'step\n'.repeat(20)}${printed(loop.slice(-10))}done\n`,
      'journal.log': printed(loop),
    });
    expect(await store.select({ file: 'build-log.txt' })).toHaveLength(21);
    expect(await store.readLines('build-log.txt', 1, 99)).toHaveLength(31);
  });
});

describe('an audit event', () => {
  const lines = auditLog(500).split(/(?<=\n)/);

  test('counts once beside a tail, a repeat and another shape, also from the cache', async () => {
    const run = tempFolder({
      'a-tail.log': lines.slice(-300).join('') + auditLine({ atSec: 900 }),
      'audit.log': [...lines, ...lines.slice(10, 20)].join(''),
      'pretty.json': JSON.stringify(JSON.parse(lines[7]), null, 2),
    });
    const cacheDir = tempFolder();
    for (const { store, triage } of [
      await openPath(run, { cacheDir }),
      await openPath(run, { cacheDir }),
    ]) {
      expect(triage.records.audit).toBe(501);
      expect(await store.select({ source: 'audit' })).toHaveLength(501);
      expect(store.segments().flatMap((segment) => [...segment.times()])).toHaveLength(501);
      expect(triage.files.map((file) => [file.records, file.repeatedRecords])).toEqual([
        [1, 300],
        [500, 10],
        [0, 1],
      ]);
    }
  });

  test('is not a repeat of another stage, or of what a second server logged', async () => {
    const line = auditLine({ id: 'one' });
    const others = [
      line.replace('ResponseComplete', 'ResponseStarted'),
      auditLine({ id: 'one', atSec: 0.002 }),
    ];
    const { triage } = await openFiles({ 'audit.log': [line, ...others].join('') });
    expect(triage.records.audit).toBe(3);
  });
});

describe('a file', () => {
  test.each([
    [
      'junit.xml',
      '<testsuite>\n<testcase name="a"><failure>no</failure></testcase>\n</testsuite>\n',
    ],
    ['a.log', 'E0310 09:00:00.000000 1 a.go:1] one\nE0310 09:00:01.000000 1 a.go:1] two\n'],
    ['console.txt', '--- FAIL: TestA (0.00s)\nFAIL\n'],
  ])('with other line ends is a copy: %s', async (name, text) => {
    const { triage } = await openFiles({ [name]: text, [`windows/${name}`]: crlf(text) });
    expect(triage.files.map((file) => file.duplicateOf)).toEqual([null, name]);
  });

  test('of a few lines with no times may be written twice', async () => {
    const { triage } = await openFiles({
      'current.log': 'no config\n',
      'previous.log': 'no config\n',
    });
    expect(triage.records.log).toBe(2);
  });
});

test('a log printed twice into one file counts once, if its stamps are fine enough to tell', async () => {
  const found = async (fraction) => {
    const log = [1, 2].map((sec) => `2026-03-10T09:00:0${sec}${fraction}Z lease lost\n`).join('');
    const { store } = await openFiles({ 'a.log': log + log });
    return (await store.find({})).map(({ line }) => line);
  };
  expect(await found('.123456')).toEqual([1, 2]);
  expect(await found('')).toEqual([1, 3, 2, 4]);
});
