import { expect, it } from 'vitest';
import { isSameNode, mayBeSameNode } from '../../../src/core/model/node-names';
import { isSameSubject, subjectKey } from '../../../src/core/model/subjects';

it.each([
  ['master-0', 'Master-0.example.test', true, true],
  ['ip-10-0-1-7.ec2.internal', '10.0.1.7', true, true],
  ['master-0', '10.0.1.7', false, true],
  ['master-0', undefined, false, true],
  ['master-1', 'master-10', false, false],
  ['a.east.test', 'a.west.test', false, false],
  ['10.0.1.7', '10.0.1.70', false, false],
])('%s and %s: one node %s, may be one %s', (a, b, is, mayBe) => {
  expect([isSameNode(a, b), isSameNode(b, a), mayBeSameNode(a, b)]).toEqual([is, is, mayBe]);
});

it('tells apart custom kinds of one name by their group, where both give it', () => {
  const named = { kind: 'Cluster', namespace: 'shop', name: 'main' };
  const machines = { ...named, group: 'cluster.x-k8s.io' };
  const database = { ...named, group: 'postgresql.cnpg.io' };
  expect(isSameSubject(machines, database)).toBe(false);
  expect(subjectKey(machines)).not.toBe(subjectKey(database));
  expect(isSameSubject(named, database)).toBe(true);
});
