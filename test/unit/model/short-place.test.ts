import { expect, it } from 'vitest';
import { shortPosition } from '../../../src/core/model/short-place';

it.each([
  ['logs.tar!audit/audit.log', 'audit.log:7'],
  ['pods/etcd-0/etcd/etcd/logs/previous.log', 'etcd/previous.log:7'],
  ['var/log/pods/kube-system_dns_1/coredns/0.log', 'coredns/0.log:7'],
  ['current.log', 'current.log:7'],
])('names %s as %s', (file, short) => {
  expect(shortPosition({ file, line: 7 })).toBe(short);
});
