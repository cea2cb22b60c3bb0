import { expect, it } from 'vitest';
import { logOrigin } from '../../../src/core/formats/log/origin';

const ID = '0123456789abcdef'.repeat(4);
const WEB = { namespace: 'shop', pod: 'web-0', container: 'app' };

it.each([
  ['mg.tar!image/namespaces/shop/pods/web-0/app/app/logs/current.log', WEB],
  ['var/log/pods/shop_web-0_2e72c1e4-490f/app/3.log.20260310-090000.gz', WEB],
  [`containers/web-0_shop_app-${ID}.log`, WEB],
  ['gather-extra/artifacts/pods/shop_web-0_app_previous.log', WEB],
  ['clusters/bootstrap/logs/shop/web/web-0/app.log', WEB],
  ['podlogs/shop/web-0/logs/app.txt', WEB],
  ['cluster-resources/pods/logs/shop/web-0/app-previous.log', WEB],
  ['logs/test_x/web-6c9d7b58f4-t2xkq.previous.log', { pod: 'web-6c9d7b58f4-t2xkq' }],
  ['kind-worker2/pods/shop_web-0_2e72c1e4/app/0.log', { ...WEB, node: 'kind-worker2' }],
  [
    'artifacts/kind-control-plane/kubelet.log',
    { node: 'kind-control-plane', unit: 'kubelet.service' },
  ],
  ['artifacts/e2e-1-master/kube-apiserver.log-20260310-1773133201.gz', { node: 'e2e-1-master' }],
  ['artifacts/box7/kube-proxy.log', { node: 'box7' }],
  ['cp-1/var/log/kube-scheduler.log', { node: 'cp-1' }],
  ['artifacts/172.20.0.4/etcd.log', { node: '172.20.0.4' }],
  ['artifacts/nodes/ip-10-0-1-2.ec2.internal/journal', { node: 'ip-10-0-1-2.ec2.internal' }],
  ['clusters/c/machines/c-cp-2bnfx/cloud-init.log', { node: 'c-cp-2bnfx' }],
  ['audit_logs/kube-apiserver/master-1-termination.log.gz', { node: 'master-1' }],
  [
    'dump/4/baremetal/journalctl/snap.etcd.etcd.log',
    { node: 'machine-4', unit: 'snap.etcd.etcd.service' },
  ],
  ['dump/0/lxd/2/var/log/syslog', { node: 'machine-0-lxd-2' }],
  ['host_service_logs/masters/crio_service.log', { unit: 'crio.service' }],
  ['journalctl_--no-pager_--unit_dns.service', { unit: 'dns.service' }],
  ['journalctl_--no-pager_--unit_snap.etcd.etcd', { unit: 'snap.etcd.etcd.service' }],
])('reads %s', (path, origin) => {
  expect(logOrigin(path)).toEqual(origin);
});

it.each([
  ['openshift-kube-apiserver', 'kube-apiserver-master-0.example.com', 'master-0.example.com'],
  ['openshift-kube-apiserver', 'installer-7-master-0', 'master-0'],
  ['openshift-etcd', 'etcd-guard-master-0', 'master-0'],
  ['kube-system', 'etcd-demo-cp-2bnfx', 'demo-cp-2bnfx'],
  ['openshift-etcd', 'etcd-quorum-guard-6c9d7b58f4-t2xkq', undefined],
  ['kube-system', 'etcd-backup-t2xkq', undefined],
  ['shop', 'etcd-main', undefined],
])('finds the node of %s/%s', (namespace, pod, node) => {
  expect(logOrigin(`pods/${namespace}_${pod}_c.log`).node).toBe(node);
});

it.each([
  'kube-apiserver.log',
  'logs/kube-apiserver.log',
  'run/artifacts/etcd.log',
  'kind-logs/kubelet.log',
  'slow-etcd/kube-apiserver.log',
  'case2/audit.log',
  'artifacts/latency/etcd.log',
  'control-plane-logs/etcd.log',
  'download.tar.gz!kubelet.log',
  'audit_logs/kube-apiserver/termination.log',
  'Ubuntu2404/attempt-1/kubelet.log',
  'step-1/build-log.txt',
  '1773133201000000000/kubelet.log',
])('makes up no node for %s', (path) => {
  expect(logOrigin(path).node).toBeUndefined();
});
