import { expect, it } from 'vitest';
import {
  distinctFileName,
  withoutSharedMiddles,
  withoutSharedStart,
} from '../../../src/extension/panel/labels';

const label = (shorten, names) => names.map((name) => shorten(name, names));

it('drops the long start that node names share', () => {
  const cluster = 'ci-op-x7k2-b4f9-';
  expect(label(withoutSharedStart, [`${cluster}master-0`, `${cluster}master-1`])).toEqual([
    '…master-0',
    '…master-1',
  ]);
  expect(
    label(withoutSharedStart, [`${cluster}master-0`, `${cluster}worker-a-x9`, 'localhost']),
  ).toEqual(['…master-0', '…worker-a-x9', 'localhost']);
});

it('leaves short names and a lone name whole', () => {
  expect(label(withoutSharedStart, ['kind-worker-1', 'kind-worker-2'])[0]).toBe('kind-worker-1');
  expect(label(withoutSharedStart, ['ci-op-x7k2-b4f9-master-0'])[0]).toMatch(/^ci-op/);
});

it('tells files of one name apart by the folder that differs', () => {
  expect(label(distinctFileName, ['a/logs/x.log', 'b.tar!logs/x.log', 'a/y.log'])).toEqual([
    'x.log (a)',
    'x.log (b.tar)',
    'y.log',
  ]);
});

it('drops the middle of titles that begin alike, and of no others', () => {
  const titles = [
    'kube-apiserver on ci-op-x7k2-b4f9-master-0 shut down',
    'kube-apiserver on ci-op-x7k2-b4f9-master-1 shut down',
    'kube-apiserver is crash-looping',
    'Clients could not reach the API server',
    'Clients could not reach the API server',
  ];
  const labels = withoutSharedMiddles(titles);
  expect(titles.map((title) => labels.get(title))).toEqual([
    'kube-apiserver …master-0 shut down',
    'kube-apiserver …master-1 shut down',
    ...titles.slice(2),
  ]);
});
