// Builds small made-up runs: objects, Events, audit records and a `go test` log on one clock.
import { openFiles } from './run';

const START = Date.parse('2026-05-04T10:00:00Z');

export const at = (sec) => new Date(START + sec * 1000).toISOString().replace('.000', '');

const API_VERSIONS = {
  Deployment: 'apps/v1',
  ReplicaSet: 'apps/v1',
  Job: 'batch/v1',
  APIService: 'apiregistration.k8s.io/v1',
  ClusterOperator: 'config.openshift.io/v1',
  ClusterVersion: 'config.openshift.io/v1',
  PodDisruptionBudget: 'policy/v1',
  RoleBinding: 'rbac.authorization.k8s.io/v1',
  ValidatingWebhookConfiguration: 'admissionregistration.k8s.io/v1',
  Backup: 'shop.example.test/v1',
};

/** `path` is `namespace/name`, or a name alone. */
export function object(kind, path, { created = -3600, metadata = {}, ...body } = {}) {
  const [name, namespace] = path.split('/').reverse();
  return {
    apiVersion: API_VERSIONS[kind] ?? 'v1',
    kind,
    metadata: { name, namespace, creationTimestamp: at(created), ...metadata },
    ...body,
  };
}

export const condition = (type, status, since, reason?, message?) => ({
  ...{ type, status, reason, message },
  lastTransitionTime: at(since),
});

export function node(name, { cpu = '2', spec = {}, conditions = undefined, ...rest } = {}) {
  const status = {
    allocatable: { cpu, pods: '110' },
    conditions: conditions ?? [condition('Ready', 'True', -3500)],
  };
  return object('Node', name, { spec, status, ...rest });
}

/** A pod of the Deployment `namespace/name`. It is pending unless `status` says otherwise. */
export function pod(
  path,
  {
    created = 11,
    hash = '7c9d5f6b84',
    suffix = 'w4m2q',
    container = {},
    spec = {},
    status = {},
    metadata = {},
  } = {},
) {
  const name = path.split('/')[1];
  const ownerReferences = [
    { apiVersion: 'apps/v1', kind: 'ReplicaSet', name: `${name}-${hash}`, controller: true },
  ];
  return object('Pod', `${path}-${hash}-${suffix}`, {
    created,
    metadata: { ownerReferences, labels: { app: name, 'pod-template-hash': hash }, ...metadata },
    spec: {
      containers: [{ name: 'main', image: 'registry.example.test/app:1', ...container }],
      ...spec,
    },
    status: { phase: 'Pending', ...status },
  });
}

export const running = (since, ready = true) => ({
  phase: 'Running',
  conditions: [condition('Ready', ready ? 'True' : 'False', since)],
  containerStatuses: [
    { name: 'main', ready, restartCount: 0, state: { running: { startedAt: at(since) } } },
  ],
});

export const inState = (state, phase = 'Pending') => ({
  phase,
  containerStatuses: [{ name: 'main', ready: false, restartCount: 0, state }],
});

let serial = 0;

export function event(
  about,
  reason,
  message,
  { first = 12, last = first, count = 1, type = 'Warning' } = {},
) {
  const { name, namespace } = about.metadata;
  return {
    ...object('Event', `${namespace ?? 'default'}/${name}.${++serial}`, { created: first }),
    involvedObject: { apiVersion: about.apiVersion, kind: about.kind, namespace, name },
    ...{ reason, message, count, type, firstTimestamp: at(first), lastTimestamp: at(last) },
  };
}

export const normal = (about, reason, message, first) =>
  event(about, reason, message, { first, type: 'Normal' });

/** An audit record. It has the object as its body unless `bodies` is off. */
export function request(
  sec,
  verb,
  about,
  {
    user = 'admin',
    code = verb === 'create' ? 201 : 200,
    bodies = true,
    subresource,
    query = '',
    message,
  } = {},
) {
  const { name, namespace } = about.metadata;
  const resource = `${about.kind.toLowerCase()}s`;
  const [apiVersion, apiGroup] = about.apiVersion.split('/').reverse();
  return {
    kind: 'Event',
    apiVersion: 'audit.k8s.io/v1',
    level: bodies ? 'RequestResponse' : 'Metadata',
    auditID: `request-${++serial}`,
    stage: 'ResponseComplete',
    requestURI: `/api/v1/${namespace ? `namespaces/${namespace}/` : ''}${resource}/${name}${query}`,
    verb,
    user: { username: user },
    userAgent: user === 'admin' ? 'kubectl/v1.34.0' : 'app/v1',
    objectRef: { resource, namespace, name, apiGroup, apiVersion, subresource },
    responseStatus: { code, message },
    responseObject: bodies && code < 300 && verb !== 'delete' ? about : undefined,
    requestReceivedTimestamp: at(sec).replace('Z', '.200000Z'),
    stageTimestamp: at(sec).replace('Z', '.210000Z'),
  };
}

/** Each test is `{ name, from, to, says, failure }`. By default it runs from 10 s to 70 s. */
function goTestLog(tests) {
  const lines = tests.flatMap(({ name = 'TestIt', from = 10, to = 70, says, failure }) => {
    const printed = (sec, text) =>
      text
        ? [
            [sec, `=== NAME  ${name}`],
            [sec, `    it_test.go:9: ${text}`],
          ]
        : [];
    return [
      [from, `=== RUN   ${name}`],
      ...printed(from, says),
      ...printed(to, failure),
      [to, `--- ${failure ? 'FAIL' : 'PASS'}: ${name} (${to - from}.00s)`],
    ];
  });
  lines.sort(([a], [b]) => a - b);
  const passed = tests.every(({ failure }) => !failure);
  const end = lines.at(-1)[0];
  lines.push(
    [end, passed ? 'PASS' : 'FAIL'],
    [end, `${passed ? 'ok  ' : 'FAIL'}\texample.test/shop/e2e\t${end}.000s`],
  );
  return lines.map(([sec, text]) => `${at(sec).replace('Z', '.0000000Z')} ${text}\n`).join('');
}

/**
 * Triages `items` (objects, Events and audit records) beside `tests`, or beside one test that
 * fails with this text. `chain` is the first failed test's cause and what led to it.
 */
export async function explain(items, tests = [], files = {}) {
  const list = typeof tests === 'string' ? [{ failure: tests }] : tests;
  const audit = items.filter(({ auditID }) => auditID);
  const objects = items.filter(({ auditID }) => !auditID);
  const { triage } = await openFiles({
    ...(objects.length > 0 && {
      'objects.json': JSON.stringify({ apiVersion: 'v1', kind: 'List', items: objects }, null, 2),
    }),
    ...(audit.length > 0 && {
      'audit.log': audit.map((each) => `${JSON.stringify(each)}\n`).join(''),
    }),
    ...(list.length > 0 && { 'test.log': goTestLog(list) }),
    ...files,
  });
  const { findings } = triage;
  const causeFor = (name) =>
    triage.tests
      .find((test) => test.status === 'failed' && (!name || test.name === name))
      ?.causes.find(({ confidence }) => confidence !== 'low');
  const follow = (id) => {
    const finding = findings.find((each) => each.id === id);
    return finding ? [finding, ...follow(finding.causedBy[0])] : [];
  };
  const cause = causeFor(undefined);
  const chain = follow(cause?.finding);
  return {
    triage,
    findings,
    cause,
    causeFor,
    chain,
    finding: chain[0],
    rules: chain.map(({ rule }) => rule),
  };
}

export const TIMEOUT = 'timed out waiting for deployment shop/web';
/** A test that passes before the one that fails. */
export const EARLIER = { name: 'TestEarlier', from: -30, to: 0 };
