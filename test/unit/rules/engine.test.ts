import { expect, test } from 'vitest';
import { noteDamage } from '../../../src/core/blame/damage';
import { linkTests, rank } from '../../../src/core/blame/rank';
import { createContext, runRules } from '../../../src/core/rules/engine/run-rules';
import { START, auditLog } from '../../support/audit-lines';
import { openFiles } from '../../support/run';

const rule = (name: string, ...drafts: object[]) => ({
  name,
  run: async () =>
    drafts.map((draft) => ({
      severity: 'warning',
      identity: [],
      evidence: [],
      range: null,
      confidence: { level: 'high' },
      ...draft,
    })),
});
const run = (rules, problems = []) => runRules(rules, createContext(null, null, []), problems);

test('a rule that throws is one problem, and the others still run', async () => {
  const problems = [];
  const broken = { name: 'broken', run: () => Promise.reject(new Error('no such row')) };
  const findings = await run([broken, rule('sound', {})], problems);
  expect(findings.map((finding) => finding.id)).toEqual(['sound-1']);
  expect(problems).toMatchObject([{ message: 'The broken rule failed: no such row' }]);
});

test('causes link across rules in either order, and signatures follow identity', async () => {
  const [loop, same, outage] = await run([
    rule('loop', { causedByKeys: ['down', 'absent'], identity: ['a'] }, { identity: ['a'] }),
    rule('outage', { key: 'down', identity: ['a'] }),
  ]);
  expect([loop.causedBy, same.causedBy]).toEqual([['outage-1'], []]);
  expect(loop.signature).toBe(same.signature);
  expect(loop.signature).not.toBe(outage.signature);
});

test('what explains a failed test comes first', async () => {
  const tests = [
    { id: 'red', status: 'failed' },
    { id: 'mystery', status: 'failed' },
  ];
  const findings = await run([
    rule('context', { severity: 'info', involves: ['red'] }),
    rule('unexplained-failure', { severity: 'error', explains: ['mystery'] }),
    rule('broken', { severity: 'error' }),
    rule('cause', { severity: 'error', explains: ['red'] }),
  ]);
  const ranked = rank(findings, tests);
  expect(ranked.map((f) => f.rule)).toEqual(['cause', 'broken', 'unexplained-failure', 'context']);
  expect(linkTests(tests, ranked)[0].findings).toEqual(['cause-1', 'context-1']);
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
  const [touched, clear] = noteDamage(await run([rule('any', over(5, 12), over(12, 19))]), store);
  expect(touched.unknowns).toEqual([expect.stringMatching(/audit\.log: Skipped line 11/)]);
  expect(clear.unknowns).toEqual([]);
});

test('among equals, what led to a failed test comes first, and then the surer finding', async () => {
  const findings = await run([
    rule('doubtful', { confidence: { level: 'low' } }),
    rule('sure', {}),
    rule('outage', { key: 'down', confidence: { level: 'medium' } }),
    rule('lease', { key: 'lost', causedByKeys: ['down'] }),
    rule('loop', { severity: 'error', explains: ['red'], causedByKeys: ['lost'] }),
  ]);
  const ranked = rank(findings, [{ id: 'red', status: 'failed' }]);
  expect(ranked.map((f) => f.rule)).toEqual(['loop', 'lease', 'outage', 'sure', 'doubtful']);
});
