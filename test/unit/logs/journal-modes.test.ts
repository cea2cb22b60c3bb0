import { expect, test } from 'vitest';
import { auditLog } from '../../support/audit-lines';
import { crashLoop, MODES, printed, WRAPPERS } from '../../support/journal-modes';
import { openFiles } from '../../support/run';

const loop = crashLoop();
const managers = loop.filter(({ tag }) => tag === 'systemd');
const UNTIMED = ['cat', 'short-monotonic'];

async function expectClean(files, modeOf) {
  const { store, triage } = await openFiles(files);
  expect(triage.files.flatMap((file) => file.problems)).toEqual([]);
  for (const file of Object.keys(files)) {
    const found = await store.find({ file, program: 'systemd', unit: 'relay.service' });
    const second = (time) => (time === null ? null : new Date(time).toISOString().slice(5, 19));
    expect(found.map(({ message, time }) => [file, message, second(time)])).toEqual(
      managers.map(({ message, time }) => [
        file,
        message,
        UNTIMED.includes(modeOf(file)) ? null : second(time),
      ]),
    );
    expect(found.map(({ id }) => id)).toEqual(found.map(({ id }) => id).sort((a, b) => a - b));
  }
}

test.each(Object.keys(MODES))('%s gives the same entries, also with -r', async (mode) => {
  await expectClean({ 'a.log': printed(loop, mode) }, () => mode);
  await expectClean({ 'r.log': printed(loop.toReversed(), mode) }, () => mode);
});

test.each(Object.entries(WRAPPERS))('%s hides no mode', async (_, prefix) => {
  for (const mode of Object.keys(MODES)) {
    await expectClean({ [`${mode}.log`]: printed(loop, mode, prefix) }, () => mode);
  }
});

test.each(Object.entries(WRAPPERS))('%s hides no other log', async (_, prefix) => {
  const wrap = (text) => text.replace(/^(?=.)/gm, prefix);
  const { store } = await openFiles({
    'a.log': wrap(
      'E0310 09:53:48.000000 1 main.go:7] lost\n--- FAIL: TestA\n    a_test.go:9: no\n',
    ),
    'b.log': wrap(auditLog(3)),
  });
  const lines = await store.find({ file: 'a.log' });
  expect(lines.map(({ message }) => message)).toEqual([
    'lost',
    '--- FAIL: TestA',
    '    a_test.go:9: no',
  ]);
  expect(await store.select({ source: 'audit' })).toHaveLength(3);
});

test('a reversed journal is still read by its own line numbers', async () => {
  const { store } = await openFiles({ 'r.log': printed(loop.toReversed()) });
  expect(
    (await store.readLines('r.log', 2, 3)).map(({ line, message }) => [line, message]),
  ).toEqual([
    [2, loop.at(-2).message],
    [3, loop.at(-3).message],
  ]);
  expect(store.row(store.recordAt('r.log', 4)).line).toBe(4);
  const restarts = await store.find({ phrases: ['Scheduled restart job'] });
  expect(restarts.map(({ line }) => line)).toEqual([26, 20, 14, 8, 2]);
});

test('a reversed journal that a console log quotes is put in order, and the log is not', async () => {
  const around = (text) => `=== RUN TestA\n${'step\n'.repeat(20)}${text}--- FAIL: TestA\n`;
  const { store } = await openFiles({ 'build-log.txt': around(printed(loop.toReversed())) });
  const all = await store.read(await store.selectInFileOrder({}));
  expect(all.slice(21, -1).map(({ message }) => message)).toEqual(loop.map((one) => one.message));
  expect([all[0].line, all.at(-1).line]).toEqual([1, 52]);
});

test('a program that says "Starting" is not systemd', async () => {
  const { store } = await openFiles({
    'a.log': 'Starting server...\nweb.service: ready\nStopped.\n',
  });
  expect(await store.select({ program: 'systemd' })).toEqual([]);
});

test('Open vSwitch lines have their level', async () => {
  const { store } = await openFiles({
    'ovs.log': [
      '2026-03-10T09:00:01.123Z|00012|bridge|INFO|added interface eth0',
      '2026-03-10T09:00:02.123Z|00002|timeval(handler5)|WARN|Unreasonably long 1200ms poll interval',
      'Mar 10 09:00:03 pine-1 ovs-vswitchd[9]: ovs|00013|netdev|ERR|no such device',
      '2026-03-10T09:00:04.123Z|00014|daemon|EMER|cannot fork\n',
    ].join('\n'),
  });
  expect((await store.find({})).map(({ level, message }) => [level, message])).toEqual([
    ['info', 'added interface eth0'],
    ['warning', 'Unreasonably long 1200ms poll interval'],
    ['error', 'no such device'],
    ['fatal', 'cannot fork'],
  ]);
});

const startsIn = async (files) =>
  (await openFiles(files)).triage.findings
    .filter(({ rule }) => rule === 'restart-loop')
    .map(({ facts }) => `${facts.starts} starts on ${facts.node}`);

test.each([
  '        ',
  '    node_test.go:41: ',
  '    azure-arm: ',
  '#12 4.512 ',
  'INFO[0042] ',
  'journal.log:',
])('a journal is read behind %j', async (prefix) => {
  for (const mode of ['short', 'short-iso', 'short-full']) {
    expect(await startsIn({ 'a.log': printed(loop, mode, prefix) })).toEqual([
      '5 starts on pine-1',
    ]);
  }
});

test('a test that quotes a journal keeps it in its failure', async () => {
  const quoted = printed(loop, 'short', '        ');
  const log = `--- FAIL: TestA (9.00s)\n    a_test.go:9: the relay is down:\n${quoted}FAIL\n`;
  const { triage } = await openFiles({ 'a.log': log });
  expect(triage.tests[0].failure).toContain(quoted.trim().split('\n').at(-1).trim());
});

test('a journal printed in two modes into one file counts once', async () => {
  const twice = printed(loop) + printed(loop, 'short-iso');
  expect(await startsIn({ 'a.log': twice })).toEqual(['5 starts on pine-1']);
});

test('a reversed journal with no headers ends as it really did', async () => {
  const refused = { message: 'relay.service: Start request repeated too quickly.' };
  const chatty = [...loop, refused].flatMap((entry) => [entry, { message: 'tick' }]);
  const { triage } = await openFiles({ 'a.log': printed(chatty.toReversed(), 'cat') });
  expect(triage.findings[0].facts).toMatchObject({ starts: 5, outcome: 'stopped-by-limit' });
});
