// Writes the sample run's etcd part. All of it is made up.
import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';

const folder = path.join(import.meta.dirname, '../../media/sample/run/artifacts/etcd');
const MACHINES = {
  'rack1-host0': 'pine-cp-x4m7q',
  'rack1-host1': 'pine-cp-b8t2k',
  'rack1-host2': 'pine-cp-w5r9d',
};
const NODES = Object.keys(MACHINES);
const [GONE, ...LEFT] = NODES;
const TARGET = MACHINES[GONE];
const iso = (clock) => `2026-03-10T${clock}Z`;

function write(name, text) {
  mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
  writeFileSync(path.join(folder, name), text);
}

const line = (clock, caller, body, level = 'I') =>
  `${iso(`${clock}100`)} stderr F ${level}0310 ${clock}000       1 ${caller}] ${body}\n`;
const say = (clock, msg, keys = {}) =>
  line(
    clock,
    'remediation.go:189',
    `controllers/KubeadmControlPlane ${Object.entries({
      msg,
      cluster: 'pine',
      namespace: 'fleet',
      ...keys,
    })
      .map((pair) => pair.map((part) => JSON.stringify(part)).join('='))
      .join(' ')}`,
  );
const members = (clock, names) =>
  say(clock, 'etcd cluster before remediation', {
    currentMembers: names,
    currentTotalMembers: names.length,
  });
const refusal = (clock) =>
  members(`${clock}.120`, LEFT) +
  say(`${clock}.121`, "etcd cluster with less of 3 members can't be safely remediated") +
  say(
    `${clock}.122`,
    'A control plane machine needs remediation, but removing this machine could result in etcd quorum loss. Skipping remediation',
    { UnhealthyMachine: TARGET },
  );

write(
  'management/control-plane-manager.log',
  [
    members('10:43:10.410', NODES),
    say('10:43:10.411', `etcd cluster projected after remediation of ${TARGET}`, {
      healthyMembers: NODES.map((node) => `${node} (${MACHINES[node]})`),
      targetQuorum: 2,
      targetTotalMembers: 2,
      unhealthyMembers: [],
    }),
    line(
      '10:43:22.930',
      'leaderelection.go:288',
      'failed to renew lease fleet/control-plane-manager: context deadline exceeded',
    ),
    line(
      '10:43:22.931',
      'main.go:149',
      'setup "msg"="problem running manager" "error"="leader election lost"',
      'E',
    ),
    line(
      '10:44:31.002',
      'leaderelection.go:252',
      'successfully acquired lease fleet/control-plane-manager',
    ),
    ...['10:44:48', '10:46:50', '10:48:53', '10:50:55', '10:52:57'].map(refusal),
  ].join(''),
);

const condition = (type, status, clock, reason) => ({
  type,
  status,
  reason,
  lastTransitionTime: iso(clock),
});
const items = NODES.map((node, index) => ({
  apiVersion: 'cluster.x-k8s.io/v1alpha3',
  kind: 'Machine',
  metadata: {
    name: MACHINES[node],
    namespace: 'fleet',
    labels: { 'cluster.x-k8s.io/control-plane': '' },
  },
  spec: { clusterName: 'pine' },
  status: {
    nodeRef: { kind: 'Node', name: node },
    addresses: [{ type: 'InternalIP', address: `192.0.2.${40 + index}` }],
    conditions:
      node === GONE
        ? [
            condition('EtcdMemberHealthy', 'False', '10:44:48', 'EtcdMemberUnhealthy'),
            condition('HealthCheckSucceeded', 'False', '10:43:05', 'UnhealthyNode'),
            condition('OwnerRemediated', 'False', '10:44:48', 'WaitingForRemediation'),
          ]
        : [
            condition('EtcdMemberHealthy', 'True', '10:41:50'),
            condition('HealthCheckSucceeded', 'True', '10:41:50'),
          ],
  },
}));
write(
  'management/machines.json',
  `${JSON.stringify({ apiVersion: 'v1', kind: 'List', items }, null, 2)}\n`,
);

const membership = (clock, change, index) =>
  `${JSON.stringify({
    level: 'info',
    ts: iso(clock),
    caller: 'membership/cluster.go:421',
    msg: `${change} member`,
    [change === 'added' ? 'added-peer-id' : 'removed-remote-peer-id']: `5e1f0c7a9b3d420${index}`,
    [change === 'added' ? 'added-peer-peer-urls' : 'removed-remote-peer-urls']: [
      `https://192.0.2.${40 + index}:2380`,
    ],
  })}\n`;
write(
  `machines/${MACHINES[LEFT[0]]}/etcd.log`,
  ['10:40:20', '10:40:55', '10:41:35']
    .map((clock, index) => membership(clock, 'added', index))
    .join('') + membership('10:43:11', 'removed', 0),
);

const title = 'replaces an unhealthy control plane machine';
const source = '/go/src/example.com/fleet/test/capi/remediation.go';
write(
  'junit_remediation.xml',
  `<?xml version="1.0" encoding="UTF-8"?>
<testsuite name="fleet-e2e" tests="1" failures="1" time="785">
  <testcase name="[It] Machine health checks ${title}" classname="fleet-e2e" status="failed" time="785">
    <failure type="failed">[FAILED] Timed out after 600.001s.
${TARGET} was not replaced
In [It] at: ${source}:18 @ 03/10/26 10:53:05.001</failure>
    <system-err>&gt; Enter [It] ${title} - ${source}:12 @ 03/10/26 10:40:00
&lt; Exit [It] ${title} - ${source}:12 @ 03/10/26 10:53:05.001 (13m5.001s)</system-err>
  </testcase>
</testsuite>
`,
);
