import { expect, test } from 'vitest';
import {
  at,
  EARLIER,
  event,
  explain,
  normal,
  object,
  pod,
  request,
  running,
  TIMEOUT,
} from '../../support/made-up-cluster';

const set = object('ReplicaSet', 'shop/web-7c9d5f6b84', { created: 11 });
const refused = (why) =>
  event(set, 'FailedCreate', `Error creating: ${why}`, { last: 50, count: 12 });
const QUOTA =
  'pods "web-x" is forbidden: exceeded quota: tenant, requested: pods=1, used: pods=2, limited: pods=2';
const UNREACHABLE =
  'Internal error occurred: failed calling webhook "check.example.test": Post "https://check.ops.svc:443/": connection refused';

test.each([
  ['quota', QUOTA],
  [
    'missing-object',
    'pods "web-7c9d5f6b84-" is forbidden: error looking up service account shop/robot: serviceaccount "robot" not found',
  ],
  [
    'missing-object',
    'pods "web-7c9d5f6b84-" is forbidden: no PriorityClass with name gold was found',
  ],
  ['invalid', 'Pod "web-x" is invalid: spec.containers[0].volumeMounts[0].name: Not found: "data"'],
  ['quota', 'pods "web-x" is forbidden: failed quota: tenant: must specify limits.cpu for: main'],
  [
    'limit-range',
    'pods "web-x" is forbidden: maximum memory usage per Container is 64Mi, but limit is 1Gi',
  ],
  [
    'pod-security',
    'pods "web-x" is forbidden: violates PodSecurity "restricted:latest": privileged',
  ],
  [
    'policy',
    `pods "web-x" is forbidden: ValidatingAdmissionPolicy 'owners' with binding 'all' denied request: no owner`,
  ],
  ['webhook-denied', 'admission webhook "check.example.test" denied the request: unsigned'],
  ['webhook-unreachable', UNREACHABLE],
])('%s, where the test saw only a timeout', async (cause, why) => {
  expect((await explain([refused(why)], TIMEOUT)).finding).toMatchObject({
    rule: 'api-refusal',
    facts: { cause },
  });
});

test('the test that left a webhook with no server is the culprit', async () => {
  const webhook = object('ValidatingWebhookConfiguration', 'check', {
    created: -10,
    webhooks: [{ name: 'check.example.test' }],
  });
  const { cause } = await explain([webhook, refused(UNREACHABLE)], [EARLIER, { failure: TIMEOUT }]);
  expect(cause.culpritTest).toBe('TestEarlier');
});

const robot = pod('shop/web', { spec: { serviceAccountName: 'robot' }, status: running(12) });
const USER = 'system:serviceaccount:shop:robot';
const FORBIDDEN = `configmaps is forbidden: User "${USER}" cannot create resource "configmaps" in API group "" in the namespace "shop"`;
const denials = (...times) =>
  times.map((sec) =>
    request(sec, 'create', object('ConfigMap', 'shop/receipt'), {
      user: USER,
      code: 403,
      bodies: false,
      message: FORBIDDEN,
    }),
  );

test('RBAC: who, verb and resource, and the pod that it holds up', async () => {
  const { finding } = await explain([robot, ...denials(15, 35, 65)], TIMEOUT);
  expect(finding.facts).toMatchObject({
    cause: 'rbac',
    name: USER,
    verb: 'create',
    resource: 'configmaps',
  });
});

test('a refusal that the failure quotes', async () => {
  expect((await explain(denials(69), FORBIDDEN)).cause.confidence).toBe('high');
});

test.each([
  ['a denial until the Role arrived', [robot, ...denials(13, 14)]],
  [
    'a controller that was let through later',
    [refused(QUOTA), normal(set, 'SuccessfulCreate', 'Created pod: web-7c9d5f6b84-w4m2q', 55)],
  ],
  [
    'a warning that refuses nothing',
    [refused('would violate PodSecurity "restricted:latest": privileged')],
  ],
])('%s is no cause', async (_, items) => {
  expect((await explain(items, TIMEOUT)).cause).toBeUndefined();
});

test('every line of a long log is counted', async () => {
  const log = Array.from({ length: 2500 }, (_, index) => `${at(index)} ERROR ${FORBIDDEN}\n`).join(
    '',
  );
  const { finding } = await explain([], FORBIDDEN, { 'robot.log': log });
  expect(finding.facts.refusals).toBe(2500);
});

test.each([
  ['could not publish the shop', 69, ['api-refusal']],
  ['could not publish the shop', 30, []],
  ['the shop has 2 routes, want 3', 69, []],
])(
  '"%s", with a request refused at %d s of a test that ends at 70',
  async (failure, sec, rules) => {
    const refusal = request(sec, 'create', object('Service', 'shop/web'), {
      code: 500,
      message: UNREACHABLE,
    });
    expect((await explain([refusal], failure)).rules).toEqual(rules);
  },
);

test.each([
  ['a controller, again and again', 'system:serviceaccount:ops:robot', [12, 40, 65], 'invalid'],
  ['a controller, once', 'system:serviceaccount:ops:robot', [12], undefined],
  ['a person', 'admin', [12, 40, 65], undefined],
])('an invalid write by %s', async (_, user, times, cause) => {
  const message = 'ConfigMap "web-routes" is invalid: data[a b]: Invalid value';
  const routes = object('ConfigMap', 'shop/web-routes');
  const writes = times.map((sec) => request(sec, 'create', routes, { user, code: 422, message }));
  const { finding } = await explain(writes, 'configmap shop/web-routes did not appear');
  expect(finding?.facts.cause).toBe(cause);
});
