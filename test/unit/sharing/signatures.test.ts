import { readFileSync } from 'node:fs';
import path from 'node:path';
import Ajv from 'ajv';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { appendSignature } from '../../../src/core/signatures/append';
import { parseSignatures } from '../../../src/core/signatures/file';
import { junit } from '../../support/many-runs';
import { commandLine, root } from './support';

const read = (file: string) => readFileSync(path.join(root, file), 'utf8');
const example = /```yaml\n(version: 1[^`]*)```/.exec(read('docs/sharing.md'))![1];
const LOST = 'ssh: websocket closed: status = StatusMessageTooBig, read limited at 8193 bytes';
const fileWith = (...lines: string[]) => ['version: 1', 'signatures:', ...lines, ''].join('\n');

function triage(signatures: string, files) {
  const result = commandLine({ '.inquest/signatures.yaml': signatures, ...files })(
    'triage',
    'run',
    '--source',
    '.',
    '--format',
    'json',
  );
  return { ...result.json(), stderr: result.stderr };
}

test('the documented example explains a lost tunnel', () => {
  const { findings, tests } = triage(example, {
    'run/e2e.log': `2026-03-10T10:01:00Z copying\n2026-03-10T10:01:01Z ${LOST}\n`,
    'run/junit.xml': junit('2026-03-10', { TestLocalDNS: LOST, TestOther: 'boom' }),
  });
  expect(findings.map(({ rule }) => rule)).toEqual(['signature', 'unexplained-failure']);
  expect(findings[0]).toMatchObject({
    severity: 'error',
    facts: { name: parse(example).signatures[0].name, matches: 1 },
  });
  expect(findings[0].evidence[0]).toMatchObject({ file: 'e2e.log', line: 2 });
  expect(tests.find(({ name }) => name === 'TestLocalDNS').findings).toEqual(['signature-1']);
});

test('counts, severities, and a report as the only witness', () => {
  const { findings, stderr, problems } = triage(
    fileWith(
      '- {name: enough, query: retry, minCount: 2}',
      '- {name: too few, query: retry, minCount: 3}',
      '- {name: broken, query: "colour:red"}',
      '- {name: report, query: StatusMessageTooBig}',
      '- {name: elsewhere, query: "unit:ssh StatusMessageTooBig"}',
    ),
    {
      'run/a.log': 'retry 1\nretry 2\n',
      'run/junit.xml': junit('2026-03-10', { TestLocalDNS: LOST }),
    },
  );
  expect(findings.map(({ facts, severity }) => [facts.name, facts.matches, severity])).toEqual([
    ['report', 1, 'error'],
    ['enough', 2, 'warning'],
  ]);
  expect(problems).toMatchObject([{ file: '.inquest/signatures.yaml', line: 5 }]);
  expect(stderr).toMatch(/signatures.yaml:5: Bad query/);
});

test('a signature is a test’s cause only if all of its query matches that test', () => {
  const refused = (what: string) => `connection refused by ${what}`;
  const { tests } = triage(
    fileWith(
      `- {name: kubelet, query: 'unit:kubelet.service "connection refused"'}`,
      `- {name: console, query: 'file:e2e.log "refused by the cache"'}`,
      `- {name: pattern, query: 'refused /by the (cache|queue)/'}`,
    ),
    {
      'run/kubelet.log': `${refused('the runtime')}\n`,
      'run/e2e.log': `${refused('the cache')}\n`,
      'run/junit.xml': junit('2026-03-10', {
        TestA: refused('the shop'),
        TestB: refused('the cache'),
      }),
    },
  );
  expect(tests.map(({ name, causes }) => [name, causes.map(({ finding }) => finding)])).toEqual([
    ['TestA', []],
    ['TestB', ['signature-2', 'signature-3']],
  ]);
});

test.each([
  [fileWith('- name: a', '  query: b', '  minCont: 2'), 5, 'Did you mean "minCount"?', 1],
  [fileWith('- name: a', '  query: b', '  minCount: 0'), 5, 'a whole number above 0', 0],
  [fileWith('- name: a', '  query: b', '  severity: fatal'), 5, 'error, warning or info', 0],
  [fileWith('- {name: a, query: b}', '- name: c'), 4, 'has no "query"', 1],
  [fileWith('- just text'), 3, 'needs a "name" and a "query"', 0],
  ['# new\nversion: 2\nsignatures: []\n', 2, 'Update Inquest', 0],
  ['signatures: [{name: a, query: b}]', 1, 'Add "version: 1"', 1],
  ['version: 1\nsignatures: a\n', 2, 'must be a list', 0],
])('the parser and the schema both object to %j', (text, line, message, kept) => {
  for (const saved of [text, `\ufeff${text.replaceAll('\n', '\r\n')}`]) {
    const { problems, signatures } = parseSignatures(saved);
    expect(problems).toMatchObject([{ line, message: expect.stringContaining(message) }]);
    expect(signatures).toHaveLength(kept);
  }
  const validate = new Ajv({ allowUnionTypes: true }).compile(
    JSON.parse(read('media/schemas/signatures.schema.json')),
  );
  expect([validate(parse(example)), validate(parse(text))]).toEqual([true, false]);
});

test.each([
  [fileWith('- name: a', '  query: "b" c'), 4, 'Not valid YAML'],
  [fileWith('- {name: a, query: b}', '- {name: a, query: c}'), 4, 'already named'],
  [fileWith('- name: a', '  query: /(/'), 4, 'Bad query'],
])('objects to %j', (text, line, message) => {
  expect(parseSignatures(text).problems).toMatchObject([
    { line, message: expect.stringContaining(message) },
  ]);
});

test('appending keeps comments, and refuses a file that it cannot read', () => {
  const added = { name: 'b: c', query: '"no space" -level:info' };
  const before = '# ours\nversion: 1\nsignatures:\n  # old\n  - name: a # why\n    query: a\n';
  expect(appendSignature(before, added).startsWith(before)).toBe(true);
  for (const text of [
    before,
    '',
    '# only a comment\n',
    'version: 1\nsignatures:\n',
    'version: 1\nsignatures: []\n',
  ]) {
    const { signatures, problems } = parseSignatures(appendSignature(text, added));
    expect([signatures.at(-1), problems]).toMatchObject([added, []]);
  }
  expect(() => appendSignature('version: 2\n', added)).toThrow(
    'signatures.yaml:1: This Inquest reads only version 1',
  );
});
