// Made-up reports and consoles: where a reason lies, whose output is whose, and what counts once.
import { expect, test } from 'vitest';
import { collectTests } from '../../../src/core/tests';
import { openFiles } from '../../support/run';

const at = (clock) => Date.parse(`2026-03-10T${clock}Z`);
const testsOf = async (files) => collectTests((await openFiles(files)).store);
const verdicts = (tests) => tests.map(({ name, status, reason }) => [name, status, reason?.text]);
const events = (...rows) =>
  rows
    .map((row) =>
      typeof row === 'string'
        ? row
        : JSON.stringify({ ...row, Package: row.ImportPath ? undefined : 'shop' }),
    )
    .join('\n');

test.each([
  ['real line ends', '\n', 5],
  ['spelled line ends', '&#xA;', 3],
  ['CRLF', '\r\n', 5],
])('a reason in JUnit has the line of its own text, with %s', async (_, end, line) => {
  const body = [
    '    a_test.go:3: filling',
    '    a_test.go:4: paying',
    '    a_test.go:5: got 1, want 2',
  ];
  const junit = `<testsuite>\n<testcase name="TestA">\n<failure message="Failed">${body.join(end)}</failure></testcase></testsuite>`;
  const [{ reason, citedSources }] = await testsOf({ 'junit.xml': junit });
  expect(reason).toEqual({ text: 'got 1, want 2', file: 'junit.xml', line });
  expect(citedSources[0]).toEqual({ file: 'a_test.go', line: 5 });
});

test('a failure that says nothing takes its reason from the output', async () => {
  const junit = `<testsuite><testcase name="up"><failure message="exit status 1"/>
<system-err>pulling\nerror: no space left on device\nbye</system-err></testcase></testsuite>`;
  expect((await testsOf({ 'junit.xml': junit }))[0].reason).toMatchObject({
    text: 'error: no space left on device',
    line: 3,
  });
});

const spec = (text, State, more = {}) => ({
  ContainerHierarchyTexts: ['Cart'],
  LeafNodeType: 'It',
  LeafNodeText: text,
  State,
  StartTime: '2026-03-10T10:00:00+01:00',
  EndTime: '2026-03-10T10:01:00+01:00',
  RunTime: 60e9,
  ...more,
});
const Failure = {
  Message: 'the cart is empty',
  TimelineLocation: { Time: '2026-03-10T10:00:40+01:00' },
};
const ginkgoJson = JSON.stringify(
  [
    {
      SuitePath: '/ci/a',
      SuiteDescription: 'Shop',
      SpecReports: [spec('pays', 'failed', { Failure, CapturedStdOutErr: 'only in JSON' })],
    },
    {
      SuitePath: '/ci/b',
      SuiteDescription: 'Till',
      SpecReports: [spec('opens', 'passed', { AdditionalFailures: [{ Failure }] })],
    },
  ],
  null,
  2,
);

test("Ginkgo's JSON report gives suites, flakes and the line of a message", async () => {
  const tests = await testsOf({ 'report.json': ginkgoJson });
  expect(tests).toMatchObject([
    { name: 'Cart pays', suite: 'Shop', status: 'failed', parsed: { time: at('09:00:40') } },
    { name: 'Cart opens', suite: 'Till', status: 'flaky' },
  ]);
  expect(ginkgoJson.split('\n')[tests[0].reason!.line - 1]).toContain('the cart is empty');
});

test('one suite as JUnit, its CRLF copy, JSON and console is one set of tests', async () => {
  const junit = `<testsuite name="Shop">\n<testcase name="[It] Cart pays" time="60"><failure>[FAILED] the cart is empty\n</failure>
<system-err>&gt; Enter [It] pays - /ci/a.go:2 @ 03/10/26 10:00:00\n&lt; Exit [It] pays - /ci/a.go:2 @ 03/10/26 10:01:00</system-err></testcase></testsuite>`;
  const tests = await testsOf({
    'junit.xml': junit,
    'copy/junit.xml': `<testsuites>${junit.replaceAll('\n', '\r\n')}</testsuites>`,
    'report.json': ginkgoJson,
    'e2e.log': `Running Suite: Shop\n${'-'.repeat(30)}\n• [FAILED] [60.000 seconds]\nCart [It] pays\n/ci/a.go:2\n\n  only on the console\n  [FAILED] the cart is empty\n`,
  });
  expect(tests.map(({ name }) => name)).toEqual(['[It] Cart pays', 'Cart opens']);
  expect(tests[0]).toMatchObject({
    start: at('09:00:00'),
    reason: { file: 'e2e.log', line: 8 },
    parsed: { time: at('09:00:40') },
  });
  expect(tests[0].output).toMatch(/Enter[^]*only in JSON[^]*only on the console/);
});

test('parallel Go tests each keep their own lines, also when they pass', async () => {
  const tests = await testsOf({
    'test.log': `=== RUN   TestA\n=== RUN   TestB\n    b_test.go:1: made ns-b\n=== NAME  TestA\n    a_test.go:1: made ns-a\n--- PASS: TestB (1.00s)\n--- FAIL: TestA (1.00s)\n`,
  });
  expect(tests.map(({ output }) => output.trim())).toEqual([
    'a_test.go:1: made ns-a',
    'b_test.go:1: made ns-b',
  ]);
});

test("pytest's captured output is the test's, and no part of its reason", async () => {
  const [test] = await testsOf({
    'test.log': `=== FAILURES ===\n___ test_pay ___\nE   assert 1 == 2\n--- Captured stdout call ---\nerror: made ns-a\n=== 1 failed in 1s ===\n`,
  });
  expect(test).toMatchObject({ name: 'test_pay', reason: { text: 'assert 1 == 2', line: 3 } });
  expect(test.output).toContain('made ns-a');
});

test.each([
  [
    'does not build',
    '# shop [shop.test]\n./cart.go:4:2: undefined: tax\nFAIL\tshop [build failed]\n',
    [['shop', 'failed', './cart.go:4:2: undefined: tax']],
  ],
  [
    'does not build, in JSON',
    events(
      { ImportPath: 'shop', Action: 'build-output', Output: '# shop\n' },
      {
        ImportPath: 'shop',

        Action: 'build-output',
        Output: './cart.go:4:2: undefined: tax\n',
      },
      { Action: 'output', Output: 'FAIL\tshop [build failed]\n' },
      { Action: 'fail' },
    ),
    [['shop', 'failed', './cart.go:4:2: undefined: tax']],
  ],
  [
    'panics as it starts',
    'panic: no config\n\ngoroutine 1 [running]:\nFAIL\tshop\t0.01s\n',
    [['shop', 'failed', 'panic: no config']],
  ],
  [
    'hits its deadline while one test waits its turn',
    '=== RUN   TestA\n=== PAUSE TestA\n=== RUN   TestB\npanic: test timed out after 1m0s\nFAIL\tshop\t60.0s\n',
    [['TestB', 'failed', 'panic: test timed out after 1m0s']],
  ],
  [
    'hits its deadline, without -v',
    'panic: test timed out after 1m0s\n\trunning tests:\n\t\tTestB (1m0s)\n\ngoroutine 7 [running]:\nFAIL\tshop\t60.0s\n',
    [['TestB', 'failed', 'panic: test timed out after 1m0s (running: TestB (1m0s))']],
  ],
  [
    'panics in one subtest, beside a test that is not to blame',
    '=== RUN   TestB\n=== RUN   TestA\n=== RUN   TestA/x\n--- FAIL: TestA (0.00s)\n    --- FAIL: TestA/x (0.00s)\npanic: boom [recovered]\nFAIL\tshop\t0.1s\n',
    [['TestA/x', 'failed', 'panic: boom']],
  ],
  [
    "only prints a pod's panic",
    '=== RUN   TestA\npanic: in a pod\n--- PASS: TestA (1.00s)\nok  \tshop\t1.0s\n',
    [['TestA', 'passed', undefined]],
  ],
  [
    'fails in a parent and in its subtest',
    '--- FAIL: TestA (0.00s)\n    a_test.go:9: got 1 cart, want 0\n    --- FAIL: TestA/x (0.00s)\n        a_test.go:5: no tax\n',
    [
      ['TestA', 'failed', 'got 1 cart, want 0'],
      ['TestA/x', 'failed', 'no tax'],
    ],
  ],
  [
    'passes on a rerun by gotestsum',
    'FAIL shop.TestA (0.10s)\nPASS shop.TestA (re-run 1) (0.10s)\n\n=== Failed\n=== FAIL: shop TestA (0.10s)\n    a_test.go:5: got 503, want 200\n\nDONE 2 runs, 2 tests, 1 failure in 1s\n',
    [['TestA', 'flaky', 'got 503, want 200']],
  ],
])('a Go package that %s', async (_, log, expected) => {
  expect(verdicts(await testsOf({ 'test.log': log }))).toEqual(expected);
});

test('a kuttl test is not counted beside its steps', async () => {
  const tests = await testsOf({
    'kuttl-report.xml': `<testsuites><testsuite name="cart"><testcase classname="cart" name="setup"/>
<testcase classname="cart" name="step 1-scale"><failure message="failed in step 1-scale">pods "cart" not found</failure></testcase></testsuite></testsuites>`,
    'e2e.log':
      '--- FAIL: kuttl (9.00s)\n    --- FAIL: kuttl/harness (0.00s)\n        --- FAIL: kuttl/harness/cart (8.00s)\n',
  });
  expect(verdicts(tests)).toEqual([
    ['cart/step 1-scale', 'failed', 'failed in step 1-scale: pods "cart" not found'],
    ['cart/setup', 'passed', undefined],
  ]);
});

test('bats', async () => {
  const tests = await testsOf({
    'bats.log':
      '1..3\nok 1 starts\nnot ok 2 pays in 1500ms\n# (in test file cart.bats, line 9)\n#   `kubectl get pod cart\' failed\n# Error from server (NotFound): pods "cart" not found\nok 3 gpu # skip none\n',
  });
  expect(verdicts(tests)).toEqual([
    [
      'pays',
      'failed',
      '`kubectl get pod cart\' failed: Error from server (NotFound): pods "cart" not found',
    ],
    ['starts', 'passed', undefined],
    ['gpu', 'skipped', undefined],
  ]);
  expect(tests[0]).toMatchObject({
    durationSec: 1.5,
    citedSources: [{ file: 'cart.bats', line: 9 }],
  });
});

test('tests that ran side by side are timed from the lines that they dated', async () => {
  const testcase = (name, clock) =>
    `<testcase name="${name}" time="30"><system-out>2026-03-10T${clock}Z INFO begins</system-out></testcase>`;
  const junit = `<testsuite timestamp="2026-03-10T09:00:00Z" time="40">${testcase('a', '09:00:01')}${testcase('b', '09:00:05')}</testsuite>`;
  expect(await testsOf({ 'junit.xml': junit })).toMatchObject([
    { start: at('09:00:01'), end: at('09:00:31'), timesEstimated: true },
    { start: at('09:00:05'), end: at('09:00:35'), timesEstimated: true },
  ]);
});
