// Builds a made-up Prow job. Times are seconds after the first SIGTERM; the delay is 70 s.
import { gzip, tar } from './archives';
import { openFiles } from './run';

const SIGTERM = Date.parse('2026-03-10T09:30:00Z');
const NAMESPACE = 'openshift-kube-apiserver';
export const LATE_TEST = 'API LBs follow /readyz of kube-apiserver and stop sending requests';
export const GRACEFUL = { 'openshift.io/during-graceful': 'loopback=false,,readyz=false' };

export const iso = (sec) => new Date(SIGTERM + Math.round(sec * 1000)).toISOString();
const whole = (sec) => iso(sec).replace(/\.\d+/, '');

export function event(sec, reason, { node = 'master-0', message = '', ...more } = {}) {
  const pod = `kube-apiserver-${node}`;
  const nanoseconds = (BigInt(Date.parse(iso(sec))) * 1_000_000n).toString(16);
  return {
    kind: 'Event',
    apiVersion: 'v1',
    metadata: {
      name: `${pod}.${nanoseconds}`,
      namespace: NAMESPACE,
      uid: `${node}-${reason}-${sec}`,
    },
    involvedObject: { kind: 'Pod', name: pod, namespace: NAMESPACE },
    source: { component: 'apiserver', host: node.split('.')[0] },
    reason,
    message,
    lastTimestamp: whole(sec),
    ...more,
  };
}

export function shutdown(node = 'master-0', start = 0, more = {}) {
  const message = 'The minimal shutdown duration of 1m10s finished';
  return [
    event(start, 'ShutdownInitiated', { node, ...more }),
    event(start + 70, 'AfterShutdownDelayDuration', { node, message, ...more }),
    event(start + 70.002, 'InFlightRequestsDrained', { node, ...more }),
    event(start + 75, 'HTTPServerStoppedListening', { node, ...more }),
    event(start + 77, 'TerminationGracefulTerminationFinished', { node, ...more }),
  ];
}

export function lateEvent(sec = 58, more = {}) {
  const message =
    'The apiserver received connections (e.g. from "10.0.0.9:4100", user agent "web/1") very late in the graceful termination process';
  return event(sec, 'LateConnections', { message, type: 'Warning', ...more });
}

export function audit(sec, code = 200, options = {}) {
  const {
    id = `id-${sec}`,
    uri = '/api/v1/pods',
    user = 'web',
    agent = 'web/1',
    ip = '10.0.0.9',
    status,
    ...more
  } = options;
  return JSON.stringify({
    kind: 'Event',
    apiVersion: 'audit.k8s.io/v1',
    level: 'Metadata',
    auditID: id,
    stage: 'ResponseComplete',
    requestURI: uri,
    verb: 'get',
    user: { username: user },
    sourceIPs: [ip],
    userAgent: agent,
    responseStatus: { metadata: {}, code, ...status },
    requestReceivedTimestamp: iso(sec),
    stageTimestamp: iso(sec + 0.01),
    ...more,
  });
}

/** The server's own client, which shows that the log covers a shutdown. */
export function heartbeat(start = 0) {
  const own = { user: 'system:apiserver', agent: 'kube-apiserver/v1', ip: '::1' };
  return [40, 50, 60, 69].map((sec) => audit(start + sec + 0.123, 200, own));
}

export const klog = (sec, text) =>
  `I0310 ${iso(sec).slice(11, -1)}000      14 server.go:1] ${text}`;
export const signal = (sec, name) =>
  klog(sec, `"[graceful-termination] shutdown event" name="${name}"`);

export function http(
  sec,
  code,
  { id = `id-${sec}`, uri = '/api/v1/pods', agent = 'web/1', apf = code !== 429 } = {},
) {
  const keys = `latency="1ms" userAgent="${agent}" audit-ID="${id}" srcIP="10.0.0.9:4100"`;
  return klog(
    sec + 0.001,
    `"HTTP" verb="GET" URI="${uri}" ${keys}${apf ? ' apf_pl="system"' : ''} resp=${code}`,
  );
}

export function lateWarning(sec, uri = '/api/v1/pods') {
  return klog(
    sec,
    `Request to "${uri}" (source IP 10.0.0.9:4100, user agent "web/1") through a connection created very late in the graceful termination process (more than 80% has passed), possibly a sign for a broken load balancer setup.`,
  );
}

export function interval(from, to, reason, keys, humanMessage = '') {
  const times = { from: whole(from), to: to === null ? null : whole(to) };
  return {
    level: 'Info',
    source: 'Test',
    locator: { keys },
    message: { reason, humanMessage },
    ...times,
  };
}

/** `results` maps a title to 'passed', 'flaky', or the text of its failure. */
function junit(results) {
  const cases = Object.entries(results).flatMap(([title, result]) => {
    const name = `[sig-api-machinery][Feature:APIServer][Late] ${title} [Suite:openshift/conformance/parallel]`;
    const passed = `<testcase name="${name}"/>`;
    const failed = `<testcase name="${name}"><failure>${result}</failure></testcase>`;
    return { passed: [passed], flaky: [failed, passed] }[result] ?? [failed];
  });
  return `<testsuite name="openshift-tests">\n${cases.join('\n')}\n</testsuite>\n`;
}

/** `logs` names the files under audit_logs/; those with no folder are kube-apiserver's. */
export async function openJob({
  events = [],
  logs = {},
  tests,
  intervals,
  files = {},
  job = 'e2e-metal',
}) {
  const members = Object.entries(logs).map(([name, lines]) => [
    `./image/audit_logs/${name.includes('/') ? '' : 'kube-apiserver/'}${name}.gz`,
    gzip(`${lines.join('\n')}\n`),
  ]);
  const step = (name, file, content) =>
    content && { [`artifacts/e2e/${name}/artifacts/${file}`]: content };
  const opened = await openFiles({
    'started.json': JSON.stringify({ timestamp: SIGTERM / 1000 - 1800 }),
    'prowjob.json': JSON.stringify({
      kind: 'ProwJob',
      apiVersion: 'prow.k8s.io/v1',
      spec: { job },
      status: {},
    }),
    ...step(
      'gather-extra',
      'events.json',
      JSON.stringify({ kind: 'List', items: events }, null, 2),
    ),
    ...step('gather-audit-logs', 'audit-logs.tar', members.length > 0 && gzip(tar(members))),
    ...step('test', 'junit/junit_e2e.xml', tests && junit(tests)),
    ...step(
      'test',
      'junit/e2e-events.json',
      intervals && JSON.stringify({ items: intervals }, null, 2),
    ),
    ...files,
  });
  const of = (rule) => opened.triage.findings.filter((finding) => finding.rule === rule);
  const all = of('late-requests').sort((a, b) => a.range.from - b.range.from);
  return { ...opened, of, all, late: all[0] };
}

export const outcomes = (counts) => ({
  served: 0,
  throttled: 0,
  serverError: 0,
  rejected: 0,
  unknown: 0,
  ...counts,
});
