import { expect, test } from 'vitest';
import { distinguish, distinguishFiles } from '../../../webview/workbench/records/facet-labels';

test.each([
  [
    ['ip-10-0-1-17.eu-central-1.compute.internal', 'ip-10-0-2-17.eu-central-1.compute.internal'],
    ['ip-10-0-1-17.eu…', 'ip-10-0-2-17.eu…'],
  ],
  [
    ['ci-op-x7k2m9qd-4f1ab-r8zvw-master-0', 'ci-op-x7k2m9qd-4f1ab-r8zvw-worker-a-5tq9c', 'bastion'],
    ['…r8zvw-master-0', '…worker-a-5tq9c', 'bastion'],
  ],
  [['one-long-name-with-nothing-beside-it'], ['one-long-name-with-nothing-beside-it']],
])('long values keep what tells them apart: %j', (values, labels) => {
  expect(distinguish(values)).toEqual(labels);
});

test('a file goes by its name, unless another has the same', () => {
  const files = [
    'master-0/journal.log',
    'master-1/journal.log',
    'pods/dns-1/coredns/logs/current.log',
  ];
  expect(distinguishFiles(files.map((file) => `must-gather.tar!nodes/${file}`))).toEqual([
    'master-0/journal.log',
    'master-1/journal.log',
    'coredns/current.log',
  ]);
});
