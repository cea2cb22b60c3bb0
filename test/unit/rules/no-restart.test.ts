import { expect, test } from 'vitest';
import { openFiles } from '../../support/run';
import { CRASH, DNS } from '../scripts/support';
import { crashes, journal, report, restartByHand, started, tick } from '../../support/journal';

const FAILURE = "🔴 FAIL: dns is 'active' after 120s";
const SCRIPT = `${CRASH}sudo systemctl start dns\n`;
const SOURCES = {
  'parts/dns.service': DNS,
  'e2e/scenario_dns.go': `package e2e

func init() {
	for _, lane := range []struct{ name string }{{name: "Ubuntu2204"}, {name: "Ubuntu2404"}} {
		Register(&Scenario{
			Name: "DNS/" + lane.name,
			Validator: func(s *Scenario) error { return validateBudget(s) },
		})
	}
}
`,
  'e2e/validators.go':
    'package e2e\n\nfunc validateBudget(s *Scenario) error { return s.exec(budgetScript) }\n',
  'e2e/scripts.go': `package e2e\n\nconst budgetScript = \`${SCRIPT}\`\n\nconst unreached = \`${SCRIPT}\`\n`,
};
/** An earlier validator kills the unit three times; then the fault is injected and nothing happens. */
const NO_OP = [
  ...crashes(3, { cycle: 8 }),
  started(24),
  [40, 'Reloading.'],
  [165, 'Reloading.'],
  ...restartByHand(166),
  tick(170),
];

const SUDO = [41, 'sudo[9]: ci : PWD=/home/ci ; USER=root ; COMMAND=/usr/bin/systemctl start dns'];

async function findings(entries, failure = FAILURE, sources = undefined) {
  const { triage } = await openFiles(
    {
      'report.xml': report({ 'DNS/Ubuntu2404': failure, 'DNS/Ubuntu2204': null }),
      'scenario-logs-17/DNS/Ubuntu2404/journalctl': journal(entries),
      'scenario-logs-17/DNS/Ubuntu2204/journalctl': journal([started(0), tick(900)], 'node-b'),
    },
    { sources },
  );
  return triage.findings.filter(
    ({ explains, rule }) => explains.length > 0 && rule.includes('restart'),
  );
}

test('the failed test leads to the start that did nothing, through a helper and a constant', async () => {
  const found = await findings(NO_OP, FAILURE, SOURCES);
  expect(found).toMatchObject([
    {
      rule: 'no-restart',
      severity: 'error',
      facts: { unit: 'dns.service', upSec: 142, waitSec: 120 },
    },
  ]);
  expect(found[0].evidence).toContainEqual(
    expect.objectContaining({ excerpt: 'Reloading.', line: 14 }),
  );
  expect(found[0].sources.filter(({ kind }) => kind === 'script')).toMatchObject([
    { file: 'e2e/scripts.go', line: 8, message: expect.stringContaining('stayed up for 142 s') },
  ]);
});

test.each([
  "dns.service is still 'active' 120s after its program was broken",
  'timed out after 120s waiting for dns to reach failed',
  'dns: expected failed, got active',
  '🔴 FAIL: exit code: 1\nFAIL: dns did not reach failed',
])('the complaint may read: %s', async (failure) => {
  expect(await findings(NO_OP, failure)).toMatchObject([{ rule: 'no-restart' }]);
});

test('without sources, it does not claim to know the script', async () => {
  const [finding] = await findings(NO_OP);
  expect(finding.confidence.level).toBe('medium');
  expect(finding.nextSteps[0]).toMatch(/^If the script/);
});

test('a unit that the journal names only by description', async () => {
  expect(await findings([started(0, 'Dns service'), SUDO, tick(200)])).toMatchObject([
    { rule: 'no-restart' },
  ]);
});

test('a start request that sudo logged is cited', async () => {
  const [finding] = await findings([...NO_OP, SUDO]);
  expect(finding.evidence[0].excerpt).toContain('systemctl start dns');
  expect(finding.unknowns).toEqual([]);
});

test('a unit that did loop through the wait is a restart loop instead', async () => {
  const looping = [...crashes(30, { cycle: 4 }), started(120), [130, 'Reloading.'], tick(400)];
  expect(
    await findings(looping, 'timed out after 120s waiting for dns to reach failed'),
  ).toMatchObject([{ rule: 'restart-loop', facts: { loopStarts: 30 } }]);
});

test('a journal that ends before the wait could have, or another failure, proves nothing', async () => {
  expect(await findings([started(0), SUDO, tick(70)])).toEqual([]);
  expect(
    await findings([started(0), SUDO, tick(300)], 'dns is active but the lookup failed after 120s'),
  ).toEqual([]);
});
