// Every log here is made up, in the format of the tool that it names.
import { expect, test } from 'vitest';
import { openFiles } from '../../support/run';

const rows = (count, make) => Array.from({ length: count }, (_, index) => make(index)).join('\n');
const triageOf = async (files) => (await openFiles(files)).triage;
const FAILED = '{"timestamp":1780000000,"passed":false,"result":"FAILURE"}';
const failedJob = async (log) =>
  (await triageOf({ 'build-log.txt': `${log}\n`, 'finished.json': FAILED })).tests[0];
const escaped = (text) => text.replaceAll('&', '&amp;').replaceAll('<', '&lt;');
const failedSpec = async (failure, output = '') => {
  const body = `<failure>${escaped(failure)}</failure><system-err>${escaped(output)}</system-err>`;
  const report = `<testsuite name="shop"><testcase name="[It] sells">${body}</testcase></testsuite>`;
  return (await triageOf({ 'junit.xml': report })).tests[0];
};
const logged = (level, message, second = 10) =>
  `time="2026-03-10T09:00:${second}Z" level=${level} msg=${JSON.stringify(message)}`;
const recap = (failed) =>
  `PLAY RECAP ****\nshop : ok=1 changed=0 unreachable=0 failed=${failed} skipped=0`;
const FAILED_PLAY = `TASK [Open] ****\nfatal: [shop]: FAILED! => {"msg": "the door is stuck"}\n${recap(1)}`;

test.each([
  [
    'a cause logged at a low level before a bare verdict',
    `${logged('debug', 'sh: line 1: count.sh: No such file or directory')}\n${logged('fatal', 'failed to count the stock')}`,
    'sh: line 1: count.sh: No such file or directory (then: failed to count the stock)',
  ],
  [
    'a verdict that says why itself',
    `${logged('debug', 'cache: failed to read: no such file')}\n${logged('fatal', 'failed to count: the till is locked')}`,
    'failed to count: the till is locked',
  ],
  [
    'a bare verdict after a harmless line',
    `${logged('info', 'shelf: 3 tins')}\n${logged('fatal', 'failed to count the stock')}`,
    'failed to count the stock',
  ],
  [
    'an error that goes on past a dumped object',
    'Error from server (Invalid): error when applying patch:\n{"spec":{"tins":-1}}\nto:\nName: "shelf"\nfor: "shelf.yaml": error when patching: tins cannot be negative',
    'Error from server (Invalid): error when applying patch: for: "shelf.yaml": error when patching: tins cannot be negative',
  ],
  [
    'an error that goes on past the trace of an echo',
    "+ echo 'ERROR: these tills are missing:'\nERROR: these tills are missing:\n+ echo till-2\ntill-2\n+ exit 1",
    'ERROR: these tills are missing: till-2',
  ],
  [
    'an error that does not go on into the next command',
    'ERROR: these tills are missing:\n+ date\nMonday\n+ exit 1',
    'ERROR: these tills are missing',
  ],
  [
    'an error above a long list of events',
    `failed to start the till: no room was left:\n${rows(30, (n) => `* 2026-03-10T09:00:00Z ${n}x scheduler: 0/3 nodes fit`)}`,
    'failed to start the till: no room was left',
  ],
  [
    'curl, run on from its meter',
    '  0     0    0     0    0     0      0      0 --:--:--  0:00:04 --:--:--     0curl: (6) Could not resolve host: shop.test',
    'curl: (6) Could not resolve host: shop.test',
  ],
  [
    'the tests that openshift-tests lists, and not its tally',
    'Blocking test failures:\n\t* [sig-shop] sells tins\nWriting a report\nerror: 1 blocking fail, 0 informing fail, 9 pass, 0 flaky, 2 skip (1m2s)',
    'Blocking test failures: * [sig-shop] sells tins',
  ],
  [
    'a container engine, and not the script that wraps a Prow job',
    'Error response from daemon: network shop has endpoints\nmake: *** [down] Error 1\n+ true\n+ exit 2\n+ EXIT_VALUE=2',
    'Error response from daemon: network shop has endpoints',
  ],
  [
    'gzip, and not tar',
    'gzip: stdin: not in gzip format\ntar: Child returned status 1\ntar: Error is not recoverable: exiting now',
    'gzip: stdin: not in gzip format',
  ],
  [
    'an inner Java class, and not Bazel’s verdict',
    'shop.Till$JammedException: Connection refused: till\nINFO: 2 processes.\nERROR: Build failed. Not running target',
    'shop.Till$JammedException: Connection refused: till',
  ],
  [
    'a check of kubeadm that has no label',
    '[preflight] Some fatal errors occurred:\nfailed to reach the runtime[preflight] If you know what you are doing, go on\nerror execution phase preflight',
    'error execution phase preflight: failed to reach the runtime',
  ],
  [
    'a script’s own error, after a play that it got over',
    `${FAILED_PLAY}\n${recap(0)}\nERROR: the key is missing`,
    'ERROR: the key is missing',
  ],
  [
    'a failed play before one that tidies up',
    `${FAILED_PLAY}\n${recap(0)}`,
    'TASK [Open]: the door is stuck',
  ],
  [
    'Ansible’s debug callback',
    `TASK [Open] ****\nfatal: [shop]: FAILED! => {\n    "rc": 1\n}\nSTDERR:\nerror: the key is missing\nMSG:\nnon-zero return code\n${recap(1)}`,
    'TASK [Open]: non-zero return code error: the key is missing',
  ],
  [
    'colours in Ansible’s result',
    `TASK [Open] ****\nfatal: [shop]: FAILED! => {"stderr": "\\u001b[31mno key\\u001b[0m"}\n${recap(1)}`,
    'TASK [Open]: no key',
  ],
  [
    'a step that Prow killed while it tidied up',
    'Copying logs\n{"component":"entrypoint","level":"error","msg":"Process did not exit before 5m0s grace period","time":"2026-03-10T09:00:00Z"}',
    'Process did not exit before 5m0s grace period',
  ],
])('the reason is %s', async (_, log, reason) => {
  expect((await failedJob(log)).reason.text).toBe(reason);
});

test.each([
  ['error: Get "https://quay.io/v2/": (Client.Timeout exceeded)', 'infrastructure'],
  ['error: Get "https://api.shop.test/": (Client.Timeout exceeded)', 'product'],
  ['curl: (28) Failed to connect to github.com port 443', 'infrastructure'],
  ['curl: (28) Failed to connect to till.shop.svc port 443', 'product'],
  ['ERROR: download failed: Unknown host: raw.githubusercontent.com', 'infrastructure'],
  ['ERROR: vendor/github.com/shop/till/BUILD failed: connection timed out', 'product'],
  ['ERROR: Failed to fetch prices from the till', 'product'],
  ['ERROR: no card was found\nmake: *** [Makefile:9: cluster-up] Error 1', 'cluster-setup'],
  ['ERROR: no card was found\nmake: *** [Makefile:9: cluster-sync] Error 1', 'product'],
])('%s is a problem of: %s', async (log, whose) => {
  expect((await failedJob(log)).classification.class).toBe(whose);
});

test('a log fails if its last record is an error, whatever advice that ends in', async () => {
  const error = logged(
    'error',
    'Error: Error applying plan:\n\n1 error(s) occurred:\n\n* shelf: no room\n\nMend it,\nand then\napply\nagain.',
  );
  const { verdict, tests } = await triageOf({ '.openshift_install.log': `${error}\n` });
  expect([verdict.outcome, tests[0].reason.text]).toEqual([
    'failed',
    'Error: Error applying plan: * shelf: no room',
  ]);
  const goesOn = `${error}\n${logged('info', 'Stocking shelves', 20)}\n`;
  expect((await triageOf({ '.openshift_install.log': goesOn })).verdict.outcome).toBe('unknown');
});

test.each([
  [
    'no till\nExpected\n    <*errors.errorString | 0xc01>: \n    the till is locked\n    {\n        s: "the till is locked",\n    }\nto be nil',
    'no till: the till is locked',
  ],
  [
    'Expected\n    <*errors.errorString | 0xc01>: \n    the till is locked\n    {s: "the till is locked"}\nto match error\n    <string>: closed',
    'Expected <*errors.errorString>: the till is locked to match error <string>: closed',
  ],
  [
    'Timed out after 9.000s.\n{\n  "spec": {\n    "tins": 1\n  }\n}\n\nExpected\n    <bool>: false\nto be true',
    'Timed out after 9.000s. Expected <bool>: false to be true',
  ],
  [
    'expected pod to be Running, got instead:\n    <*v1.Pod | 0xc01>: \n        status:\n          phase: Pending',
    'expected pod to be Running, got instead: phase: Pending',
  ],
])('Gomega’s dumps are left out of %j', async (message, reason) => {
  expect((await failedSpec(`[FAILED] ${message}`)).reason.text).toBe(reason);
});

test.each([
  [
    'exit status 1\nservice/till created\nERROR: no answer from the till',
    'ERROR: no answer from the till',
  ],
  ['the till is shut\nservice/till created', 'the till is shut · service/till created'],
])('a failure that opens with an exit status is read as a log: %j', async (failure, reason) => {
  expect((await failedSpec(failure)).reason.text).toBe(reason);
});

test('a message that says nothing gains the step that it failed in', async () => {
  const bare = 'Expected\n    <bool>: false\nto be true';
  const step = (text) => `STEP: ${text} - /shop/till_test.go:9 @ 03/10/26 09:00:00.1\n`;
  const timeline = (mark) => step('Stocking') + step('Opening the till') + mark + step('Sweeping');
  const marked = timeline('[FAILED] in [It] - /shop/till_test.go:10\n');
  const reason = async (...spec) => (await failedSpec(...spec)).reason.text;
  expect(await reason(`[FAILED] ${bare}`, marked)).toBe(
    'Expected <bool>: false to be true (last step: Opening the till)',
  );
  expect(await reason(`[FAILED] it is shut\n${bare}`, marked)).toBe(
    'it is shut. Expected <bool>: false to be true',
  );
  expect(await reason(bare, timeline(''))).toBe('Expected <bool>: false to be true');
});
