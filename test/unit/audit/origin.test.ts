import { expect, test } from 'vitest';
import { auditOrigin } from '../../../src/core/formats/audit/origin';

test.each([
  ['a.tar!image/audit_logs/kube-apiserver/master-0-audit.log.gz', 'master-0'],
  [
    'audit_logs/kube-apiserver/ip-10-0-0-1.ec2.internal-audit-2025-02-07T10-11-21.793.log.gz',
    'ip-10-0-0-1.ec2.internal',
  ],
  ['ci-audit-test-master-1-audit.log', 'ci-audit-test-master-1'],
  ['audit_logs/openshift-apiserver/master-0-audit.log.gz', 'master-0', 'openshift-apiserver'],
  ['audit_logs/oauth-server/master-0-audit.log.gz', 'master-0', 'oauth-server'],
  ['audit_logs/monitoring/prometheus-adapter-audit.log', 'prometheus-adapter', 'monitoring'],
  [
    'artifacts/bootstrap-e2e-master/kube-apiserver-audit.log-20190102-1546444805.gz',
    'bootstrap-e2e-master',
  ],
  ['artifacts/kind-control-plane2/audit/audit-2026-03-10T09-00-00.000.log', 'kind-control-plane2'],
  ['clusters/demo/machines/demo-x7k2p/var/log/kube-apiserver/audit.log', 'demo-x7k2p'],
  [
    'pods/openshift-oauth-apiserver-6d9c-x2x8v/audit-logs/logs/current.log',
    undefined,
    'oauth-apiserver',
  ],
  ['pods/clusters-demo_kube-apiserver-6d9c-x2x8v_audit-logs.log', undefined],
  ['openshift-apiserver-audit.log', undefined, 'openshift-apiserver'],
  ['kube-apiserver-audit.log.gz', undefined],
  ['artifacts/audit/audit.log', undefined],
  ['artifacts/logs/kube-apiserver/audit.log', undefined],
  ['my-bug/audit.log', undefined],
])('%s', (path, node, server = 'kube-apiserver') => {
  expect(auditOrigin(path)).toEqual({ node, server });
});
