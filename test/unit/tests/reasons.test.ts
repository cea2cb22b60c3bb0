// Every failure here is made up, in the format of the program that it names.
import { describe, expect, test } from 'vitest';
import { explainFailure } from '../../../src/core/tests/failure';
import { namedObjects } from '../../../src/core/tests/failure/objects';

const explain = (text, form?) =>
  explainFailure(
    'log',
    text.split('\n').map((text, index) => ({ text, line: index + 1 })),
    form,
  )!;
const rows = (count, make) => Array.from({ length: count }, (_, index) => make(index)).join('\n');

describe.each([
  [
    'Eventually',
    `STEP: waiting for deployment shop/decoy
[FAILED] Timed out after 90.001s.
The function passed to Eventually failed at /ci/cart.go:31 with:
deployment shop/cart is not available
Expected
    <int32>: 0
to equal
    <int32>: 2
In [It] at: /ci/cart.go:33 @ 03/10/26 09:02:30`,
    'Timed out after 90.001s. deployment shop/cart is not available. Expected <int32>: 0 to equal <int32>: 2',
    2,
    {
      kind: 'timeout',
      waitSec: 90.001,
      objects: [{ kind: 'Deployment', namespace: 'shop', name: 'cart' }],
    },
  ],
  [
    'Unexpected error, with the dump after the text',
    `[FAILED] creating the cart
Unexpected error:
    <*errors.StatusError | 0xc000112233>:
    pods "cart-0" is forbidden: exceeded quota: small
    {
        ErrStatus: {
            Message: "pods \\"cart-0\\" is forbidden: exceeded quota: small",
        },
    }
occurred`,
    'creating the cart: pods "cart-0" is forbidden: exceeded quota: small',
    1,
    { kind: 'api-error' },
  ],
  [
    'an error that was expected to be nil',
    `Expected
    <*errors.StatusError | 0xc000112233>: {
        ErrStatus: {
            TypeMeta: {Kind: "", APIVersion: ""},
            Message: "secrets \\"cart-tls\\" not found",
        },
    }
to be nil`,
    'Expected <*errors.StatusError>: secrets "cart-tls" not found to be nil',
    1,
    { objects: [{ kind: 'Secret', namespace: null, name: 'cart-tls' }] },
  ],
  [
    'a dumped object, which names nothing',
    `[FAILED] Expected
    <*v1.Pod | 0xc000112233>: {
        ObjectMeta: {Name: "cart-0", Annotations: {"from": "secret shop/decoy"}},
        Spec: {NodeName: "node worker-1"},
    }
to be nil`,
    'Expected <*v1.Pod> to be nil',
    1,
    { kind: 'assertion', objects: [], statement: 'Expected <*v1.Pod> to be nil' },
  ],
  [
    'a panic in a spec',
    `[PANICKED] Test Panicked
In [It] at: /go/src/runtime/panic.go:115 @ 03/10/26 09:02:30

runtime error: index out of range [0] with length 0`,
    'Test Panicked: runtime error: index out of range [0] with length 0',
    4,
    { kind: 'panic' },
  ],
  [
    'a spec that ran out of time',
    `[TIMEDOUT] A spec timeout occurred
In [It] at: /ci/cart.go:20 @ 03/10/26 09:02:30

A spec timeout occurred and then the following failure was recorded in the timedout node before it exited:
[FAILED] pod cart-0 never started
In [It] at: /ci/cart.go:25 @ 03/10/26 09:02:30`,
    'A spec timeout occurred pod cart-0 never started',
    1,
    { kind: 'timeout', objects: [{ kind: 'Pod', name: 'cart-0' }] },
  ],
  [
    'testify, before the panic that follows from it',
    `    cart_test.go:12: error budget is fine
    cart_test.go:20:
        \tError Trace:\t/ci/cart_test.go:20
        \tError:      \tNot equal:
        \t            \texpected: 2
        \t            \tactual  : 1
        \tTest:       \tTestCart
        \tMessages:   \titems left
panic: runtime error: invalid memory address or nil pointer dereference`,
    'Not equal: expected: 2 actual : 1 (items left)',
    4,
    { kind: 'assertion' },
  ],
  [
    "go test's Fatal, between retries and clean-up",
    `    cart_test.go:12: get failed: connection refused, retrying
    cart_test.go:15: timed out after 2m0s waiting for the cart to fill
    helpers.go:9: Cleaning up
    helpers.go:11: error: failed to delete namespace: not found`,
    'timed out after 2m0s waiting for the cart to fill',
    2,
    { kind: 'timeout', waitedFor: 'the cart to fill', waitSec: 120 },
  ],
  [
    'the first of several checks',
    '    a_test.go:5: total = 3, want 4\n    a_test.go:6: tax = 0, want 1',
    'total = 3, want 4',
    1,
    { kind: 'assertion' },
  ],
  [
    'a race',
    `WARNING: DATA RACE
Write at 0x00c0 by goroutine 8:
  runtime.mapassign()
      /go/src/runtime/map.go:10 +0x0
  shop.Add()
      /ci/cart.go:9 +0x39

Previous read at 0x00c0 by goroutine 7:
  shop.Sum()
      /ci/sum.go:4 +0x1`,
    'DATA RACE: write at cart.go:9, previous read at sum.go:4',
    1,
    { kind: 'race' },
  ],
  [
    "AgentBaker's mark, not the steps that it ended",
    `    node.go:3: [1.2s] → preparing AKS node...
    node.go:9: [70.1s] 🔴 FAIL: CSE failed with exit code 216
    panic.go:6: [70.1s] ✗ preparing AKS node failed (68.9s)`,
    'CSE failed with exit code 216 (ERR_LOCALDNS_FAIL)',
    2,
    {},
  ],
  [
    "a node's script, inside an Azure response that says 200 OK",
    `    node.go:9: [70.1s] 🔴 FAIL: GET https://azure.example.test/operations/1
        RESPONSE 200: 200 OK
        ERROR CODE: VMExtensionProvisioningError
        {
            "message": "extension 'vmssCSE' ended with exit status=216\\n+ systemctl start dns\\nFailed to start dns.service: Unit dns.service not found.\\n+ exit 216",
        }`,
    'VMExtensionProvisioningError: exit status=216 (ERR_LOCALDNS_FAIL): Failed to start dns.service: Unit dns.service not found.',
    5,
    {},
  ],
  [
    "the last of pytest's chained exceptions",
    `E   ConnectionRefusedError: [Errno 111] Connection refused

During handling of the above exception, another exception occurred:
>       wait(cart)
E       TimeoutError: Job shop/import did not end within 3 minutes`,
    'TimeoutError: Job shop/import did not end within 3 minutes',
    5,
    {
      kind: 'timeout',
      waitSec: 180,
      objects: [{ kind: 'Job', namespace: 'shop', name: 'import' }],
    },
  ],
  [
    'kuttl',
    `    case.go:364: failed in step 1-scale
    case.go:366: --- Deployment:kuttl-test-a/cart
        -  readyReplicas: 2
    case.go:366: resource Deployment:kuttl-test-a/cart: .status.readyReplicas: key is missing from map`,
    'failed in step 1-scale: resource Deployment:kuttl-test-a/cart: .status.readyReplicas: key is missing from map',
    4,
    { objects: [{ kind: 'Deployment', namespace: 'kuttl-test-a', name: 'cart' }] },
  ],
  [
    'Chainsaw',
    `    | 09:00:30 | cart | step-1 | ASSERT | ERROR | v1/Pod @ chainsaw-a/*
        === ERROR
        ----------------------
        v1/Pod/chainsaw-a/cart
        ----------------------
        * status.phase: Invalid value: "Pending": Expected value: "Running"

        --- expected`,
    'v1/Pod/chainsaw-a/cart: status.phase: Invalid value: "Pending": Expected value: "Running"',
    6,
    { objects: [{ kind: 'Pod', namespace: 'chainsaw-a', name: 'cart' }] },
  ],
  [
    'a Chainsaw script',
    `    | 09:00:30 | cart | step-1 | SCRIPT | LOG   |
        === STDERR
        Error from server (NotFound): pods "cart" not found
    | 09:00:30 | cart | step-1 | SCRIPT | ERROR |
        === ERROR
        exit status 1`,
    'Error from server (NotFound): pods "cart" not found (exit status 1)',
    3,
    { kind: 'api-error' },
  ],
  [
    "a script's error, between a harmless one and its trap's",
    `+ trap on_exit EXIT
+ helm uninstall cart
Error: uninstall: Release not loaded: cart: release: not found
${rows(14, (n) => `+ kubectl apply -f ${n}.yaml`)}
+ kubectl -n shop rollout status deployment/cart --timeout=60s
Waiting for deployment "cart" rollout to finish: 0 of 1 updated replicas are available...
error: timed out waiting for the condition on deployments/cart
+ on_exit
+ kubectl logs cart-0
Error from server (BadRequest): container "web" in pod "cart-0" is waiting to start: image can't be pulled
make: *** [Makefile:9: e2e] Error 1`,
    'error: timed out waiting for the condition on deployments/cart',
    20,
    { kind: 'timeout', objects: [{ kind: 'Deployment', name: 'cart' }] },
  ],
  [
    'a command that fails without a word',
    `Error: release: not found\n${rows(14, (n) => `+ kubectl apply -f ${n}.yaml`)}\n+ grep -q Ready nodes.txt\nmake: *** [e2e] Error 1`,
    'The last command was: grep -q Ready nodes.txt',
    16,
    {},
  ],
  [
    'a script that gives up in its own words',
    "+ '[' 0 -eq 3 ']'\n+ echo 'only 0 workers joined'\nonly 0 workers joined\n+ exit 1",
    'only 0 workers joined',
    3,
    {},
  ],
  [
    'the first compile error, not the tools that pass it on',
    `#9 4.101 cart.c:3:1: error: stray token
#9 4.102 cart.c:9:1: error: unknown type name, expected one but found none
${rows(12, (n) => `  ${n} | RUN make`)}
ERROR: failed to solve: process "/bin/sh -c make" did not complete successfully: exit code: 2
❌ Deployment failed. See the logs above.`,
    'cart.c:3:1: error: stray token',
    1,
    { kind: 'build' },
  ],
])('%s', (_, log, text, line, parsed) => {
  test('gives its reason and what it says', () => {
    const { reason, parsed: read } = explain(log);
    const objects = namedObjects(read.statement);
    expect({ reason, parsed: { ...read, objects } }).toMatchObject({
      reason: { text, line },
      parsed,
    });
  });
});

test.each([
  'STEP: waiting for pod cart-0 to stop failing',
  '    a_test.go:3: [1.2s] → checking for errors...',
  'Waiting for deployment "cart": error not found yet',
])('progress is no reason: %s', (line) => {
  expect(explain(line)).toBeNull();
});

test('a log with nothing but a wrapper gives a weak reason', () => {
  expect(explain('0 errors found\nmake: *** [e2e] Error 1')).toMatchObject({ basis: 'weak' });
});

test("a report's message opens with its point, and ends with its root cause", () => {
  const trace = `java.lang.IllegalStateException: no cart\n\tat shop.Cart.open(Cart.java:4)\nCaused by: java.io.IOException: disk full\n\t... 3 more`;
  expect(explain(trace, 'message').reason.text).toBe(
    'java.lang.IllegalStateException: no cart · Caused by: java.io.IOException: disk full',
  );
});

test('a long reason keeps both its ends', () => {
  const { text } = explain(`error: paying: ${'step: '.repeat(200)}card refused`).reason;
  expect(text).toMatch(/^error: paying: .* … .*card refused$/);
  expect(text.length).toBeLessThanOrEqual(400);
});

test.each([
  ['the pod is not ready and the node has failed', []],
  ['Get "https://10.0.0.1/api/v1/namespaces/shop/pods/cart-0": EOF', ['Pod shop cart-0']],
  ['error: pod "cart-0" not found in namespace "shop"', ['Pod shop cart-0', 'Namespace null shop']],
  ['failed to dial hooks.policy.svc:443', ['Service policy hooks']],
  ['error reading testdata/cart-items.json', []],
  ['no endpoints, and event for cart-0 says rc=x1', []],
  [
    'sa/cart and hpa "web" were not made',
    ['ServiceAccount null cart', 'HorizontalPodAutoscaler null web'],
  ],
  [
    'ClusterRole "view" is missing in namespace shop',
    ['ClusterRole null view', 'Namespace null shop'],
  ],
])('the objects in: %s', (message, objects) => {
  const named = namedObjects(explain(message, 'message').parsed.statement);
  expect(named.map(({ kind, namespace, name }) => `${kind} ${namespace} ${name}`)).toEqual(objects);
});
