// Logs as people paste them: cut, indented, or with no verdict of a known tool. All are made up.
import { describe, expect, test } from 'vitest';
import { openFiles } from '../../support/run';

const rows = (count, text) => Array.from({ length: count }, (_, n) => `${text} ${n}`).join('\n');
const indented = (text) => text.replace(/^/gm, '    ');
const robotRow = (name, verdict) => `${name.padEnd(70)}| ${verdict} |`;

async function read(text, name = 'paste.txt') {
  const { verdict, tests } = (await openFiles({ [name]: `${text}\n` })).triage;
  const failures = tests.filter(({ status }) => status === 'failed' || status === 'flaky');
  return [verdict.outcome, ...failures.map((each) => `${each.name}: ${each.reason?.text}`)];
}

const spec = `• [FAILED] [2.000 seconds]
Cart [It] adds
/ci/cart_test.go:9

  [FAILED] no cart
  In [It] at: /ci/cart_test.go:12`;
const kuttlRow = '    logger.go:42: 09:00:00 | cart/1-fill | starting test step 1-fill';
const kuttlStep = `${kuttlRow}
    case.go:364: failed in step 1-fill
    case.go:366: configmaps "cart" not found`;
const chainsawRow = (status) =>
  `    | 09:00:00 | cart | fill | APPLY     | ${status} | v1/Pod @ shop/cart\n        === ERROR\n        no room`;
const playwrightFailure = `  1) [firefox] › cart.spec.ts:4:1 › Cart › adds ────\n\n    Error: no button\n\n    Retry #1 ────\n    Error: no page\n`;
const recap = (failed) =>
  `PLAY RECAP ****\ntill : ok=4 changed=0 unreachable=0 failed=${failed}\nweb : ok=4 changed=0 unreachable=0 failed=0`;
const gaveUp = 'error: no chart\nmake: *** [e2e] Error 1';
const cleanUp = `Cleaning up the runner\n${rows(60, 'image')}\nthe daemon refused to stop`;
const runnerEnd = 'Post job cleanup.\nCleaning up orphan processes';
const copied = 'Deploy all  Apply plan  2026-03-10T09:00:00.0000000Z';
const passedPackage = `=== RUN   TestA\nerror: a drill was refused\n--- PASS: TestA (0.00s)\nPASS\nok  \tshop\t0.1s`;

describe('a failed test is found', () => {
  test.each([
    ['a spec with no banner', spec, 'Cart adds: no cart'],
    [
      'an indented log',
      indented(`Running Suite: Shop\n${'-'.repeat(30)}\n${spec}`),
      'Cart adds: no cart',
    ],
    [
      'a spec of Ginkgo v1',
      '• Failure [2.000 seconds]\nCart\n/ci/a.go:1\n  adds [It]\n  /ci/a.go:2\n\n  no cart\n\n  /ci/a.go:3',
      'Cart adds: no cart',
    ],
    [
      'a suite’s set-up',
      '[BeforeSuite] [FAILED] [2.000 seconds]\n[BeforeSuite]\n/ci/a.go:1\n\n  [FAILED] no till',
      '[BeforeSuite]: no till',
    ],
    [
      'a Go test whose start is cut off',
      '    a_test.go:3: failed to pay\n--- FAIL: TestA (1.00s)\nFAIL',
      'TestA: failed to pay',
    ],
    [
      'a parallel Go test whose start is cut off',
      '    b_test.go:3: failed to log in\n=== NAME  TestA\n    a_test.go:3: no cart\n=== NAME  TestB\n--- PASS: TestB (1.00s)\n--- FAIL: TestA (1.00s)\nFAIL',
      'TestA: no cart',
    ],
    [
      'a Go test that panics after its subtests',
      '=== RUN   TestB\n=== RUN   TestA\n--- FAIL: TestA (0.00s)\n    --- PASS: TestA/one (0.00s)\npanic: no cart [recovered]\nFAIL\tshop\t0.1s',
      'TestA: panic: no cart',
    ],
    [
      'a Go test that was killed',
      '=== RUN   TestA\n    a_test.go:3: paying\nSIGQUIT: quit\n*** Test killed with quit: ran too long (2m0s).\nFAIL\tshop\t120.0s',
      'TestA: Test killed with quit: ran too long (2m0s).',
    ],
    [
      'kuttl with no verdict',
      kuttlStep,
      'kuttl/harness/cart: failed in step 1-fill: configmaps "cart" not found',
    ],
    [
      'kuttl with no start',
      `${kuttlStep}\n=== CONT  kuttl\n--- FAIL: kuttl (1.00s)\n    --- FAIL: kuttl/harness/cart (1.00s)\nFAIL`,
      'kuttl/harness/cart: failed in step 1-fill: configmaps "cart" not found',
    ],
    [
      'Chainsaw with no verdict',
      chainsawRow('ERROR'),
      'chainsaw/cart: v1/Pod @ shop/cart: no room',
    ],
    [
      'pytest from among its reports',
      "___ test_a ___\nE   KeyError: 'cart'\n=== short test summary info ===\nFAILED a.py::test_a",
      "test_a: KeyError: 'cart'",
    ],
    [
      'bats on a terminal',
      " ✓ opens\n ✗ adds\n   (in test file cart.bats, line 3)\n     `cart add' failed\n\n2 tests, 1 failure",
      "adds: `cart add' failed",
    ],
    [
      'Robot Framework, less its suite',
      `${robotRow('Adds', 'FAIL')}\nno cart\n${'-'.repeat(78)}\n${robotRow('Shop', 'FAIL')}\n1 test, 0 passed, 1 failed`,
      'Adds: no cart',
    ],
    [
      'RSpec, less what is pending',
      'Pending:\n  1) Cart pays\nFailures:\n  1) Cart adds\n     Failure/Error: expect(n).to eq(2)\n2 examples, 1 failure, 1 pending',
      'Cart adds: Failure/Error: expect(n).to eq(2)',
    ],
    ['Playwright', `${playwrightFailure}\n  1 failed`, 'Cart › adds: Error: no button'],
  ])('in %s', async (_, log, failure) => {
    expect(await read(log)).toEqual(['failed', failure]);
  });

  test('but is flaky if Playwright says so', async () => {
    const log = `${playwrightFailure}\n  1 flaky\n    [firefox] › cart.spec.ts:4:1 › Cart › adds ──\n  2 passed (3.0s)`;
    expect(await read(log)).toEqual(['passed', 'Cart › adds: Error: no button']);
  });
});

describe('the job failed', () => {
  test.each([
    [
      'an error of two lines',
      'Error: no release\ncontext deadline exceeded',
      /no release|deadline/,
    ],
    ['an error before a prompt', 'Error: no release\n[me@desk shop]$', /^Error: no release$/],
    ['giving up', 'pulling\nfailed to unpack: operation not permitted', /^failed to unpack/],
    [
      'an exit status',
      'err: From origin\nout: built\nProcess exited with status 1',
      /^out: built .*status 1/,
    ],
    ['a count', 'Status: failed\ncannot open the till\nFailed: 0', /^cannot open the till$/],
    [
      'a step copied from GitHub’s page',
      `Current runner version: '2.0.0'\nerror: no chart\nError: Process completed with exit code 2.\n${runnerEnd}`,
      /^error: no chart$/,
    ],
    ['a tally', 'cannot open the till\n3 examples, 1 failure', /^cannot open the till$/],
    [
      'a verdict before other words',
      'Tests failed: 2 tests failed\nposting\nkept the cluster',
      /^Tests failed/,
    ],
    ['a long clean-up', `${gaveUp}\n${cleanUp}`, /^error: no chart$/],
    [
      'one of Ansible’s hosts',
      `fatal: [till]: FAILED! => {"msg": "no disk"}\n${recap(1)}`,
      /^no disk$/,
    ],
    [
      'a phase, whatever later ones say',
      '== 2 passed in 0.1s ==\ntoomanyrequests: slow down\nPhase complete: BUILD State: FAILED\nerror: no such image\nPhase complete: POST_BUILD State: FAILED',
      /^toomanyrequests/,
    ],
    [
      'gh’s log with spaces for tabs',
      `${copied} Error: no bucket\n${copied} ##[error]Process completed with exit code 1.`,
      /^Error: no bucket$/,
    ],
    [
      'an action’s last error',
      'linting\n##[error]a.go:1:2: unused x\nRan in 2s\n##[endgroup]',
      /unused x$/,
    ],
    [
      'a step’s time limit',
      'ERROR: failed to build: context canceled\n##[error]Timeout of 60000ms hit',
      /^Timeout of/,
    ],
    [
      'a list of errors',
      'Release "shop" does not exist. Installing it now.\nError: failed pre-install: 1 error occurred:\n\t* job seed failed: DeadlineExceeded\nexit status 1',
      /1 error occurred: \* job seed failed/,
    ],
    [
      'an error that only names what was tried',
      'The connection to the server api:6443 was refused\nError: failed testing charts: failed linting charts',
      /^The connection/,
    ],
    [
      'other than its passed tests',
      `go: no such tool "vet"\n${passedPackage}\nmake: *** [test] Error 1`,
      /^go: no such/,
    ],
    ['before its passed tests', `${passedPackage}\nmake: *** [test] Error 1`, /^make: /],
  ])('on %s', async (_, log, reason) => {
    const [outcome, ...failures] = await read(log);
    expect([outcome, failures.map((text) => text.replace(/^(?:Job|Step): /, ''))]).toEqual([
      'failed',
      [expect.stringMatching(reason)],
    ]);
  });
});

test.each([
  [
    'passed',
    'a test that prints a failed spec',
    `=== RUN   TestA\n${indented(spec)}\n--- PASS: TestA (0.00s)\nPASS`,
  ],
  ['unknown', 'words like a spec’s', 'Failure [2 of 3] is allowed\n[FAILED] [probe] will retry'],
  ['unknown', 'a step of kuttl that goes on', `${kuttlRow}\n| ERROR | is a column`],
  ['unknown', 'an error that Chainsaw retries', chainsawRow('WARN ')],
  ['unknown', 'a table of results', '| till | FAIL |\n| cart | PASS |'],
  [
    'passed',
    'a heading like pytest’s',
    '___ set up ___\nready\n=== test session starts ===\na.py::test_a PASSED\n=== 1 passed in 1s ===',
  ],
  [
    'passed',
    'an error that Ansible ignored',
    `fatal: [till]: FAILED! => {}\n...ignoring\n${recap(0)}`,
  ],
  ['unknown', 'an error that was got over', 'Error: no release\ninstalling it'],
  ['unknown', 'a pod’s lost log', 'unable to retrieve container logs for containerd://0a1b'],
  ['unknown', 'a retry', 'failed to connect, retrying'],
  [
    'unknown',
    'a server’s log',
    'E0310 09:00:00.000000       1 sync.go:3] failed to sync: not found',
  ],
  ['unknown', 'a clean tally', '3 examples, 0 failures\nProcess exited with status 0'],
  ['unknown', 'an object’s state', 'Name: seed\nStatus:       Failed\nAge: 3m'],
  ['passed', 'a second try after a clean-up', `${gaveUp}\n${cleanUp}\nPASS`],
  ['unknown', 'work after a failure', `${gaveUp}\n${rows(60, 'building')}`],
  ['unknown', 'an annotation that a script went on from', `##[error]slow\n${rows(5, 'building')}`],
  ['unknown', 'the tail of a hosted job', `removed the volume\n${runnerEnd}`],
  ['passed', 'a whole hosted job', `Current runner version: '2.0.0'\nbuilt\n${runnerEnd}`],
])('the outcome is %s for %s', async (outcome, _, log) => {
  expect(await read(log)).toEqual([outcome]);
});
