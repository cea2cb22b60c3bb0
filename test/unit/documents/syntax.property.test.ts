import fc from 'fast-check';
import { dump } from 'js-yaml';
import { expect, test } from 'vitest';
import { splitterFor, type Item, type Syntax } from '../../../src/core/formats/documents/syntax';
import { parseBlockYaml } from '../../../src/core/formats/documents/syntax/block-yaml';
import { parseYaml, parseYamlInFull } from '../../../src/core/formats/documents/syntax/yaml';

const word = fc.constantFrom(
  ...['pod', 'Back-off', 'a:', 'a:b', '#', 'x#y', '-', '"', "'", '\\', '{', '}', '[', ']', ','],
  ...['true', 'True', 'null', '0', '007', '1e3', '10.0.0.1', '*a', '&a', '|', 'é', '\n', ' ', ''],
  ...['items', '2026-03-10T09:00:00Z', '---', '\t'],
);
const text = fc.array(word, { maxLength: 30 }).map((words) => words.join(' '));
const key = fc.constantFrom('name', 'message', 'status', 'app.kubernetes.io/name', 'items', 'y');
const { value } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 4 },
    fc.oneof(word, text, fc.integer(), fc.boolean(), fc.constant(null)),
    fc.array(tie('value'), { maxLength: 3 }),
    fc.dictionary(key, tie('value'), { noNullPrototype: true }),
  ),
}));
const objects = fc.array(fc.record({ spec: value }, { noNullPrototype: true }), { maxLength: 5 });
const style = fc.record({ lineWidth: fc.constantFrom(30, 80, -1), noArrayIndent: fc.boolean() });

function split(syntax: Syntax, blocks: Buffer[]) {
  const items: Item[] = [];
  const splitter = splitterFor(syntax, { item: (item) => items.push(item), lost() {} });
  let offset = 0;
  for (const block of blocks) {
    const reused = Buffer.from(block);
    splitter.write(reused, offset);
    reused.fill(0);
    offset += block.length;
  }
  splitter.end();
  return items;
}

test('the YAML fast path gives what the library gives for printed data', () => {
  fc.assert(
    fc.property(objects, style, (data, options) => {
      const yaml = dump({ items: data }, { ...options, noRefs: true });
      expect(parseYaml(yaml)).toEqual(parseYamlInFull(yaml));
    }),
  );
});

test('the YAML fast path gives what the library gives for any lines that the library accepts', () => {
  const start = fc.constantFrom('a: ', 'b:', '- ', '- c: ', '', '', 'a: x', "a: 'x", 'a: "x');
  const line = fc
    .tuple(fc.constantFrom('', '', '  ', '  ', '    '), start, fc.array(word, { maxLength: 2 }))
    .map(([indent, first, words]) => indent + first + words.join(' '));
  const numRuns = (fc.readConfigureGlobal().numRuns ?? 100) * 20;
  fc.assert(
    fc.property(fc.array(line, { minLength: 1, maxLength: 5 }), (lines) => {
      const yaml = `z:\n${lines.join('\n')}\n`;
      // The library puts what follows an empty element into that element's list; see the last test.
      if (/^ +- +\n/m.test(yaml)) return;
      let expected;
      try {
        expected = parseYamlInFull(yaml);
      } catch {
        return;
      }
      expect(parseYaml(yaml)).toEqual(expected);
    }),
    { numRuns },
  );
});

test('the fast path reads folded text as kubectl writes it without the library', () => {
  const yaml = '- message: Back-off restarting\n    failed container\n  series:\n    count: 3\n';
  expect(parseBlockYaml(yaml, () => expect.unreachable())).toEqual([
    { message: 'Back-off restarting failed container', series: { count: 3 } },
  ]);
});

test('a JSON list gives its items, lines and offsets wherever its blocks end', () => {
  fc.assert(
    fc.property(objects, fc.nat(4), fc.integer({ min: 1, max: 50 }), (data, indent, size) => {
      const bytes = Buffer.from(JSON.stringify({ note: 'items', items: data }, null, indent));
      const blocks = [];
      for (let at = 0; at < bytes.length; at += size) blocks.push(bytes.subarray(at, at + size));
      const items = split('json', blocks);
      expect(items.map((item) => JSON.parse(item.text))).toEqual(data);
      for (const { text, line, offset, length } of items) {
        expect(bytes.toString('utf8', offset, offset + length)).toBe(text);
        expect(bytes.toString('utf8', 0, offset).split('\n')).toHaveLength(line);
      }
    }),
  );
});

test('a YAML list gives its items when each line is a block', () => {
  fc.assert(
    fc.property(objects, style, (data, options) => {
      const yaml = dump({ items: data, kind: 'List' }, { ...options, noRefs: true });
      const blocks = yaml.split(/(?<=\n)/).map((line) => Buffer.from(line));
      const items = split('yaml', blocks).flatMap((item) => parseYaml(item.text));
      expect({ items, kind: 'List' }).toEqual(parseYamlInFull(yaml));
    }),
  );
});

test('a cut list gives only whole items, and loses at most the one that was cut', () => {
  fc.assert(
    fc.property(objects, fc.constantFrom<Syntax>('json', 'yaml'), fc.nat(), (data, syntax, n) => {
      const list = { items: data, kind: 'List' };
      const bytes = Buffer.from(syntax === 'json' ? JSON.stringify(list, null, 2) : dump(list));
      const end = n % bytes.length;
      // A YAML item cut at a line end cannot be told from a whole one.
      fc.pre(syntax === 'json' || (end > 'items:'.length && bytes[end - 1] !== 0x0a));
      const whole = split(syntax, [bytes]);
      const kept = split(syntax, [bytes.subarray(0, end)]);
      const complete = whole.filter((item) => item.offset + item.length <= end);
      expect(kept).toEqual(complete.slice(0, kept.length));
      expect(kept.length).toBeGreaterThanOrEqual(complete.length - 1);
    }),
  );
});

test('the fast path leaves a sequence in a sequence to the library', () => {
  const yaml = 'z:\n- -\n- c: pod\n';
  expect(parseYaml(yaml)).toEqual(parseYamlInFull(yaml));
});

test('an empty element does not take in the outer list', () => {
  const yaml = 'z:\n  - c: \n    - \n  - c: \n';
  expect(parseYaml(yaml)).toEqual({ z: [{ c: [null] }, { c: null }] });
});
