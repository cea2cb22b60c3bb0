// Writes the sample run's made-up API server rollout: the test fails, yet no client is harmed.
import { createHash } from 'node:crypto';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { buffer } from 'node:stream/consumers';
import { gzipSync } from 'node:zlib';
import tar from 'tar-stream';

const OUT = path.join(import.meta.dirname, '../../media/sample/run/artifacts/shutdowns');
const NAMESPACE = 'openshift-kube-apiserver';
const DELAY = 70;
const SIGTERM = {
  'master-0': Date.parse('2026-03-10T09:33:41.204Z'),
  'master-1': Date.parse('2026-03-10T09:36:02.417Z'),
};
const CLIENTS = {
  dns: {
    agent: 'dns-operator/v0.0.0 (linux/amd64) kubernetes/$Format',
    user: 'system:serviceaccount:openshift-dns-operator:dns-operator',
    ip: '10.128.0.14',
    target: ['openshift-dns', 'configmaps', 'dns-default'],
  },
  ingress: {
    agent: 'ingress-operator/v0.0.0 (linux/amd64) kubernetes/$Format',
    user: 'system:serviceaccount:openshift-ingress-operator:ingress-operator',
    ip: '10.128.0.23',
    target: ['openshift-ingress', 'services', 'router-default'],
  },
  kubelet: {
    agent: 'kubelet/v1.36.0 (linux/amd64) kubernetes/5f3a9c1',
    user: 'system:node:master-2',
    ip: '10.0.0.5',
    target: ['openshift-etcd', 'pods', 'etcd-master-2'],
  },
  self: {
    agent: 'kube-apiserver/v1.36.0 (linux/amd64) kubernetes/5f3a9c1',
    user: 'system:apiserver',
    ip: '::1',
    target: ['default', 'endpoints', 'kubernetes'],
  },
};

const iso = (time) => new Date(time).toISOString();
const micro = (time) => iso(time).replace('Z', '000Z');
const whole = (time) => iso(time).replace(/\.\d+/, '');
const klog = (level, time, source, text) =>
  `${level}0310 ${micro(time).slice(11, -1)}      14 ${source}] ${text}\n`;
const uuid = (seed) =>
  createHash('sha1')
    .update(seed)
    .digest('hex')
    .replace(/^(.{8})(.{4}).(.{3}).(.{3})(.{12}).*/, '$1-$2-4$3-a$4-$5');
const series = (count, from, step) => Array.from({ length: count }, (_, n) => from + n * step);

function requestsTo(node) {
  const request = (sec, client, more) => {
    const [namespace, resource, name] = CLIENTS[client].target;
    const time = SIGTERM[node] + Math.round(sec * 1000);
    return {
      ...CLIENTS[client],
      time,
      id: uuid(`${node}${client}${sec}`),
      port: 40000 + (time % 9973),
      uri: `/api/v1/namespaces/${namespace}/${resource}/${name}`,
      objectRef: { resource, namespace, name, apiVersion: 'v1' },
      code: 200,
      ...more,
    };
  };
  const inCluster = (n) => (n % 4 === 3 ? 'ingress' : 'dns');
  const usual = [
    ...series(13, -52, 10).map((sec) => request(sec, 'self')),
    ...series(24, -58.5, 3.1).map((sec) => request(sec, 'kubelet')),
    ...series(5, 104, 10).map((sec) => request(sec, 'self')),
  ];
  const late = [
    ...series(13, 57.3, 0.97).map((sec, n) => request(sec, inCluster(n), { late: true })),
    ...series(23, 70.2, 0.25).map((sec, n) => request(sec, inCluster(n), { code: 429 })),
  ];
  return [...usual, ...(node === 'master-1' ? late : [])].sort((a, b) => a.time - b.time);
}

function auditLine(node, { id, uri, user, ip, agent, objectRef, time, late }) {
  const graceful = late && {
    'openshift.io/during-graceful': `loopback=false,${node},readyz=false`,
  };
  return `${JSON.stringify({
    kind: 'Event',
    apiVersion: 'audit.k8s.io/v1',
    level: 'Metadata',
    auditID: id,
    stage: 'ResponseComplete',
    requestURI: uri,
    verb: 'get',
    user: { username: user, groups: ['system:authenticated'] },
    sourceIPs: [ip],
    userAgent: agent,
    objectRef,
    responseStatus: { metadata: {}, code: 200 },
    requestReceivedTimestamp: micro(time),
    stageTimestamp: micro(time + 4),
    annotations: { 'authorization.k8s.io/decision': 'allow', ...graceful },
  })}\n`;
}

const drainOf = (node) => (node === 'master-1' ? 6.05 : 0.004);

function terminationLog(node) {
  const at = (sec) => SIGTERM[node] + Math.round(sec * 1000);
  const mark = (sec, text) => [at(sec), klog('I', at(sec), 'genericapiserver.go:565', text)];
  const signal = (sec, name) => mark(sec, `"[graceful-termination] shutdown event" name="${name}"`);
  const drained = DELAY + drainOf(node);
  const lines = [
    signal(0, 'ShutdownInitiated'),
    signal(DELAY, 'AfterShutdownDelayDuration'),
    signal(DELAY + 0.001, 'NotAcceptingNewRequest'),
    signal(drained, 'InFlightRequestsDrained'),
    signal(drained + 0.002, 'HTTPServerStoppedListening'),
    mark(drained + 2, '[graceful-termination] apiserver is exiting'),
  ];
  for (const { time, uri, agent, id, ip, port, code, late } of requestsTo(node)) {
    if (time < at(0) || time > at(drained)) continue;
    const peer = `${ip.includes(':') ? `[${ip}]` : ip}:${port}`;
    if (late) {
      const text = `Request to "${uri}" (source IP ${peer}, user agent "${agent}") through a connection created very late in the graceful termination process (more than 80% has passed), possibly a sign for a broken load balancer setup.`;
      lines.push([time, klog('W', time, 'patch_genericapiserver.go:204', text)]);
    }
    const [end, latency, fairness] =
      code === 429
        ? [time, '71.4µs', '']
        : [
            time + 4,
            '4.02ms',
            ' apf_pl="workload-high" apf_fs="system" apf_execution_time="3.8ms"',
          ];
    const text = `"HTTP" verb="GET" URI="${uri}" latency="${latency}" userAgent="${agent}" audit-ID="${id}" srcIP="${peer}"${fairness} resp=${code}`;
    lines.push([end, klog('I', end, 'httplog.go:134', text)]);
  }
  return lines.sort((a, b) => a[0] - b[0]).map(([, line]) => line);
}

function eventsOf(node) {
  const pod = `kube-apiserver-${node}`;
  const event = (sec, reason, message, type = 'Normal') => {
    const time = SIGTERM[node] + Math.round(sec * 1000);
    const name = `${pod}.${(BigInt(time) * 1_000_000n).toString(16)}`;
    return {
      apiVersion: 'v1',
      kind: 'Event',
      metadata: { name, namespace: NAMESPACE, uid: uuid(name), creationTimestamp: whole(time) },
      involvedObject: { apiVersion: 'v1', kind: 'Pod', name: pod, namespace: NAMESPACE },
      reason,
      message,
      type,
      count: 1,
      firstTimestamp: whole(time),
      lastTimestamp: whole(time),
      source: { component: 'apiserver', host: node },
    };
  };
  const drained = DELAY + drainOf(node);
  const late = requestsTo(node).filter((request) => request.late);
  return [
    event(
      0,
      'ShutdownInitiated',
      'Received signal to terminate, becoming unready, but keeping serving',
    ),
    event(0.01, 'TerminationPreShutdownHooksFinished', 'All pre-shutdown hooks have been finished'),
    ...late
      .slice(0, 1)
      .map(({ ip, port, agent }) =>
        event(
          57.301,
          'LateConnections',
          `The apiserver received connections (e.g. from "${ip}:${port}", user agent "${agent}") very late in the graceful termination process, possibly a sign for a broken load balancer setup.`,
          'Warning',
        ),
      ),
    event(DELAY, 'AfterShutdownDelayDuration', 'The minimal shutdown duration of 1m10s finished'),
    event(
      DELAY + 0.001,
      'InFlightRequestsDrained',
      'All non long-running request(s) in-flight have drained',
    ),
    event(drained + 0.002, 'HTTPServerStoppedListening', 'HTTP Server has stopped listening'),
    event(drained + 2, 'TerminationGracefulTerminationFinished', 'All pending requests processed'),
  ];
}

function networkLog() {
  return series(18, 4, 2.9).map((sec) => {
    const time = SIGTERM['master-1'] + Math.round(sec * 1000);
    const text = `"Failed to watch" err="Get \\"https://api-int.example.test:6443/apis/discovery.k8s.io/v1/endpointslices?watch=true\\": http2: client connection lost" logger="UnhandledError" type="*v1.EndpointSlice"`;
    return `${micro(time)} ${klog('E', time, 'reflector.go:205', text)}`;
  });
}

function report() {
  const late = 'API LBs follow /readyz of kube-apiserver and stop sending requests';
  const failure = `
    <failure message="">fail [example.test/platform/test/apiserver/graceful_termination.go:50]: LateConnections on master-1, and its audit log has no graceful rejection: the connections were probably reset</failure>
  `;
  const cases = [
    'kubelet terminates kube-apiserver gracefully',
    'kubelet terminates kube-apiserver gracefully extended',
    'kube-apiserver terminates within graceful termination period',
    late,
    `${late} before server shutdowns for external clients`,
    'API LBs follow /readyz of kube-apiserver and don&apos;t send request early',
  ].map((title, n) => {
    const name = `[sig-api-machinery][Feature:APIServer][Late] ${title} [Suite:openshift/conformance/parallel]`;
    return `  <testcase name="${name}" time="${(2.1 + n * 1.3).toFixed(1)}">${title === late ? failure : ''}</testcase>\n`;
  });
  return `<testsuite name="openshift-tests" tests="6" failures="1" time="32.1" timestamp="2026-03-10T09:43:00Z">\n${cases.join('')}</testsuite>\n`;
}

async function auditArchive() {
  const pack = tar.pack();
  const add = (name, lines) => {
    const header = {
      name: `./audit_logs/kube-apiserver/${name}.gz`,
      mtime: new Date('2026-03-10T09:45:00Z'),
    };
    pack.entry(header, gzipSync(lines.join('')));
  };
  for (const node of Object.keys(SIGTERM)) {
    const audited = requestsTo(node).filter(({ code }) => code !== 429);
    const rotation = SIGTERM[node] + 20_000;
    const lines = (keep) => audited.filter(keep).map((request) => auditLine(node, request));
    const stamp = iso(rotation).slice(0, -1).replaceAll(':', '-');
    add(
      `${node}-audit-${stamp}.log`,
      lines(({ time }) => time < rotation),
    );
    add(
      `${node}-audit.log`,
      lines(({ time }) => time >= rotation),
    );
    add(`${node}-termination.log`, terminationLog(node));
  }
  pack.finalize();
  return gzipSync(await buffer(pack));
}

const events = { apiVersion: 'v1', kind: 'List', items: Object.keys(SIGTERM).flatMap(eventsOf) };
const files = {
  // Gzip under a plain name, as Prow stores it.
  'audit-logs.tar': await auditArchive(),
  'events.json': `${JSON.stringify(events, null, 2)}\n`,
  'junit_e2e__20260310-094300.xml': report(),
  'pods/openshift-ovn-kubernetes_ovnkube-node-7xk2p_ovnkube-controller.log': networkLog().join(''),
};
rmSync(OUT, { recursive: true, force: true });
for (const [name, content] of Object.entries(files)) {
  mkdirSync(path.dirname(path.join(OUT, name)), { recursive: true });
  writeFileSync(path.join(OUT, name), content);
}
