import { expect, test } from 'vitest';
import { at, cri, findingsOf, podLog, pytestReport } from '../../support/pod-lines';

const unexplained = (files) => findingsOf('unexplained-failure', files);
const failed = (name, text, attributes = '') =>
  `<testcase classname="e2e" name="${name}" ${attributes}><failure>${text}</failure></testcase>`;
const suite = (name, ...cases) => `<testsuite name="${name}">${cases.join('\n')}</testsuite>`;
const namesIn = async (files) => (await unexplained(files)).map(({ facts }) => facts.test);

test('lists the errors that are rare outside the test', async () => {
  const noise = [10, 50, 110, 250].map((time) => cri('E', time, `sync of 10.0.0.${time} failed`));
  const log = [
    ...noise.slice(0, 3),
    cri('E', 120, 'disk 1 is full'),
    cri('E', 130, 'disk 2 is full'),
    noise[3],
  ];
  const report = pytestReport(
    ['test_a', 100],
    ['test_b', 100, 'def test_b():\nE   TimeoutError: no answer'],
    ['test_c', 100],
  );
  const [finding, ...others] = await unexplained({
    'report.xml': report,
    [podLog(0)]: log.join(''),
  });
  expect(others).toEqual([]);
  expect(finding).toMatchObject({ severity: 'error', hints: [{ kind: 'test', role: 'failing' }] });
  expect(finding.evidence.map(({ excerpt }) => excerpt)).toEqual([
    'TimeoutError: no answer',
    'disk 1 is full',
  ]);

  const wrongValue = pytestReport(['test_a', 100], ['test_b', 100, 'E   assert 1 == 2']);
  const [plain] = await unexplained({ 'report.xml': wrongValue, [podLog(0)]: log.join('') });
  expect(plain.evidence.map(({ excerpt }) => excerpt)).toEqual(['assert 1 == 2']);
});

test('finds a rare error among more than it can read', async () => {
  const noise = (time) =>
    Array.from({ length: 3000 }, (_, i) => cri('E', time, `retry ${i}`)).join('');
  const log = noise(10) + cri('E', 110, 'retry 1') + cri('E', 120, 'disk is full') + noise(250);
  const report = pytestReport(['test_a', 100], ['test_b', 100, 'boom'], ['test_c', 100]);
  const [finding] = await unexplained({ 'report.xml': report, [podLog(0)]: log });
  expect(finding.evidence.map(({ excerpt }) => excerpt)).toEqual(['boom', 'disk is full']);
});

test('a run that passed has none', async () => {
  expect(await unexplained({ 'report.xml': pytestReport(['test_a', 1]) })).toEqual([]);
});

test('a step is repeated only if no test failed in it', async () => {
  const step = (name) => `Run multi-stage test e2e - e2e-${name} container test`;
  const files = {
    'artifacts/junit_operator.xml': suite(
      'step graph',
      failed(step('run-tests'), 'exit 1'),
      failed(step('install-addon'), 'error: no such chart'),
      failed('Run multi-stage test test phase', 'exit 1'),
    ),
    'artifacts/e2e/run-tests/junit.xml': suite('e2e', failed('mounts a volume', 'bad')),
  };
  expect(await namesIn(files)).toEqual(['mounts a volume', step('install-addon')]);
});

test('an informing failure is a warning', async () => {
  const junit = suite('e2e', failed('new check', 'bad', 'lifecycle="informing"'));
  expect(await unexplained({ 'junit.xml': junit })).toMatchObject([{ severity: 'warning' }]);
});

test('the headline is the failure, not its place or an earlier log line', async () => {
  const junit = suite(
    'e2e',
    failed('old spec', 'e2e/a.go:12\nno nodes'),
    failed('TestA', 'a_test.go:3: setting up\na_test.go:9: got 1, want 2'),
  );
  const excerpts = (await unexplained({ 'junit.xml': junit })).map(
    ({ evidence }) => evidence[0].excerpt,
  );
  expect(excerpts.sort()).toEqual(['got 1, want 2', 'no nodes']);
});

test('thousands of failures make a few findings that cover them all', async () => {
  const word = (n) => n.toString(26).replace(/\d/g, (digit) => 'qrstuvwxyz'[digit]);
  const tests = Array.from({ length: 3000 }, (_, n) => [
    `test_${n}`,
    1,
    n < 2000 ? `no route at ${at(n)}` : `no z${word(n)}`,
  ]);
  const findings = await unexplained({ 'report.xml': pytestReport(...tests) });
  expect(findings).toHaveLength(26);
  expect(findings[0].facts.tests).toBe(2000);
  expect(new Set(findings.flatMap(({ explains }) => explains)).size).toBe(3000);
});
