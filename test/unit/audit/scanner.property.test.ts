import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { auditFormats } from '../../../src/core/formats/audit';
import { LineParser } from '../../../src/core/formats/audit/line-parser';
import { readEvents } from '../../../src/core/formats/audit/read-events';
import { anyLog, DAMAGE, spliced } from './arbitrary-lines';
import { readWithNdjson } from './reference';
import { event, line, read } from './support';

const [format] = auditFormats;

async function expectSameAsNdjson(bytes, blockBytes) {
  const { rows, texts, skipped } = await read(bytes, { format, blockBytes });
  expect({ rows, events: texts.map((text) => JSON.parse(text)), skipped }).toEqual(
    readWithNdjson(bytes),
  );
}

test('gives the records and the skipped lines that ndjson gives', async () => {
  await fc.assert(fc.asyncProperty(anyLog, fc.integer({ min: 1, max: 8000 }), expectSameAsNdjson));
});

test('an object that comes again gives what it gave, and only under the same key', async () => {
  const same = { username: 'alice', code: 503, reason: 'x', 'openshift.io/unready': '' };
  const objects = [
    ...[same, { ...same, username: 'alicf' }, { ...same, code: 504 }, {}, null],
    // These two are alike up to their first closing brace.
    ...['bob', 'eve'].map((username) => ({ extra: { a: 1 }, username, code: username.length })),
    { ...same, pad: 'x'.repeat(700) },
  ];
  const object = fc.constantFrom(...objects);
  const changes = fc.record({ user: object, responseStatus: object, annotations: object });
  await fc.assert(
    fc.asyncProperty(fc.array(changes, { size: 'medium' }), (all) =>
      expectSameAsNdjson(Buffer.from(all.map((one) => `${line(one)}\n`).join(''))),
    ),
  );
});

test('agrees with ndjson on every one-byte change to a line', async () => {
  const requestObject = { a: [-1.5e-7, 0, true, false, null, {}, []], b: 'x\n\u0001"é' };
  const bytes = Buffer.from(line({ objectRef: {}, requestObject }));
  const lines = [];
  for (let at = 1; at < bytes.length; at++) {
    for (const damage of DAMAGE) lines.push(spliced(bytes, at, 1, damage), Buffer.from('\n'));
  }
  await expectSameAsNdjson(Buffer.concat(lines));
});

test('reads a line that crosses the end of its input window at any byte', async () => {
  const crossing = `${line({ verb: 'list' })}\r\n`;
  const room = (512 << 10) - line({ pad: '' }).length - 1;
  for (let inside = -1; inside <= crossing.length + 1; inside++) {
    const log = `${line({ pad: 'x'.repeat(room - inside) })}\n${crossing}${line({ verb: 'watch' })}\n`;
    const { rows, texts, lineEnds } = await read(log, { format });
    expect(rows.map((row) => `${row.line} ${row.verb}`)).toEqual(['1 get', '2 list', '3 watch']);
    expect([texts[1], lineEnds]).toEqual([crossing.trim(), 3]);
  }
});

test('reads a prefix as the line parser does', async () => {
  function WithoutScanner(listener) {
    const parser = new LineParser(listener);
    return { push: (next) => parser.push(next), end: () => parser.end() };
  }
  const slow = { read: (input, sink) => readEvents(WithoutScanner, input, sink) };
  const parts = ['master-0', '.', '-', 'A', '2026-03-10T09:00:00', '.123456789', 'Z', '+00:00'];
  const word = fc.array(fc.constantFrom(...parts), { maxLength: 3 }).map((list) => list.join(''));
  const prefix = fc.tuple(word, fc.constantFrom('', ' ', '  ', ' stdout F ', ' stdout P '));
  await fc.assert(
    fc.asyncProperty(fc.array(prefix, { size: 'medium' }), async (prefixes) => {
      const log = prefixes.map((words) => `${words.join('')}${line()}\n`).join('');
      const [fast, expected] = [await read(log, { format }), await read(log, { format: slow })];
      expect([fast.rows, fast.skipped.sort()]).toEqual([expected.rows, expected.skipped.sort()]);
    }),
  );
});

test('needs no JSON.parse for ordinary lines, in any key order or envelope', async () => {
  const sorted = JSON.stringify(Object.fromEntries(Object.entries(event()).sort()));
  const lines = [
    line(),
    sorted,
    sorted.replaceAll('":', '": ').replaceAll(',"', ', "'),
    line({ requestObject: { verb: 'decoy', text: 'é\n"' } }),
    `master-0 ${line()}`,
    `2026-03-10T09:00:01.123456789+00:00 stdout F ${line()}\r`,
  ];
  const parse = vi.spyOn(JSON, 'parse');
  const { rows } = await read(`${lines.join('\n')}\n`, { format });
  const calls = parse.mock.calls.length;
  parse.mockRestore();
  expect([calls, rows.map((row) => row.verb)]).toEqual([0, lines.map(() => 'get')]);
});
