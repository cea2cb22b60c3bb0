// Every run here is made up.
import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { AS_IT_IS } from '../../../src/core/report/anonymize';
import { triageJson } from '../../../src/core/report/json';
import { triageMarkdown } from '../../../src/core/report/markdown';
import { PLAIN } from '../../../src/core/report/page';
import { triageText } from '../../../src/core/report/text';
import { tar } from '../../support/archives';
import { junit } from '../../support/many-runs';
import { openFiles } from '../../support/run';
import { commandLine, sarifErrors } from './support';

const report = (tests) => junit('2026-03-10', tests);
const word = (n: number) => [...String(n)].map((digit) => 'aeioulmnrs'[digit]).join('');
const many = (count: number, entry) =>
  Object.fromEntries(Array.from({ length: count }, (_, n) => entry(word(n))));
const bothForms = (triage) => [triageText(triage, PLAIN), triageMarkdown(triage, AS_IT_IS)];

async function withFindings(tests, findings) {
  const { triage } = await openFiles({ 'junit.xml': report(tests) });
  const [model] = triage.findings;
  triage.findings = findings.map(([id, more]) => ({
    ...{ ...model, id, signature: id, title: id, rule: 'made-up', explains: [] },
    ...more,
  }));
  return triage;
}

test('a failure is told by its reason, then its causes down to the root, then its culprit', async () => {
  const triage = await withFindings({ TestPays: 'the till never opened' }, [
    ['no pod', { causedBy: ['webhook down'], nextSteps: ['Clean up after the test.'] }],
    ['webhook down', { severity: 'warning', causedBy: ['no backend'] }],
    ['no backend', { severity: 'info', causedBy: ['no pod'], nextSteps: ['Remove the webhook.'] }],
  ]);
  triage.tests[0].causes = [
    {
      finding: 'no pod',
      confidence: 'high',
      grounds: 'It names the pod.',
      culpritTest: 'TestHooks',
    },
  ];
  for (const told of bothForms(triage)) {
    expect(told).toMatch(
      /1 test failed[^]*TestPays[^]*the till never opened[^]*Cause.*no pod\s+because: webhook down\s+because: no backend\n[^]*It names the pod[^]*Culprit.*TestHooks[^]*Next.*Clean up after/,
    );
    expect(told).not.toMatch(/warning|null|undefined|None/);
  }
  triage.tests[0].causes[0].culpritTest = null;
  for (const told of bothForms(triage)) expect(told).toMatch(/Next.*Remove the webhook/);
});

test('a fault that only shares the time is no cause', async () => {
  const triage = await withFindings({ TestPays: 'no' }, [['slow disk', { severity: 'warning' }]]);
  triage.tests[0].causes = [
    { finding: 'slow disk', confidence: 'low', grounds: 'Time.', culpritTest: null },
  ];
  for (const told of bothForms(triage)) {
    expect(told).toMatch(/Meanwhile.*slow disk/);
    expect(told).not.toContain('Cause');
  }
});

test('hundreds of failures and findings fit two screens, and the rest are counted', async () => {
  const triage = await withFindings(
    {
      ...many(200, (name) => [`Test${name}`, `${name} is missing`]),
      ...many(40, (name) => [`TestAlike${name}`, 'no token']),
    },
    Array.from({ length: 600 }, (_, n) => [
      `warning ${n}`,
      { severity: 'warning', signature: `s${n % 100}` },
    ]),
  );
  const [text, markdown] = bothForms(triage);
  expect(text.split('\n').length).toBeLessThan(105);
  expect(text).toMatch(/no token\n.*\n +Likewise +TestAlike.*\n.*\n +… and 37 more/);
  const named = text.match(/is missing/g).length;
  expect(text).toContain(`… and ${200 - named} more failures`);
  expect(text).toMatch(/Also 600 warnings\n.*warning 0 \(and 5 like it\)/);
  expect(markdown).toContain('191 more failures');
  expect(markdown.length).toBeLessThan(20_000);
});

test('a run that says nothing of its end is not called healthy', async () => {
  for (const told of bothForms((await openFiles({ 'a.log': 'started\n' })).triage)) {
    expect(told).toContain('Outcome unknown. The run holds 1 log, but no test report');
  }
});

test('JSON counts the files and skipped tests that it leaves out, and keeps a damaged file', async () => {
  const skipped = '<testcase name="N"><skipped/></testcase>';
  const { triage } = await openFiles({
    ...many(320, (name) => [`logs/${name}.log`, `${name}\n`]),
    'z.log.gz': gzipSync('lost\n').subarray(0, 12),
    'junit.xml': `<testsuite>${Array.from({ length: 520 }, (_, n) => skipped.replace('N', word(n))).join('')}</testsuite>`,
  });
  const json = triageJson(triage);
  expect(json.omitted).toMatchObject({ files: 21, skippedTests: 20 });
  expect(json.files.map((file) => file.path)).toContain('z.log.gz');
  expect(triageJson(triage, true).tests).toHaveLength(520);
});

test('every form says first that a download is cut, and none that it passed', async () => {
  const whole = tar({
    'junit.xml': report({ TestPays: null }),
    'rest.log': 'line\n'.repeat(4000),
  });
  const inquest = commandLine({ 'job.tar': whole.subarray(0, 8000) });
  const as = (format: string) => inquest('triage', 'job.tar', '--format', format);
  const notice = /^\W*job\.tar is cut short.*Download it again/;
  expect(as('text').stdout).toMatch(notice);
  expect(as('markdown').stdout).toMatch(notice);
  expect(as('sarif').json().runs[0].results[0].message.text).toMatch(notice);
  for (const format of ['text', 'markdown']) {
    expect(inquest('compare', 'job.tar', 'job.tar', '--format', format).stdout).toMatch(notice);
  }
  expect(as('json').json()).toMatchObject({ outcome: 'unknown', cutFiles: ['job.tar'] });
});

test('SARIF has what code scanning requires, and each location is a line of a file', async () => {
  const inquest = commandLine({
    'run/my logs/junit.xml': report({ TestPays: 'till_test.go:3: the till never opened' }),
    'run/more.tar': tar({ 'junit.xml': report({ TestShips: 'no van' }) }),
    'src/shop/till_test.go': 'package shop\nfunc TestPays(t *testing.T) {\n\tt.Fatal(err)\n}\n',
  });
  const result = inquest('triage', 'run', '--source', 'src', '--format', 'sarif');
  expect(sarifErrors(result.json())).toEqual([]);
  const [{ tool, results, originalUriBaseIds }] = result.json().runs;
  for (const rule of tool.driver.rules) {
    expect([rule.shortDescription, rule.fullDescription, rule.help]).toEqual(
      Array(3).fill({ text: expect.any(String) }),
    );
  }
  const hashes = results.map(
    ({ partialFingerprints }) => partialFingerprints.primaryLocationLineHash,
  );
  expect(new Set(hashes).size).toBe(2);
  for (const { physicalLocation } of results.flatMap((each) => [
    ...each.locations,
    ...each.relatedLocations,
  ])) {
    const {
      artifactLocation: { uri, uriBaseId },
      region,
    } = physicalLocation;
    const base = originalUriBaseIds[uriBaseId]?.uri ?? pathToFileURL(path.join(result.cwd, 'src/'));
    const file = fileURLToPath(new URL(uri, base));
    expect(existsSync(file), file).toBe(true);
    expect(region.endLine).toBeLessThanOrEqual(readFileSync(file, 'latin1').split('\n').length);
    expect(Object.keys(region)).toEqual(['startLine', 'startColumn', 'endLine', 'endColumn']);
  }
  const pays = results.find(({ message }) => message.text.includes('TestPays'));
  expect(pays.message.text).toMatch(/^the till never opened\n/);
  expect(pays.locations[0].physicalLocation).toMatchObject({
    artifactLocation: { uri: 'shop/till_test.go' },
    region: { startLine: 3 },
  });
});

test('the frame that is marked is the first in own code, not a library’s namesake', async () => {
  const stack =
    'panic: no till\n\ngoroutine 1 [running]:\nshop.Open()\n\t/go/pkg/mod/other@v1.0.0/shop/open.go:2 +0x1\nshop.pay()\n\t/work/shop/pay.go:2 +0x1';
  const { triage } = await openFiles(
    { 'junit.xml': report({ TestPays: stack }) },
    {
      sources: {
        'shop/open.go': 'package shop\nfunc Open() {}\n',
        'shop/pay.go': 'package shop\nfunc pay() {}\n',
      },
    },
  );
  expect(triage.findings[0].sources).toMatchObject([
    { kind: 'frame', file: 'shop/pay.go', line: 2 },
  ]);
});
