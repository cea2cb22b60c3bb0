import { expect, test } from 'vitest';
import { openFiles } from '../../support/run';
import { DNS } from '../scripts/support';
import {
  crashes,
  journal,
  refusal,
  report,
  restartByHand,
  started,
  tick,
} from '../../support/journal';

const LIMITED = [...crashes(5), ...refusal(15)];

async function loops(files, options) {
  const { triage } = await openFiles(
    typeof files === 'string' ? { journalctl: files } : files,
    options,
  );
  return triage.findings.filter(({ rule }) => rule === 'restart-loop');
}

test('a loop that the limit stops', async () => {
  expect(await loops(journal(LIMITED))).toMatchObject([
    {
      severity: 'error',
      title: 'dns.service exits at once: 5 starts, 3 s apart, stopped by the limit',
      facts: { starts: 5, cycleSec: 3, refusedStarts: 1, outcome: 'stopped-by-limit' },
    },
  ]);
});

test('an endless loop is an error, and one that then stays up a warning', async () => {
  const entries = [...crashes(70), started(210)];
  expect(await loops(journal(entries))).toMatchObject([
    { severity: 'error', facts: { starts: 71, outcome: 'looping' } },
  ]);
  expect(await loops(journal([...entries, tick(400)]))).toMatchObject([
    { severity: 'warning', facts: { outcome: 'recovered' } },
  ]);
});

test('planned restarts, a timer and a single crash are no loop', async () => {
  const timed = [0, 60, 120, 180].flatMap((sec) => [
    [sec, 'Starting sync.service - Sync...'],
    [sec, "sync.service: Failed with result 'exit-code'."],
    [sec, 'Failed to start sync.service - Sync.'],
  ]);
  const byHand = [10, 20, 30, 40].flatMap(restartByHand);
  expect(await loops(journal([...timed, ...crashes(1), started(3), ...byHand]))).toEqual([]);
});

test('a service that exits cleanly in order to run again is only context', async () => {
  expect(await loops(journal(crashes(6, { cycle: 60, clean: true })))).toMatchObject([
    { severity: 'info' },
  ]);
});

test('restarts by hand that spend the burst', async () => {
  const entries = [started(0), ...[1, 2, 3, 4].flatMap(restartByHand), ...refusal(5)];
  expect(await loops(journal(entries))).toMatchObject([
    { facts: { starts: 5, cycleSec: 1, mode: 'manual-restarts' } },
  ]);
});

test('copies, excerpts, another zone and a rotated log count once', async () => {
  const lines = journal(LIMITED).split(/(?<=\n)/);
  const once = [{ facts: { starts: 5, refusedStarts: 1 } }];
  const otherZone = journal(LIMITED).replace(/^2026-03-10T10(\S+)\+0000/gm, 'Mar 10 12$1');
  expect(
    await loops({
      journalctl: journal([...LIMITED, tick(20)]),
      'dns.service.log': lines.slice(6).join(''),
      syslog: otherZone,
    }),
  ).toMatchObject(once);
  expect(
    await loops({ 'syslog.1': lines.slice(0, 8).join(''), syslog: lines.slice(8).join('') }),
  ).toMatchObject(once);
});

test('machines that share a name are kept apart', async () => {
  const later = journal([...crashes(3, { from: 600 }), started(609)]);
  const found = await loops({ 'a/journalctl': journal(LIMITED), 'b/journalctl': later });
  expect(found.map(({ facts }) => facts.starts).sort()).toEqual([4, 5]);
});

test('a journal of bare messages gives all but the times', async () => {
  const bare = `${LIMITED.map(([, message]) => message).join('\n')}\n`;
  expect(await loops({ 'dns.log': bare })).toMatchObject([
    {
      range: null,
      facts: { starts: 5, cycleSec: null, mode: 'crash', outcome: 'stopped-by-limit' },
    },
  ]);
});

test('each host and boot has its own finding, and a reboot is no recovery', async () => {
  const rebooted = `${journal([...crashes(3), started(9)])}-- Reboot --\n${journal([...crashes(4, { from: 600 }), started(612)])}`;
  const found = await loops({
    'a/journalctl': rebooted,
    'b/journalctl': journal(LIMITED, 'node-b'),
  });
  expect(
    found
      .map(({ severity, facts }) => `${facts.node} ${facts.starts} ${facts.outcome} ${severity}`)
      .sort(),
  ).toEqual([
    'node-a 4 looping warning',
    'node-a 5 looping error',
    'node-b 5 stopped-by-limit error',
  ]);
});

test('two units that systemd names by description alone are told apart', async () => {
  const entries = [
    ...crashes(4, { title: 'Resolver' }),
    started(12, 'Resolver'),
    ...crashes(2, { unit: 'agent.service', title: 'Node helper', cycle: 6 }),
    started(12, 'Node helper'),
  ];
  const found = await loops(journal(entries));
  expect(found.map(({ facts }) => [facts.unit, facts.starts, facts.cycleSec]).sort()).toEqual([
    ['agent.service', 3, 6],
    ['dns.service', 5, 3],
  ]);
});

test("a loop explains only its own lane's test, and is no error where that passed", async () => {
  const failure = 'units have unexpectedly entered a failed state: [dns.service]';
  const found = await loops({
    'report.xml': report({
      'A/Ubuntu2404': failure,
      'B/Ubuntu2404': failure,
      'C/Ubuntu2404': null,
    }),
    'scenario-logs-1/A/Ubuntu2404/journalctl': journal(LIMITED),
    'scenario-logs-1/B/Ubuntu2404/journalctl': journal([started(0), tick(9)], 'node-b'),
    'scenario-logs-1/C/Ubuntu2404/attempt-1/journalctl': journal(LIMITED, 'node-c'),
  });
  expect(found).toMatchObject([
    { severity: 'error', explains: [expect.anything()], facts: { node: 'node-a' } },
    { severity: 'warning', explains: [] },
  ]);
});

test('a loop that recovered does not explain a failure that merely quotes the unit', async () => {
  const [loop] = await loops({
    'report.xml': report({ A: 'dns lookup gave the wrong address' }),
    'A/journalctl': journal([...crashes(3), started(9), tick(300)]),
  });
  expect(loop).toMatchObject({ severity: 'warning', explains: [] });
});

test('the summary has the fatal line, even above a dump of goroutines', async () => {
  const dump = Array.from({ length: 300 }, (_, n) => [0, `dns[5]: goroutine ${n} [select]:`]);
  const [loop] = await loops(journal([...LIMITED, [0, 'dns[5]: panic: no zone file'], ...dump]));
  expect(loop.summary).toContain('It said: panic: no zone file');
  expect(loop.subjects).toMatchObject([{ kind: 'Unit', name: 'dns.service', node: 'node-a' }]);
});

test("another program's error is not taken for the unit's", async () => {
  const [loop] = await loops(journal([...LIMITED, [0, 'backup[5]: error: disk full']]));
  expect(loop.summary).toMatch(/It exited with status 1\/FAILURE\.$/);
});

test('the tail of a long loop counts the restarts that came before it', async () => {
  const [loop] = await loops(journal([...crashes(90), started(270)].slice(-13)));
  expect(loop.summary).toContain('scheduled 90 restarts (the journal holds the last 3)');
});

test('a kubelet that fails until its node is set up is only context', async () => {
  const unit = 'kubelet.service';
  const entries = [...crashes(4, { unit }), started(12, `${unit} - DNS`), tick(300)];
  expect(await loops(journal(entries))).toMatchObject([{ severity: 'info' }]);
});

test("the prediction takes its profile from the lane's name", async () => {
  const hung = [0, 108, 216].flatMap((sec, index) => [
    [sec, 'Starting dns.service - DNS...'],
    [sec + 45, 'dns.service: start operation timed out. Terminating.'],
    [sec + 75, "dns.service: State 'stop-sigterm' timed out. Aborting."],
    [sec + 105, "dns.service: Failed with result 'timeout'."],
    [sec + 108, `dns.service: Scheduled restart job, restart counter is at ${index + 1}.`],
  ]);
  const [loop] = await loops(
    { 'A/AzureLinuxV3/journalctl': journal(hung), 'A/AzureLinuxV3/dns.service': DNS },
    { sources: { 'dns.service': DNS } },
  );
  expect(loop.facts).toMatchObject({ mode: 'hung-start', cycleSec: 108, predictedCycleSec: 107 });
  expect(loop.chart.lanes.at(-1).spans).toMatchObject([{ label: '3 starts in 720 s (limit 5)' }]);
  expect(loop.sources[0].message).toBe(
    'in this run: 3 starts, 108 s apart, still looping; predicted on Azure Linux 3: 107 s apart, fails after 535 s',
  );
});

test("a loop explains a script that checked the unit's result, below the script's exit", async () => {
  const explained = async (line) => {
    const [loop] = await loops({
      'report.xml': report({ A: `script exited with code 1\n${line}` }),
      'A/journalctl': journal([...LIMITED, started(60), tick(300)]),
    });
    return loop.explains.length;
  };
  expect(await explained('dns.service: expected Result=start-limit-hit, got timeout')).toBe(1);
  expect(await explained('web.service: expected Result=start-limit-hit, got timeout')).toBe(0);
});
