// Every log here is made up, in the format of the tool that it names.
import { expect, test } from 'vitest';
import { openFiles } from '../../support/run';

const rows = (count, make) => Array.from({ length: count }, (_, index) => make(index)).join('\n');
const triageOf = async (text, name = 'build-log.txt') => (await openFiles({ [name]: text })).triage;
const goTest = (name, output) => `=== RUN   ${name}\n${output}\n--- FAIL: ${name} (1.00s)\nFAIL\n`;
const GAVE_UP = '\nmake: *** [e2e] Error 1\n';

test.each([
  [
    'Jest, coloured as gh spells it',
    `  ● Console\n    console.error\n      Error: a drill\nFAIL cart.test.ts\n  ● cart › adds\n\n    ^[[31mexpect(n).toBe(2)^[[39m\n\n    Expected: 2\n    Received: 1\n\nTest Suites: 1 failed, 1 total`,
    'cart adds',
    'expect(n).toBe(2) Expected: 2 Received: 1',
  ],
  [
    'Vitest',
    ` FAIL  cart.test.ts > adds\nTypeError: no cart\n⎯⎯⎯[1/1]⎯\n Test Files  1 failed (1)`,
    'adds',
    'TypeError: no cart',
  ],
  [
    'Mocha and Cypress',
    `  Cart\n    1) adds\n\n  1 failing\n\n  1) Cart\n       adds:\n     AssertionError: no button\n      at Context.eval (cart.js:2:1)\n`,
    'Cart adds',
    'AssertionError: no button',
  ],
  [
    'unittest',
    `ERROR: a drill\n${'='.repeat(70)}\nFAIL: test_adds (shop.Cart)\n${'-'.repeat(70)}\nTraceback (most recent call last):\n  File "cart.py", line 2, in test_adds\nAssertionError: 1 != 2\n\nRan 1 test in 0.1s\n\nFAILED (failures=1)`,
    'test_adds',
    'AssertionError: 1 != 2',
  ],
  [
    'cargo',
    `---- cart::adds stdout ----\nthread 'cart::adds' panicked at cart.rs:2:5:\nno cart\n\nfailures:\n    cart::adds\ntest result: FAILED. 0 passed; 1 failed`,
    'cart::adds',
    "thread 'cart::adds' panicked at cart.rs:2:5: no cart",
  ],
  [
    'Surefire',
    `[ERROR] Tests run: 1, Failures: 1, Time elapsed: 1 s <<< FAILURE! -- in shop.CartTest\n[ERROR] shop.CartTest.adds -- Time elapsed: 0.1 s <<< FAILURE!\njava.lang.AssertionError: no cart\n[INFO] Results:`,
    'adds',
    'java.lang.AssertionError: no cart',
  ],
  [
    'a test under Gradle',
    `CartTest > adds() FAILED\n    java.io.IOException: no cart\n1 tests completed, 1 failed`,
    'adds()',
    'java.io.IOException: no cart',
  ],
  [
    'a task of Gradle',
    `* What went wrong:\nExecution failed for task ':style'.\n> Tabs in Cart.java\n* Try:\n> Run with --info\nBUILD FAILED in 1s`,
    'Job',
    "Execution failed for task ':style'. Tabs in Cart.java",
  ],
  [
    'pytest, whose reruns have no report of their own',
    `=== test session starts ===\na.py::test_a RERUN\na.py::test_a FAILED\n=== FAILURES ===\n___ test_a ___\nE   KeyError: 'cart'\n=== 1 failed in 1s ===`,
    'test_a',
    "KeyError: 'cart'",
  ],
  [
    "gotestsum's groups on GitHub",
    `${rows(2, (n) => `::group::FAIL shop.TestA${n} (0.00s)\n    a_test.go:3: no cart ${n}\n--- FAIL: TestA${n} (0.00s)\n::endgroup::`)}`,
    'TestA0',
    'no cart 0',
  ],
  [
    'testify on one line',
    goTest(
      'TestA',
      '    a_test.go:3: Error Trace: /ci/a_test.go:3 Error: Should be true Test: TestA',
    ),
    'TestA',
    'Should be true',
  ],
  [
    'a Go test that relays a log before and after it fails',
    goTest(
      'TestA',
      '    tail.go:9: sync failed: conflict\n    a_test.go:3: the cart never opened\n    tail.go:9: sync failed: not found',
    ),
    'TestA',
    'the cart never opened',
  ],
  [
    'a Go test that lists what it saw',
    goTest(
      'TestA',
      '    wait.go:3: Failed to see 2 carts: timed out\n    wait.go:7:  - expected 2 carts, got 0',
    ),
    'TestA',
    'Failed to see 2 carts: timed out - expected 2 carts, got 0',
  ],
  [
    "a Go test that gives only a command's status",
    goTest(
      'TestA',
      '    run.go:3: output:\n        opening\n        Error: access denied\n    a_test.go:3: the till: exit status 1',
    ),
    'TestA',
    'the till: exit status 1 (it printed: Error: access denied)',
  ],
  [
    'a mark with its detail on the next line',
    goTest('TestA', '🔴 FAIL: script exited with code 1\nthe unit is still active'),
    'TestA',
    'script exited with code 1 · the unit is still active',
  ],
  [
    "a node's script that ran out of time",
    goTest(
      'TestA',
      String.raw`    a.go:3: 🔴 FAIL: GET /operations/1
        ERROR CODE: VMExtensionProvisioningError
        "message": "'vmssCSE' ended with exit status=1\n{ \"ExitCode\": \"124\", \"Output\": \"x\\n+ systemctl start dns\", \"Error\": \"\" }",`,
    ),
    'TestA',
    'VMExtensionProvisioningError: exit status=124 (the script ran out of time): The last command was: systemctl start dns',
  ],
  [
    "kuttl's command",
    goTest(
      'kuttl/harness/cart',
      `    logger.go:42: 09:00:00 | cart/1-a | running command: [sh -c scale]
    logger.go:42: 09:00:01 | cart/1-a | error: no such cart
    case.go:3: failed in step 1-a
    case.go:5: exit status 1`,
    ),
    'kuttl/harness/cart',
    'failed in step 1-a: error: no such cart (exit status 1)',
  ],
  [
    'Chainsaw, past an error that it retried',
    goTest(
      'chainsaw/cart',
      `    l.go:5: \b\b| 09:00:00 | cart | a | PATCH  | WARN  | v1/Pod @ shop/cart
        === ERROR
        the object has been modified
    l.go:5: \b\b| 09:00:30 | cart | b | ASSERT | ERROR | v1/Secret @ shop/till
        === ERROR
        actual resource not found`,
    ),
    'chainsaw/cart',
    'v1/Secret @ shop/till: actual resource not found',
  ],
  [
    'Ansible, past a failure that it ignored',
    `TASK [open] ***\nfatal: [a]: FAILED! => changed=false\n  msg: no till\nTASK [tidy] ***\nfatal: [a]: FAILED! => {"msg": "a drill"}\n...ignoring\na : ok=1 changed=0 unreachable=0 failed=1`,
    'Job',
    'TASK [open]: no till',
  ],
  [
    'a script that dumps logs after its error',
    `+ kubectl wait pod/cart\nerror: timed out\n+ kubectl logs till\nError: cannot reach the bank: refused\npanic: no bank\n+ exit 1`,
    'Job',
    'error: timed out',
  ],
  [
    'a script whose dump is itself refused',
    `+ kubectl logs till\nError from server (NotFound): pods "till" not found${GAVE_UP}`,
    'Job',
    'Error from server (NotFound): pods "till" not found',
  ],
  [
    'a script with a PS4 of its own',
    `+++ [0310 09:00:00] Checking\n+(e2e.sh:3): main(): test -s cart.json${GAVE_UP}`,
    'Job',
    'The last command was: test -s cart.json',
  ],
  [
    'a check of generated files',
    `+\treturn errors.New("failed: not found")\ncart.pb.go is out of date${GAVE_UP}`,
    'Job',
    'cart.pb.go is out of date',
  ],
  [
    'kubeadm under kind',
    `ERROR: failed to create cluster: exit status 1\n[kubelet-check] The kubelet is not healthy after 4m\nno control plane\nexample.test/app.wait\n\tapp/wait.go:3\nerror execution phase wait-control-plane\nmain.main\n\tmain.go:3`,
    'Job',
    'error execution phase wait-control-plane: no control plane [kubelet-check] The kubelet is not healthy after 4m',
  ],
  [
    'the installer on a terminal',
    `ERROR Cluster operator etcd Degraded is True with Quorum: 1 of 3 members\nERROR Bootstrap failed to complete: timed out\nFATAL Bootstrap failed to complete`,
    'Job',
    'Bootstrap failed to complete: Cluster operator etcd Degraded is True with Quorum: 1 of 3 members',
  ],
  [
    'the installer, which quotes nothing',
    `level=error msg=Cluster operator dns Available is False with Down: it has Ready=False for now\nlevel=error msg=failed to initialize the cluster: Cluster operator dns is not available`,
    'Job',
    'failed to initialize the cluster: Cluster operator dns Available is False with Down: it has Ready=False for now',
  ],
  [
    'the installer, with what it was waiting for',
    `level=debug msg="Still waiting for the Kubernetes API: no such host"\nlevel=fatal msg="waiting for Kubernetes API: context deadline exceeded"`,
    'Job',
    'waiting for Kubernetes API: context deadline exceeded (Still waiting for the Kubernetes API: no such host)',
  ],
  [
    'Terraform',
    '╷\n│ Error: no subnet\n│ \n│   on main.tf line 4\n╵',
    'Job',
    'Error: no subnet · on main.tf line 4',
  ],
  [
    'a script that only dumps the log of what failed',
    '+ kubectl logs job/import\nError: no bank\n+ exit 1',
    'Job',
    'Error: no bank',
  ],
  ['go build', '# shop\ncart.go:3:2: undefined: till', 'Job', 'cart.go:3:2: undefined: till'],
  [
    'gotestsum, which prints compile errors last',
    '=== Failed\nFAIL\tshop [build failed]\n=== Errors\ncart.go:3:2: undefined: till\nDONE 0 tests, 1 error',
    'shop',
    'cart.go:3:2: undefined: till',
  ],
  [
    'a refusal above the error that it brought on',
    `fatal: https://github.com/acme/shop returned error: 503\n${rows(40, (n) => `\tat ci.Git.step${n}(Git.java:1)`)}\nERROR: cannot clone: not found\nFinished: FAILURE`,
    'Job',
    'fatal: https://github.com/acme/shop returned error: 503',
  ],
  [
    'a refusal that was retried',
    'https://github.com/acme/shop returned error: 503, retrying\nERROR: cannot find the chart\nFinished: FAILURE',
    'Job',
    'ERROR: cannot find the chart',
  ],
  [
    'a JUnit suite that fails outside its cases',
    '<testsuite name="shop"><error message="no bank"/><testcase name="pays"/></testsuite>',
    'shop',
    'no bank',
  ],
  [
    'a JUnit case that fails only by its status',
    '<testsuite><testcase name="pays" status="failed"><system-err>error: no bank</system-err></testcase></testsuite>',
    'pays',
    'error: no bank',
  ],
  [
    'go-cmp',
    goTest(
      'TestA',
      '    a_test.go:3: mismatch (-want +got):\n          Cart{\n        - \tSize: 2,\n        + \tSize: 3,',
    ),
    'TestA',
    'mismatch (-want +got): - Size: 2, + Size: 3,',
  ],
  [
    'gomock',
    goTest(
      'TestA',
      '    a.go:3: Unexpected call to Pay\n    mock.go:9: missing call(s) to Ship\n    mock.go:9: aborting test due to missing call(s)',
    ),
    'TestA',
    'Unexpected call to Pay',
  ],
  [
    "a node's exit code as AgentBaker words it",
    goTest('TestA', '    a.go:3: 🔴 FAIL: vmssCSE 216, output=none'),
    'TestA',
    'vmssCSE 216 (ERR_LOCALDNS_FAIL), output=none',
  ],
  [
    'a download that was piped to tar',
    `curl: (22) not found\ngzip: stdin: unexpected end of file\ntar: Error is not recoverable: exiting now${GAVE_UP}`,
    'Job',
    'curl: (22) not found',
  ],
  [
    'Packer',
    `    azure-arm: E: no such package\n==> azure-arm: + exit 9\n==> Some builds didn't complete successfully and had errors:${GAVE_UP}`,
    'Job',
    'E: no such package',
  ],
  [
    'an action in a container',
    '##[group]Run docker://acme/check:1\n##[endgroup]\n##[error]no licence\nPost job cleanup.\nCleaning up orphan processes',
    'Run docker://acme/check:1',
    'no licence',
  ],
  [
    'a service that GitHub could not start',
    'Error response from daemon: manifest unknown\n##[error]Docker pull failed with exit code 1\nCleaning up orphan processes',
    'Set up job',
    'Error response from daemon: manifest unknown',
  ],
  [
    'an early ci-operator',
    `2020/03/10 09:00:00 Executing pod "e2e-deploy"\nerror: no chart\n2020/03/10 09:01:00 Pod e2e-deploy failed after 1m0s\n`,
    'e2e-deploy',
    'error: no chart',
  ],
])('%s', async (_, log, name, reason) => {
  const { tests, verdict } = await triageOf(log);
  expect([verdict.outcome, tests[0].name, tests[0].reason.text]).toEqual(['failed', name, reason]);
});

test("a runner's heading is no test in a run that passed", async () => {
  const { tests } = await triageOf('  ● cart › adds\n    a note\nTest Suites: 1 passed, 1 total');
  expect(tests).toEqual([]);
});

test.each([
  ['DONE 3 tests, 2 failures in 1s', 'failed'],
  ['DONE 3 tests in 1s', 'passed'],
  ...[
    ['fatal: no repository', 'unknown'],
    ['all built', 'passed'],
  ].map(([last, outcome]) => [
    `##[group]Run acme/build@v1\n##[command]/usr/bin/docker run build\n${last}\nPost job cleanup.\nCleaning up orphan processes`,
    outcome,
  ]),
])('the outcome of %j is %s', async (log, outcome) => {
  expect((await triageOf(log)).verdict.outcome).toBe(outcome);
});

test("Ginkgo v1's panic is named, and a tear-down follows from the set-up", async () => {
  const failing = (name, text) => `<testcase name="${name}"><failure>${text}</failure></testcase>`;
  const panic = '/ci/a.go:3\nTest Panicked\n/go/panic.go:88\n\nPanic: no till';
  const report = `<testsuite>${failing('BeforeSuite', panic)}${failing('AfterSuite', 'no cart')}</testsuite>`;
  const [setUp, tearDown] = (await triageOf(report, 'junit.xml')).tests;
  expect([setUp.reason.text, tearDown.followsFrom]).toEqual(['Test Panicked: no till', setUp.id]);
});

test("a step's log is read as one where only a report quotes it", async () => {
  const log =
    'level=error msg=Cluster operator dns Degraded is True with Down: no pod&#xA;level=error msg=Bootstrap failed to complete: timed out';
  const report = `<testsuite name="step graph"><testcase name="install"><failure>${log}</failure></testcase></testsuite>`;
  expect((await triageOf(report, 'junit_operator.xml')).tests[0].reason.text).toBe(
    'Bootstrap failed to complete: Cluster operator dns Degraded is True with Down: no pod',
  );
});

test.each([
  '    a_test.go:3: 2026-03-10T09:00:00Z paying',
  'TestA 2026-03-10T09:00:00Z log.go:6: paying',
])('a Go test is timed by its line %j', async (line) => {
  const start = Date.parse('2026-03-10T09:00:00Z');
  expect((await triageOf(goTest('TestA', line))).tests).toMatchObject([
    { start, end: start + 1000, timesEstimated: true },
  ]);
});

test('the Go test that runs a suite is left out where the report names the suite only as a class', async () => {
  const { triage } = await openFiles({
    'build-log.txt': 'Running Suite: Shop\n--- FAIL: TestShop (1.00s)\nFAIL\n',
    'junit.xml':
      '<testsuite><testcase classname="Shop" name="pays"><failure>no till</failure></testcase></testsuite>',
  });
  expect(triage.tests.map(({ name }) => name)).toEqual(['pays']);
});

test.each([
  [{ reason: 'Evicted', message: 'No memory.' }, 'Job pod was evicted. No memory.', true],
  [
    { containerStatuses: [{ state: { terminated: { reason: 'OOMKilled' } } }] },
    'Job pod was OOMKilled.',
    true,
  ],
  [
    { containerStatuses: [{ state: { terminated: { reason: 'Error' } } }] },
    'error: no till',
    false,
  ],
])("the job's pod, which ended as %j", async (status, text, retry) => {
  const { triage } = await openFiles({
    'podinfo.json': JSON.stringify({ pod: { status } }),
    'finished.json': '{"timestamp":1773136800,"result":"FAILURE"}',
    'build-log.txt': 'error: no till\n',
  });
  expect(triage.tests).toMatchObject([{ reason: { text }, classification: { retry } }]);
});

test('a spec that was skipped for an earlier one in its container follows from it', async () => {
  const skipped = (name, why) => `<testcase name="${name}"><skipped message="${why}"/></testcase>`;
  const { tests } = await triageOf(
    `<testsuite><testcase name="opens"><failure>no till</failure></testcase>
    ${skipped('pays', 'Spec skipped because an earlier spec in an ordered container failed')}
    ${skipped('ships', 'skipped')}</testsuite>`,
  );
  expect(tests.map(({ followsFrom }) => followsFrom)).toEqual([undefined, tests[0].id, undefined]);
});

test("a live log's verdict does not displace the report's reason", async () => {
  const { triage } = await openFiles({
    'build-log.txt': '=== test session starts ===\na.py::test_a\nFAILED   [ 50%]\n',
    'junit.xml':
      '<testsuite><testcase classname="a" name="test_a"><failure message="assert 0 == 2">a.py:5: AssertionError</failure></testcase></testsuite>',
  });
  expect(triage.tests.map(({ reason }) => reason.text)).toEqual(['assert 0 == 2']);
});
