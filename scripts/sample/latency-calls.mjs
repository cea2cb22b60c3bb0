// The made-up API calls of the latency sample, and their audit lines.
import { createHash } from 'node:crypto';

const at = (clock) => Date.parse(`2026-03-10T${clock}Z`);
export const [BOOT, LOAD, CLEAN_UP, START, GATHER] = [
  '09:05:00',
  '09:06:00',
  '09:12:00',
  '09:15:00',
  '09:22:00',
].map(at);
export const TESTS = {
  load: {
    prefix: 'test-m4qz7d',
    namespaces: 24,
    from: LOAD,
    to: CLEAN_UP,
    work: ['creating deployments', 'scaling deployments'],
  },
  'huge-service': {
    prefix: 'test-w8hc2n',
    namespaces: 1,
    from: START,
    to: GATHER,
    work: ['creating the service', 'removing the service'],
  },
};
const SECONDS_PER_EVENT = 0.004;

let seed = 7;
const random = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
export const iso = (time) => new Date(time).toISOString().replace('Z', '000Z');
const controller = (name) => `system:serviceaccount:kube-system:${name}-controller`;

/** Four workers empty the namespaces. A delete that times out keeps its progress and is retried. */
function cleanUpCalls() {
  const freeAt = [0, 1, 2, 3].map((worker) => CLEAN_UP + 5000 + worker * 700);
  const calls = [];
  for (let number = 1; number <= TESTS.load.namespaces; number++) {
    const worker = freeAt.indexOf(Math.min(...freeAt));
    const call = (group, seconds) => {
      const namespace = `${TESTS.load.prefix}-${number}`;
      const [from, user] = [Math.round(freeAt[worker]), controller('namespace')];
      const code = seconds > 60 ? 504 : 200;
      calls.push({
        verb: 'deletecollection',
        label: 'DELETE',
        resource: 'events',
        scope: 'namespace',
        group,
        namespace,
        user,
        from,
        seconds,
        code,
      });
      freeAt[worker] += seconds * 1000 + 900;
    };
    let left = (9000 + Math.floor(random() * 19_000)) * SECONDS_PER_EVENT;
    for (; left > 60; left -= 60) call('', 60.001);
    call('', Number(left.toFixed(3)));
    call('events.k8s.io', Number((0.02 + random() * 0.25).toFixed(3)));
  }
  return calls;
}

function steadyCalls() {
  const own = `${TESTS['huge-service'].prefix}-1`;
  const kinds = [
    [4, 'create', 'POST', 'events', own, controller('replicaset')],
    [10, 'update', 'PUT', 'leases', 'kube-system', 'system:kube-scheduler'],
    [9, 'get', 'GET', 'services', own, 'load-tester'],
    [12, 'update', 'PUT', 'endpointslices', own, controller('endpointslice')],
    [7, 'create', 'POST', 'pods', own, controller('replicaset')],
    [30, 'list', 'LIST', 'pods', own, 'load-tester'],
  ];
  return kinds.flatMap(([everySec, verb, label, resource, namespace, user]) =>
    Array.from({ length: (GATHER - CLEAN_UP) / 1000 / everySec }, (_, index) => ({
      ...{ verb, label, resource, user, group: '', code: verb === 'create' ? 201 : 200 },
      namespace:
        CLEAN_UP + index * everySec * 1000 < START && namespace === own ? 'default' : namespace,
      scope: verb === 'list' ? 'namespace' : 'resource',
      from: CLEAN_UP + index * everySec * 1000 + Math.round(random() * 500),
      seconds: Number((0.004 + random() ** 4 * (verb === 'list' ? 0.4 : 0.07)).toFixed(3)),
    })),
  );
}

export const endOf = (call) => call.from + call.seconds * 1000;
export const calls = [...cleanUpCalls(), ...steadyCalls()].sort((a, b) => endOf(a) - endOf(b));

export function auditLine(call, index) {
  const { verb, resource, namespace, user, group, seconds, code } = call;
  const hash = createHash('md5').update(`latency ${index}`).digest('hex');
  const name = /^(?:get|update)$/.test(verb) ? 'storefront' : undefined;
  const timed = seconds > 0.5 && {
    'apiserver.latency.k8s.io/etcd': `${(seconds * 0.59).toFixed(3)}s`,
    'apiserver.latency.k8s.io/total': `${seconds}s`,
  };
  const failure = code === 504 && {
    status: 'Failure',
    reason: 'Timeout',
    message: 'Timeout: request did not complete within requested timeout',
  };
  return `${JSON.stringify({
    ...{ kind: 'Event', apiVersion: 'audit.k8s.io/v1', level: 'Metadata' },
    auditID: hash.replace(/(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-'),
    stage: 'ResponseComplete',
    requestURI: `${group ? `/apis/${group}` : '/api'}/v1/namespaces/${namespace}/${resource}${name ? `/${name}` : ''}`,
    ...{ verb, user: { username: user }, sourceIPs: ['127.0.0.1'] },
    userAgent: user.includes('-controller')
      ? `kube-controller-manager/v1.33.4/${user}`
      : user.replace('system:', ''),
    objectRef: { resource, namespace, name, apiGroup: group || undefined, apiVersion: 'v1' },
    responseStatus: { metadata: {}, ...failure, code },
    requestReceivedTimestamp: iso(call.from),
    stageTimestamp: iso(endOf(call)),
    annotations: { 'authorization.k8s.io/decision': 'allow', ...timed },
  })}\n`;
}
