import { expect, test } from 'vitest';
import { openFiles } from '../../support/run';

const at = (clock) => Date.parse(`2026-03-10T${clock}Z`);
/** Turns a leading `09:00:00 ` into a CI system's prefix. */
const stamped = (text) => text.replace(/^(\d\d:\d\d:\d\d) /gm, '2026-03-10T$1.0000000Z ');
const testsOf = async (files) => (await openFiles(files)).triage.tests;
const testsIn = (text) => testsOf({ 'build-log.txt': stamped(text) });

const pytestLog = `09:00:00 ===== test session starts =====
09:00:04 collected 3 items
09:00:04 tests/shop.py::test_widen
09:00:04 ----- live log call -----
09:01:00 \x1b[32mPASSED\x1b[0m [ 33%]
09:01:00 tests/shop.py::test_gpu SKIPPED (no GPU) [ 66%]
09:01:00 tests/shop.py::Cart::test_pay[a b]
09:05:00 FAILED [100%]
09:05:00 ===== FAILURES =====
09:05:00 ____ Cart.test_pay[a b] ____
09:05:00 tests/shop.py:28: TimeoutError
09:05:00 ===== short test summary info =====
09:05:00 FAILED tests/shop.py::Cart::test_pay[a b] - TimeoutError
09:05:00 ===== 1 failed, 1 passed, 1 skipped in 300.00s =====
`;

test('pytest with live logs', async () => {
  expect(await testsIn(pytestLog)).toMatchObject([
    {
      name: 'test_pay[a b]',
      classname: 'tests.shop.Cart',
      status: 'failed',
      start: at('09:01:00'),
      end: at('09:05:00'),
      timesEstimated: false,
      citedSources: [{ file: 'tests/shop.py', line: 28 }],
    },
    { name: 'test_widen', status: 'passed', start: at('09:00:04'), end: at('09:01:00') },
    { name: 'test_gpu', status: 'skipped' },
  ]);
});

test('a test in JUnit and on the console appears once, with the times that were read', async () => {
  const tests = await testsOf({
    'console.log': stamped(pytestLog),
    'junit.xml': `<testsuite name="pytest" timestamp="2026-03-10T09:00:00" time="100">
      <testcase classname="tests.shop" name="test_widen" time="56"/></testsuite>`,
  });
  expect(tests.filter(({ name }) => name === 'test_widen')).toMatchObject([
    { file: 'junit.xml', start: at('09:00:04'), timesEstimated: false },
  ]);
});

test('a pytest rerun is a flake, and an error in teardown is not', async () => {
  const tests = await testsIn(`=== test session starts ===
a.py::test_retry RERUN [ 50%]
a.py::test_retry PASSED [ 50%]
a.py::test_leak PASSED [100%]
a.py::test_leak ERROR [100%]
`);
  expect(tests).toMatchObject([
    { name: 'test_leak', status: 'failed', start: null },
    { name: 'test_retry', status: 'flaky' },
  ]);
});

test('go test -v, whose subtests report when their parent ends', async () => {
  const tests = await testsIn(`09:00:00 === RUN   TestCart
09:00:00 === RUN   TestCart/adds
09:00:05     cart_test.go:31: got 1, want 2
09:00:05 === RUN   TestCart/pays
09:00:20 --- FAIL: TestCart (20.00s)
09:00:20     --- FAIL: TestCart/adds (5.00s)
09:00:20     --- PASS: TestCart/pays (15.00s)
09:00:20 FAIL
09:00:20 FAIL\texample.test/shop\t20.1s
`);
  expect(tests.map(({ name }) => name)).toEqual(['TestCart/adds', 'TestCart/pays']);
  expect(tests[0]).toMatchObject({
    classname: 'example.test/shop',
    end: at('09:00:05'),
    timesEstimated: false,
    citedSources: [{ file: 'cart_test.go', line: 31 }],
  });
});

test('go test output that was held back gives only estimates', async () => {
  const tests = await testsIn('09:01:00 === RUN   TestA\n09:01:00 --- PASS: TestA (60.00s)\n');
  expect(tests).toMatchObject([{ start: at('09:00:00'), timesEstimated: true }]);
});

test('a go test timeout fails the test that was running', async () => {
  const tests = await testsIn(
    '=== RUN   TestA\npanic: test timed out after 10m0s\nFAIL\tshop\t600.1s\n',
  );
  expect(tests).toMatchObject([{ name: 'TestA', failure: 'panic: test timed out after 10m0s' }]);
});

const ginkgoLog = `=== RUN   TestE2E
Running Suite: Shop - /ci/e2e
------------------------------
Cart adds an item
/ci/e2e/cart.go:10
  STEP: adding @ 03/10/26 09:00:00
• [30.000 seconds]
------------------------------
Cart pays [slow]
/ci/e2e/cart.go:20
  STEP: paying @ 03/10/26 09:00:31
  [FAILED] in [It] - /ci/e2e/cart.go:25 @ 03/10/26 09:02:30
• [FAILED] [120.000 seconds]
Cart [It] pays [slow]
/ci/e2e/cart.go:20

  [FAILED] Timed out after 119.000s.
  In [It] at: /ci/e2e/cart.go:25 @ 03/10/26 09:02:30
------------------------------

Summarizing 1 Failure:
  [FAIL] Cart [It] pays [slow]
  /ci/e2e/cart.go:25

Ran 2 of 2 Specs in 150.000 seconds
--- FAIL: TestE2E (150.00s)
`;

test('Ginkgo v2, without the Go test that wraps it', async () => {
  const tests = await testsIn(ginkgoLog);
  expect(tests).toMatchObject([
    { name: 'Cart pays [slow]', suite: 'Shop', start: at('09:00:30'), end: at('09:02:30') },
    { name: 'Cart adds an item', status: 'passed', end: at('09:00:30'), timesEstimated: true },
  ]);
  expect(tests[0].failure).toMatch(/^\[FAILED\] Timed out/);
  expect(tests[0].citedSources.map(({ line }) => line)).toEqual([25, 20]);
});

test('a spec keeps its JUnit name, with the labels that the console leaves out', async () => {
  const junit = '<testsuite><testcase name="[It] Cart adds an item [smoke, fast]"/></testsuite>';
  const tests = await testsOf({ 'e2e.log': ginkgoLog, 'junit.xml': junit });
  expect(tests.slice(1)).toMatchObject([
    { name: '[It] Cart adds an item [smoke, fast]', start: at('09:00:00') },
  ]);
});

test('Ginkgo v1', async () => {
  const tests = await testsIn(`Running Suite: Shop
••
------------------------------
• Failure [1.500 seconds]
Cart
/ci/cart.go:5
  when empty
  /ci/cart.go:8
    refuses to pay [It]
    /ci/cart.go:9

    Expected an error

    /ci/cart.go:12
------------------------------
`);
  expect(tests).toMatchObject([{ name: 'Cart when empty refuses to pay', durationSec: 1.5 }]);
  expect(tests[0].failure).toMatch(/^Expected an error/);
});

test('openshift-tests, where a retry that passes makes a flake', async () => {
  const tests = await testsIn(`fail [test/cart.go:7]: boom
failed: (1m0s) 2026-03-10T09:01:00 "[sig-apps] says \\"hi\\""
passed: (2s) 2026-03-10T09:05:00 "[sig-apps] says \\"hi\\""
`);
  expect(tests).toMatchObject([
    { name: '[sig-apps] says "hi"', status: 'flaky', start: at('09:00:00') },
  ]);
});

test('a log that only uses the same words has no tests', async () => {
  const tests = await testsIn(`I0310 09:00:00.000000 1 sync.go:10] Summarizing 3 pods
E0310 09:00:01.000000 1 sync.go:11] sync failed: (timeout) and probe failed after 3s.
09:00:02 ##[error]lint: unused variable
09:00:03 grep for --- FAIL: in the output
`);
  expect(tests).toEqual([]);
});
