// Made-up audit lines in the shape that an OpenShift kube-apiserver writes.
import { createCluster, isoMicros, START } from './cluster.mjs';
import { createRandom } from './random.mjs';

const RESOURCES = [
  ...['configmaps', 'secrets', 'pods', 'serviceaccounts', 'events', 'services'].map((r) => [r]),
  ['leases', 'coordination.k8s.io'],
  ['deployments', 'apps'],
  ['replicasets', 'apps'],
  ['rolebindings', 'rbac.authorization.k8s.io'],
  ['endpointslices', 'discovery.k8s.io'],
  ['routes', 'route.openshift.io'],
];
const VERBS = ['get', 'get', 'update', 'list', 'watch', 'create', 'patch', 'delete'];
const PATHS = ['/readyz', '/healthz', '/livez', '/metrics', '/apis?timeout=32s', '/openapi/v3'];
const FAILURES = [
  [0.04, 404, 'NotFound'],
  [0.008, 409, 'Conflict'],
  [0.003, 403, 'Forbidden'],
  [0.0003, 429, 'TooManyRequests'],
  [0.0001, 500, 'InternalError'],
];

/** Gives a function that makes the next line. About one in a hundred has bodies. */
export function auditLines(seed, start = START) {
  const random = createRandom(seed);
  const { components, objects } = createCluster(random);
  const clients = Array.from({ length: 120 }, (_, n) => client(random, components, n));
  let now = start;
  return () => {
    now += random.next() * 8;
    const who = random.popular(clients);
    const request = random.chance(0.06) ? probe(random) : call(random, random.popular(objects));
    const isWatch = request.verb === 'watch';
    const isOpen = isWatch && random.chance(0.5);
    const isSlow = !isWatch && random.chance(0.001);
    const took = isWatch && !isOpen ? 300_000 * random.next() : 40 * random.next() ** 4;
    // Some calls take seconds, as in any real log, so triage has to compute the latency table.
    const total = took + (isSlow ? 500 + 8000 * random.next() ** 8 : 0.3);
    const latency = isSlow
      ? `"apiserver.latency.k8s.io/etcd":"${(total * 0.9).toFixed(6)}ms","apiserver.latency.k8s.io/total":"${total.toFixed(6)}ms",`
      : '';
    return (
      `{"kind":"Event","apiVersion":"audit.k8s.io/v1","level":"${request.bodies ? 'RequestResponse' : 'Metadata'}",` +
      `"auditID":"${random.uuid()}","stage":"${isOpen ? 'ResponseStarted' : 'ResponseComplete'}",` +
      `"requestURI":"${request.uri}","verb":"${request.verb}",${who.identity},${request.outcome}${request.bodies}` +
      `"requestReceivedTimestamp":"${isoMicros(now - total)}","stageTimestamp":"${isoMicros(now)}",` +
      `"annotations":{${latency}${request.code === 403 ? FORBIDDEN : who.allowed}}}\n`
    );
  };
}

const FORBIDDEN = '"authorization.k8s.io/decision":"forbid","authorization.k8s.io/reason":""';

function client(random, components, number) {
  const name = `${random.pick(components)}-operator-${number}`;
  const namespace = `openshift-${random.pick(components)}`;
  const isAccount = number % 3 !== 0;
  const user = isAccount
    ? {
        username: `system:serviceaccount:${namespace}:${name}`,
        uid: random.uuid(),
        groups: ['system:serviceaccounts', 'system:authenticated'],
        extra: number % 2 ? { 'authentication.kubernetes.io/pod-uid': [random.uuid()] } : undefined,
      }
    : {
        username: `system:node:worker-${number}`,
        groups: ['system:nodes', 'system:authenticated'],
      };
  const members = (object) => JSON.stringify(object).slice(1, -1);
  return {
    identity: members({
      user,
      sourceIPs: [`10.${random.below(256)}.${random.below(256)}.${random.below(256)}`],
      userAgent: `${isAccount ? name : 'kubelet'}/v1.34.3 (linux/amd64) kubernetes/${random.hex(2)}`,
    }),
    allowed: members({
      'authorization.k8s.io/decision': 'allow',
      'authorization.k8s.io/reason': isAccount
        ? `RBAC: allowed by ClusterRoleBinding "${name}" of ClusterRole "edit" to ServiceAccount "${name}/${namespace}"`
        : '',
    }),
  };
}

function probe(random) {
  const outcome = '"responseStatus":{"metadata":{},"code":200},';
  return { verb: 'get', uri: random.popular(PATHS), code: 200, outcome, bodies: '' };
}

function call(random, object) {
  const verb = random.popular(VERBS);
  const [resource, group] = random.popular(RESOURCES);
  const isCollection = verb === 'list' || verb === 'watch';
  const isWrite = !isCollection && verb !== 'get';
  const isStatus = isWrite && resource === 'pods';
  const name = verb === 'create' ? `${object.name}.${random.hex(4)}` : object.name;
  const version = random.below(900_000);
  const tail = isCollection
    ? `?limit=500\\u0026resourceVersion=${version}${verb === 'watch' ? '\\u0026watch=true' : ''}`
    : `/${name}${isStatus ? '/status' : ''}`;
  const [, code = verb === 'create' ? 201 : 200, reason] =
    FAILURES.find(([share]) => random.chance(share)) ?? [];
  const failure = reason
    ? `"status":"Failure","message":"${resource} \\"${name}\\": ${reason}","reason":"${reason}","details":{"name":"${name}","kind":"${resource}"},`
    : '';
  const body = isWrite && !reason && random.chance(0.04) ? podOf(random, object, version) : '';
  return {
    verb,
    code,
    uri: `${group ? `/apis/${group}` : '/api'}/v1/namespaces/${object.namespace}/${resource}${tail}`,
    outcome:
      `"objectRef":{"resource":"${resource}","namespace":"${object.namespace}",` +
      (isCollection ? '' : `"name":"${name}",`) +
      (verb === 'update' ? `"uid":"${object.uid}",` : '') +
      (group ? `"apiGroup":"${group}",` : '') +
      `"apiVersion":"v1"${verb === 'update' ? `,"resourceVersion":"${version}"` : ''}` +
      `${isStatus ? ',"subresource":"status"' : ''}},` +
      `"responseStatus":{"metadata":{},${failure}"code":${code}},`,
    bodies: body && `"requestObject":${body},"responseObject":${body},`,
  };
}

function podOf(random, object, version) {
  const containers = Array.from({ length: 1 + random.below(8) }, (_, n) => ({
    name: `container-${n}`,
    image: `registry.example/release@sha256:${random.hex(16)}`,
    command: ['/bin/sh', '-c', `echo "starting ${n}"\nexec server --verb=get`],
    ports: [{ containerPort: 8000 + n, protocol: 'TCP' }],
    resources: { requests: { cpu: '10m', memory: '50Mi' } },
    securityContext: { privileged: false, runAsNonRoot: true },
  }));
  const metadata = { ...object, resourceVersion: String(version), creationTimestamp: null };
  return JSON.stringify({ kind: 'Pod', apiVersion: 'v1', metadata, spec: { containers } });
}
