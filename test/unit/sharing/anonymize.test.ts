import { expect, test } from 'vitest';
import { anonymizer } from '../../../src/core/report/anonymize';

const names = {
  hosts: ['aks-pool1-vmss000003', 'ip-10-0-1-2.ec2.internal', 'master', 'host-2'],
  users: ['mgarcia', 'kubelet', 'system:serviceaccount:shop:web'],
};

test.each([
  ['from 10.1.2.3:443 to 10.1.2.4, then 10.1.2.3.', 'from ip-1:443 to ip-2, then ip-1.'],
  ['10.1.2.3 is ec2-10-1-2-3 and 10-1-2-3', 'ip-1 is ip-1 and ip-1'],
  ['[fd00:10:244::5]:6443 and fe80::1: down', '[ip-1]:6443 and ip-2: down'],
  ['2001:db8:0:1:2:3:4:5 ::ffff:10.1.2.3', 'ip-2 ::ffff:ip-1'],
  ['127.0.0.1:2379 [::1]:80', 'localhost:2379 [localhost]:80'],
  ['kube-apiserver-ip-10-0-1-2.ec2.internal on ip-10-0-1-2', 'kube-apiserver-host-1 on host-1'],
  [
    'a.tar!ip-10-0-1-2.ec2.internal-audit-2026-03-10T09-34-01.204.log.gz',
    'a.tar!host-1-audit-2026-03-10T09-34-01.204.log.gz',
  ],
  ['nodes/AKS-pool1-vmss000003/journal aks-pool1-vmss000004', 'nodes/host-1/journal host-2'],
  ['host-2 and api.ci-x7.example.com', 'host-1 and host-2'],
  ['mail for acme.de, shop.pl.acme.at and acme.dev.', 'mail for host-1, host-2 and host-3.'],
  ['https://aka.ms.acme.de/a', 'https://host-1/a'],
  ['logs/build7.corp.acme.net.log', 'logs/host-1.log'],
  ['Get "https://vault:8200/v1/a?user=bob&x=1": EOF', 'Get "https://host-1:8200/v1/a": EOF'],
  ['lookup db.shop on 10.96.0.10:53', 'lookup host-1 on ip-1:53'],
  ['GET /api/v1/pods?labelSelector=a%3Db: 500', 'GET /api/v1/pods: 500'],
  ['mgarcia and li.wei@acme.com as azureuser@10.1.2.3', 'user-3 and user-1 as user-2@ip-1'],
  ['pull images.acme.de/shop, label images.acme.de/a/b:1', 'pull host-1/shop, label host-1/a/b:1'],
  ['cut at 10.1.2…', 'cut at ip-1…'],
  ['cut at pod-aks-pool1-vm…', 'cut at pod-…'],
  ['cut at api.ci-x7.exam…', 'cut at host-1…'],
])('%s', (text, expected) => expect(anonymizer(names)(text)).toBe(expected));

test.each([
  'kubelet.log build-log.txt main.go:40 e2e.test setup.py install.sh README.md localdns.service',
  'v1.31.2 v1.2.3.4 5.15.0.1057 4.18.0-0.nightly-2026-03-10-090000 go1.22.1',
  '10:43:10 2026-03-10T09:00:00Z 09-34-01.204 1.5s',
  'machines.cluster.x-k8s.io config.openshift.io/v1 cert-manager.io/v1 node-role.kubernetes.io/master',
  'k8s.io/client-go@v0.31.0 github.com/a/b image@sha256:12ab getty@tty1.service',
  'see https://runbooks.prometheus-operator.dev/runbooks/kubernetes/kubepodcrashlooping.',
  'https://bugzilla.redhat.com/show_bug.cgi?id=1 https://aka.ms/aks/outbound',
  'status.ip metadata.id libc.so a.tar.gz main.tf root.ca c.de self.ns',
  'the finalizers shop.example.com/backup and acme.de/hold; webhook "pods.example.com"; acme.de/pool=a',
  'test_a.py::test_b std::vector java.net.SocketException',
  'kubelet on master as system:serviceaccount:shop:web. Why? Unknown.',
])('leaves %s', (text) => expect(anonymizer(names)(text)).toBe(text));
