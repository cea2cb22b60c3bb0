import fc from 'fast-check';
import { expect, test } from 'vitest';
import { formats } from '../../../src/core/formats';
import type { Sink } from '../../../src/core/formats/format';
import { maskSecrets } from '../../../src/core/model/secrets';
import { parseSignatures } from '../../../src/core/signatures/file';
import { ColumnArrays, RecordBuffer } from '../../../src/core/store/record-buffer';
import { SAMPLES } from './samples';

const PIECES = [
  ...'\n\r\0"\\{}[]:,-&<>#*! ',
  '\x1b[0m',
  'null',
  '1e999',
  '__proto__',
  '---\n',
  'é',
];

/** Cuts a stretch out of `text`, or puts a piece or another stretch in its place, a few times. */
function damaged(text: string) {
  const place = fc.nat(text.length);
  const stretch = place.map((at) => text.slice(at, at + 80));
  const edit = fc.tuple(
    place,
    fc.constantFrom(0, 1, 9, 200, 1e6),
    fc.oneof(fc.constantFrom('', ...PIECES), stretch),
  );
  return fc
    .array(edit, { minLength: 1, maxLength: 4 })
    .map((edits) =>
      edits.reduce(
        (all, [at, lost, piece]) => all.slice(0, at) + piece + all.slice(at + lost),
        text,
      ),
    );
}

const arrays = new ColumnArrays();

/** Reads a file as the indexer would, and gives every line and stretch that the reader names. */
async function placesIn(path: string, text: string) {
  const bytes = Buffer.from(text);
  const head = { path, bytes, text, complete: true };
  const format = formats.find((each) => each.recognises(head))!;
  const lines: number[] = [];
  const ends: number[] = [];
  let buffer: RecordBuffer | undefined;
  const sink: Sink = {
    records: (source) => (buffer ??= new RecordBuffer(source, arrays, sink.batch)),
    batch({ count, line, offset, length }) {
      for (let row = 0; row < count; row++) {
        lines.push(line[row]!);
        ends.push(offset[row]! + length[row]!);
      }
    },
    document: (_, line) => lines.push(line),
    skipLine: (line) => lines.push(line),
    problem: (_, line) => lines.push(line ?? 1),
    ...{ countItems() {}, countLines() {}, noteDate() {}, noteZone() {} },
  };
  async function* blocks() {
    if (bytes.length > 0) yield { bytes, offset: 0 };
  }
  await format.read({ head, lines: blocks, chunks: blocks }, sink);
  buffer?.flush();
  return { lines, ends };
}

test.each(SAMPLES)('damage to $name never throws, nor leads outside the file', ({ name, text }) =>
  fc.assert(
    fc.asyncProperty(damaged(text.slice(0, 3000)), async (changed) => {
      const { lines, ends } = await placesIn(name, changed);
      const lineCount = changed.split(/\r\n?|\n/).length;
      expect(lines.filter((line) => !(line >= 1 && line <= lineCount))).toEqual([]);
      expect(ends.filter((end) => !(end <= Buffer.byteLength(changed)))).toEqual([]);
    }),
  ),
);

test('a damaged signature file gives only whole signatures, and problems inside it', () => {
  const yaml =
    'version: 1\nsignatures:\n  - &a\n    name: Slow\n    query: code:429 /a+/\n    minCount: 2\n  - name: Other\n    query: "b"\n  - *a\n';
  fc.assert(
    fc.property(damaged(yaml), (text) => {
      const { signatures, problems } = parseSignatures(text);
      for (const { name, query } of signatures)
        expect([name.trim(), query.trim()]).not.toContain('');
      for (const { line } of problems)
        expect(line).toBeLessThanOrEqual(text.split(/\r\n?|\n/).length);
    }),
  );
});

test('a token is masked whatever damaged lines lie around it', () => {
  const secret = 'Zk3vQ9xT1mWb7RyL0cHs5Np2';
  const around = damaged(SAMPLES.find(({ name }) => name === 'zap.jsonl')!.text);
  fc.assert(
    fc.property(around, around, (before, after) => {
      expect(maskSecrets(`${before}\nAuthorization: Bearer ${secret}\n${after}`)).not.toContain(
        secret,
      );
    }),
  );
});
