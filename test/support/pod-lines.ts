import { openFiles } from './run';

export const POD = 'web-ui-6c9d7b58f4-t2xkq';
export const REFUSED =
  'Get "https://10.96.0.1:443/apis/coordination.k8s.io/v1/namespaces/shop/leases/web": dial tcp 10.96.0.1:443: connect: connection refused';

/** Seconds after 10:00 on a made-up day. */
export const at = (seconds: number) => new Date(Date.UTC(2026, 0, 5, 10, 0, seconds)).toISOString();

export const journal = (seconds: number, tag: string, text: string) =>
  `${at(seconds).slice(0, 19)}+0000 node-1 ${tag}[1]: ${text}\n`;

export const klog = (level: string, seconds: number, text: string) =>
  `${level}0105 ${at(seconds).slice(11, 19)}.000000       1 main.go:1] ${text}`;

export const cri = (level: string, seconds: number, text: string) =>
  `${at(seconds)} stderr F ${klog(level, seconds, text)}\n`;

export const podLog = (restart: number) => `pods/shop_${POD}_0a1b2c3d/app/${restart}.log`;

export const backOffMessage = (delay: number, pod = POD) =>
  `back-off ${delay}s restarting failed container=app pod=${pod}_shop(0a1b2c3d)`;

/** The kubelet's lines for exits given as `[time, delay]`. */
export function kubelet(exits: number[][], pod = POD) {
  const line = (time: number, delay: number) =>
    journal(
      time,
      'kubelet',
      klog(
        'E',
        time,
        `"Error syncing pod, skipping" err="failed to \\"StartContainer\\" for \\"app\\" with CrashLoopBackOff: \\"${backOffMessage(delay, pod)}\\"" pod="shop/${pod}"`,
      ),
    );
  return exits.map(([time, delay]) => line(time, delay) + line(time + delay - 2, delay)).join('');
}

export const TO_THE_CAP = [
  [30, 10],
  [45, 20],
  [70, 40],
  [115, 80],
  [200, 160],
  [420, 300],
];

export const apiRestart = (from: number, to: number) =>
  journal(from, 'systemd', 'Stopping kube-apiserver.service - Kubernetes API Server...') +
  journal(to - 3, 'systemd', 'Started kube-apiserver.service - Kubernetes API Server.') +
  journal(to, 'kube-apiserver', klog('I', to, 'Serving securely on [::]:6443'));

export const losesLease = (time: number, error = REFUSED) =>
  cri('E', time - 4, `error retrieving resource lock shop/web: ${error}`) +
  cri(
    'E',
    time,
    'error retrieving resource lock shop/web: rate: Wait(n=1) would exceed context deadline',
  ) +
  cri('F', time, 'leaderelection lost');

export function podJson(status: object, spec: object = {}) {
  const pod = {
    apiVersion: 'v1',
    kind: 'Pod',
    metadata: {
      name: POD,
      namespace: 'shop',
      ownerReferences: [{ kind: 'ReplicaSet', name: POD.slice(0, -6) }],
    },
    spec: { containers: [{ name: 'app' }], ...spec },
    status: { phase: 'Running', containerStatuses: [{ name: 'app', ...status }] },
  };
  return JSON.stringify(pod, null, 2);
}

export const died = (exitCode: number, reason: string, from: number, to: number) => ({
  terminated: { exitCode, reason, startedAt: at(from), finishedAt: at(to) },
});

export const backingOff = (restartCount: number, lastState: object) => ({
  restartCount,
  lastState,
  state: { waiting: { reason: 'CrashLoopBackOff' } },
});

export function eventsJson(...events: object[]) {
  const items = events.map((event, index) => ({
    kind: 'Event',
    apiVersion: 'v1',
    metadata: { name: `event-${index}`, namespace: 'shop' },
    involvedObject: {
      kind: 'Pod',
      namespace: 'shop',
      name: POD,
      fieldPath: 'spec.containers{app}',
    },
    type: 'Warning',
    firstTimestamp: at(30),
    lastTimestamp: at(400),
    ...event,
  }));
  return JSON.stringify({ kind: 'List', apiVersion: 'v1', items }, null, 2);
}

/** Tests that ran one after another from 10:00, as `[name, seconds, failure]`. */
export function pytestReport(...tests: [string, number, string?][]) {
  const total = tests.reduce((sum, [, seconds]) => sum + seconds, 0);
  const cases = tests.map(
    ([name, seconds, failure]) =>
      `<testcase classname="suite" name="${name}" time="${seconds}">${failure ? `<failure>${failure}</failure>` : ''}</testcase>`,
  );
  return `<testsuites><testsuite name="pytest" time="${total}" timestamp="${at(0)}">\n${cases.join('\n')}\n</testsuite></testsuites>`;
}

export async function findingsOf(rule: string, files: Record<string, string>) {
  const { triage } = await openFiles(files);
  return triage.findings.filter((finding) => finding.rule === rule);
}
