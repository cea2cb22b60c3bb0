import { expect, test } from 'vitest';
import { openFiles } from '../../support/run';

const at = (clock) => Date.parse(`2026-03-10T${clock}Z`);
const suite = (cases, attributes = 'name="e2e"') =>
  `<testsuite ${attributes}>\n${cases}\n</testsuite>`;
const failing = '<testcase name="a"><failure>fail [test/a.go:12]: boom</failure></testcase>';
const passing = '<testcase name="a"/>';

async function read(files) {
  const { triage } = await openFiles(typeof files === 'string' ? { 'junit.xml': files } : files);
  return { tests: triage.tests, file: triage.files[0] };
}

test.each([failing + passing, passing + failing])('a fail and a pass is a flake', async (cases) => {
  const { tests, file } = await read(suite(cases));
  expect(file).toMatchObject({ format: 'junit', records: 2 });
  expect(tests).toMatchObject([
    { status: 'flaky', line: 2, citedSources: [{ file: 'test/a.go', line: 12 }] },
  ]);
});

test.each([
  ['class', suite(`${failing}<testcase name="a" classname="other"/>`)],
  ['file', { 'one.xml': suite(passing), 'two.xml': suite(failing) }],
])('a pass in another %s is no flake', async (_, files) => {
  expect((await read(files)).tests.map(({ status }) => status)).toEqual(['failed', 'passed']);
});

test('an error is a failure, and an informing one comes after those that fail the job', async () => {
  const lifecycle = '<properties><property name="lifecycle" value="informing"/></properties>';
  const { tests } = await read(
    suite(`<testcase name="skip"><skipped/></testcase>
      <testcase name="soft">${lifecycle}<failure/></testcase>
      <testcase name="hard  &amp; fast"><error message="oops"><![CDATA[<trace>]]></error></testcase>`),
  );
  expect(tests).toMatchObject([
    { name: 'hard  & fast', status: 'failed', informing: false, failure: 'oops\n<trace>' },
    { name: 'soft', status: 'failed', informing: true },
    { name: 'skip', status: 'skipped' },
  ]);
});

test('a banner, colour and control characters do no harm', async () => {
  const body = '<testcase name="a"><failure>\x1b[31mred\x1b[0m &#x1B;[1mbold</failure></testcase>';
  const { tests, file } = await read(
    `$ cat < junit.xml\n<?xml version="1.0"?>\n${suite(body)}\n$ `,
  );
  expect(tests).toMatchObject([{ failure: 'red bold', line: 4 }]);
  expect(file.problems).toEqual([]);
});

test('a bare ampersand costs no test case', async () => {
  const body = '<testcase name="a"><failure>got &{1 2} && more <![CDATA[&x]]></failure></testcase>';
  const { tests } = await read(suite(`${body}<testcase name="b & c"/>`));
  expect(tests).toMatchObject([{ failure: 'got &{1 2} && more &x' }, { name: 'b & c' }]);
});

test('a cut report keeps its cases, and does not pass the one that was cut', async () => {
  const { tests, file } = await read(`<testsuite>${failing}<testcase name="b"><system-out>hal`);
  expect(tests).toMatchObject([{ name: 'a', status: 'failed' }]);
  expect(file.problems).toMatchObject([{ message: expect.stringContaining('cut short') }]);
});

test('entities are never expanded', async () => {
  const doctype = '<!DOCTYPE testsuite [<!ENTITY a "xx"><!ENTITY b "&a;&a;">]>\n';
  expect((await read(doctype + suite('<testcase name="&b;"/>'))).tests[0].name).toBe('&b;');
});

test("Ginkgo's Enter and Exit lines time a spec", async () => {
  const { tests } = await read(
    suite(`<testcase name="[It] heals" time="65"><failure>In [It] at: /ci/heal.go:99 @ x</failure>
<system-err>&gt; Enter [BeforeEach] setup - /ci/heal.go:20 @ 03/10/26 09:00:00.5
&gt; Enter [It] heals - /ci/heal.go:61 @ 03/10/26 09:00:02
&lt; Exit [It] heals - /ci/heal.go:61 @ 03/10/26 09:01:05.5 (1m3s)</system-err></testcase>`),
  );
  expect(tests).toMatchObject([
    { start: at('09:00:00.5'), end: at('09:01:05.5'), timesEstimated: false },
  ]);
  expect(tests[0].citedSources.map(({ line }) => line)).toEqual([99, 61]);
});

const pytestCases = '<testcase name="test_a" time="10"/><testcase name="test_b" time="20"/>';
const pytestSuite = (time) =>
  suite(pytestCases, `name="pytest" timestamp="2026-03-10T10:00:00+01:00" time="${time}"`);

test("pytest's cases are counted back from the suite's end", async () => {
  expect((await read(pytestSuite(34))).tests).toMatchObject([
    { start: at('09:00:04'), end: at('09:00:14'), timesEstimated: true },
    { start: at('09:00:14'), end: at('09:00:34'), timesEstimated: true },
  ]);
});

test('cases that ran side by side get no estimate', async () => {
  expect((await read(pytestSuite(21))).tests).toMatchObject([{ start: null }, { start: null }]);
});

test("pytest's JSON report and its JUnit are one set of tests", async () => {
  const call = { duration: 20, longrepr: 'tests/shop.py:9: AssertionError' };
  const tests = [
    { nodeid: 'tests/shop.py::Cart::test_b[x::y]', lineno: 6, outcome: 'failed', call },
  ];
  const created = at('09:00:34') / 1000;
  const found = await read({
    'report.json': JSON.stringify({ created, duration: 34, exitcode: 1, tests }),
    'junit.xml': suite(
      '<testcase classname="tests.shop.Cart" name="test_b[x::y]"><failure/></testcase>',
    ),
  });
  expect(found.tests).toMatchObject([{ file: 'junit.xml', start: at('09:00:14') }]);
  expect(found.tests[0].citedSources.map(({ line }) => line)).toEqual([9, 7]);
});

test('go test -json gives times, and a timeout fails the test that was running', async () => {
  const events = [
    ['09:00:00', 'run', 'TestQuick'],
    ['09:00:02', 'pass', 'TestQuick'],
    ['09:00:02', 'run', 'TestStuck'],
    ['09:10:00', 'output', 'TestStuck', 'panic: test timed out after 10m0s\n'],
    ['09:10:00', 'fail'],
  ].map(([clock, Action, Test, Output]) =>
    JSON.stringify({ Time: `2026-03-10T${clock}Z`, Action, Package: 'shop', Test, Output }),
  );
  const { tests } = await read({ 'out.json': events.join('\n') });
  expect(tests).toMatchObject([
    { name: 'TestStuck', status: 'failed', start: at('09:00:02'), end: at('09:10:00') },
    { name: 'TestQuick', status: 'passed', classname: 'shop', end: at('09:00:02') },
  ]);
  expect(tests[0].failure).toContain('timed out');
});

test("each phase's tests take their times from that phase's intervals", async () => {
  const intervals = (from, to, status) => {
    const locator = { keys: { 'e2e-test': 'a' } };
    const message = { humanMessage: 'e2e test finished', annotations: { status } };
    const times = { from: `2026-03-10T${from}Z`, to: `2026-03-10T${to}Z` };
    return JSON.stringify({ items: [{ source: 'E2ETest', locator, message, ...times }] });
  };
  const { tests } = await read({
    'junit_e2e__1.xml': suite(passing),
    'junit_e2e__2.xml': suite(failing),
    'e2e-events_1.json': intervals('09:00:00', '09:01:00', 'Passed'),
    'e2e-events_2.json': intervals('10:00:00', '10:01:00', 'Failed'),
    'e2e-timelines_2.json': `${intervals('10:00:00', '10:01:00', 'Failed')}\n`,
  });
  expect(tests).toMatchObject([
    { status: 'failed', start: at('10:00:00') },
    { status: 'passed', start: at('09:00:00') },
  ]);
});
