import path from 'node:path';
import { expect, test } from 'vitest';
import { gzip, tar } from '../../support/archives';
import { openFiles, tempFolder } from '../../support/run';
import { FORMS } from './forms';
import { readingOf } from './reading';
import { SAMPLES } from './samples';

const sample = (name: string) => SAMPLES.find((each) => each.name.startsWith(name))!.text;

async function read(name: string, text: string) {
  return readingOf((await openFiles({ [name]: text, 'readable.log': 'a' })).store, name);
}

test.each([
  ['events.json', /\s*}/, ',}', /not valid JSON/],
  ['events.json', '"kind": "Event"', '"kind": "event"', /fields of an Event but another kind/],
  ['events.yaml', 'kind: Event\n', 'kind: EVENT\n', /fields of an Event but another kind/],
  ['machines.json', /\s*}/, ',}', /not valid JSON/],
  ['APIResponsiveness', '"unit": "ms"', '"unit": "MS"', /three percentiles/],
])('a mistake in %s costs one item, and is listed', async (name, from, to, problem) => {
  const count = ({ records, documents }: typeof clean) => records.length + documents.length;
  const clean = await read(name, sample(name));
  const changed = await read(name, sample(name).replace(from, to));
  expect(changed.problems).toEqual([expect.stringMatching(problem)]);
  expect(count(changed)).toBe(count(clean) - 1);
});

test('a trailing comma in a small document is listed, and one in a string is not', async () => {
  const { problems } = await read('finished.json', '{"timestamp": 1773140400, "passed": false,}');
  expect(problems).toEqual([expect.stringContaining('not valid JSON')]);
  expect((await read('a.json', '{"pattern": "a{2,}"}')).problems).toEqual([]);
});

test('metrics may end their lines in spaces', async () => {
  const text = sample('metrics');
  expect(await read('m', text.replaceAll('\n', ' \n'))).toEqual(await read('m', text));
});

test.each([
  'I0310 09:00:01.000000       1 a.go:1] last words: E0310 09:00:00.000000       1 b.go:2] no',
  'I0310 09:00:01.000000       1 a.go:1] "Exit" log="a\\nE0310 09:00:00.000000       1 b.go:2] no"',
  'Mar 10 09:00:01 worker-1 dns[7]: it said#012Mar 10 09:00:00 worker-1 dns[6]: no',
  '2026-03-10T09:00:01Z INFO saved snapshot2026-03-10T09:00:00Z.db in 1s',
])('a line that quotes another is one record: %s', async (line) => {
  const { records, problems } = await read('a.log', `${line}\n`);
  expect([records.length, problems]).toEqual([1, []]);
});

test('a carriage return ends lines only where no line feed does', async () => {
  const long = 'a'.repeat(2000);
  const { store } = await openFiles({
    'a.tar': tar({ old: `${long}\rb\r`, zipped: gzip('c\rd\r\re'), bar: `${long}\rdone\n` }),
  });
  const records = await store.find({});
  expect(
    records.map(({ file, line, message }) => `${file}:${line} ${message.slice(0, 4)}`).sort(),
  ).toEqual([
    'a.tar!bar:1 done',
    'a.tar!old:1 aaaa',
    'a.tar!old:2 b',
    'a.tar!zipped:1 c',
    'a.tar!zipped:2 d',
    'a.tar!zipped:4 e',
  ]);
});

test('a cluster-info dump gives its Events as events, between its log lines', async () => {
  const events = (await read('events.json', sample('events.json'))).records;
  const { records } = await read('dump.txt', sample('dump.txt'));
  expect(records.filter(({ source }) => source === 'event')).toEqual(events);
  expect(records.filter(({ message }) => message.includes('involvedObject'))).toEqual([]);
  expect(records.at(-2)).toMatchObject({ source: 'log', pod: 'web', level: 'info' });
});

test.each(['a BOM', 'CRLF', 'CR alone', 'UTF-16', 'big-endian UTF-16'])(
  'a signature file is read with %s',
  async (form) => {
    const yaml = 'version: 1\nsignatures:\n  - name: Synced\n    query: volumes\n';
    const file = path.join(tempFolder({ 'known.yaml': FORMS[form]!(yaml) }), 'known.yaml');
    const { run } = await openFiles({ 'a.log': sample('klog') });
    const { findings, problems } = await run.triage({ signatureFiles: [file] });
    expect([findings[0]?.facts, problems]).toMatchObject([{ name: 'Synced', matches: 6 }, []]);
  },
);

test('a line glued to a cut header is read', async () => {
  const { records } = await read('a.log', sample('klog').replace(/(I0310 09):00:03.*\n/, '$1'));
  expect(records.map(({ message }) => message.match(/web\d|^I0310 09$/)?.[0])).toEqual([
    'web1',
    'web2',
    'I0310 09',
    'web4',
    'web5',
    'web6',
  ]);
});

test('a JSON log may be cut just before its level', async () => {
  const { records, problems } = await read('a.log', `${sample('zap')}{"level":"`);
  expect([records.length, problems]).toEqual([7, []]);
});
