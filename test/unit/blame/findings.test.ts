import { expect, test } from 'vitest';
import { noteDamage } from '../../../src/core/blame/damage';
import { completeFinding } from '../../../src/core/blame/finding';
import { rank } from '../../../src/core/blame/rank';
import { findFaults } from '../../../src/core/run/find-faults';
import { START, auditLog } from '../../support/audit-lines';
import { openFiles } from '../../support/run';

const BLANK = {
  severity: 'warning',
  identity: [],
  evidence: [],
  range: null,
  confidence: { level: 'high' },
};
const finding = (rule: string, draft: object) =>
  completeFinding({ ...BLANK, ...draft }, rule, `${rule}-1`);

test('a rule that throws is one problem, and the others still run', async () => {
  const problems = [];
  const broken = { name: 'broken', run: () => Promise.reject(new Error('no such row')) };
  const found = await findFaults(
    [broken, { name: 'sound', run: async () => [{ subjects: [] }] }],
    { cluster: { names: [] } },
    problems,
  );
  expect(found.map(({ rule }) => rule)).toEqual(['sound']);
  expect(problems).toMatchObject([{ message: 'The broken rule failed: no such row' }]);
});

test('signatures follow the rule and the identity', () => {
  const { signature } = finding('loop', { identity: ['a'] });
  expect(finding('loop', { identity: ['a'], title: 'other' }).signature).toBe(signature);
  expect(finding('loop', { identity: ['b'] }).signature).not.toBe(signature);
  expect(finding('outage', { identity: ['a'] }).signature).not.toBe(signature);
});

test('what explains a failed test comes first', () => {
  const tests = [
    { id: 'red', status: 'failed' },
    { id: 'mystery', status: 'failed' },
  ];
  const findings = [
    finding('context', { severity: 'info', involves: ['red'] }),
    finding('unexplained-failure', { severity: 'error', explains: ['mystery'] }),
    finding('broken', { severity: 'error' }),
    finding('cause', { severity: 'error', explains: ['red'] }),
  ];
  const { findings: ranked, tests: told } = rank(findings, tests);
  expect(ranked.map((f) => f.rule)).toEqual(['cause', 'broken', 'unexplained-failure', 'context']);
  expect(told[0].findings).toEqual(['cause-1', 'context-1']);
});

test('a finding says when damage touches its span, and only then', async () => {
  const later = (i) => ({ atSec: 10 + i });
  const { store } = await openFiles({
    'audit.log': `${auditLog(10)}{"cut\n${auditLog(10, later)}`,
  });
  const over = (from, to) => ({
    evidence: [{ file: 'audit.log', line: 1 }],
    range: { from: START + from * 1000, to: START + to * 1000 },
  });
  const [touched, clear] = noteDamage(
    [finding('any', over(5, 12)), finding('any', over(12, 19))],
    store,
  );
  expect(touched.unknowns).toEqual([expect.stringMatching(/audit\.log: Skipped line 11/)]);
  expect(clear.unknowns).toEqual([]);
});

test('among equals, what led to a failed test comes first, and then the surer finding', () => {
  const findings = [
    finding('doubtful', { confidence: { level: 'low' } }),
    finding('sure', {}),
    finding('outage', { confidence: { level: 'medium' } }),
    finding('lease', { causedBy: ['outage-1'] }),
    finding('loop', { severity: 'error', explains: ['red'], causedBy: ['lease-1'] }),
  ];
  const { findings: ranked } = rank(findings, [{ id: 'red', status: 'failed' }]);
  expect(ranked.map((f) => f.rule)).toEqual(['loop', 'lease', 'outage', 'sure', 'doubtful']);
});
