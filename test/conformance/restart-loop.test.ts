import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { openPath } from '../support/run';
import { sample } from './support';

/** One late timer: the recording's own start times are the service's, not the manager's. */
const SLACK_SEC = 0.25;
const cases = readdirSync(sample('systemd')).filter(
  (name) => name.startsWith('run-') && name !== 'run-on-the-boundary',
);

async function loopsIn(path) {
  const { triage } = await openPath(path);
  return triage.findings.filter(({ rule }) => rule === 'restart-loop');
}

describe.each(cases)('%s', (name) => {
  const expected = JSON.parse(readFileSync(sample('systemd', name, 'expected.json'), 'utf8'));
  const captures = readdirSync(sample('systemd', name, 'captured')).flatMap((version) => [
    [version, ''],
    ...readdirSync(sample('systemd', name, 'captured', version))
      .filter((file) => file.includes('journal'))
      .map((file) => [version, file]),
  ]);

  test.each(captures)('%s/%s', async (version, file) => {
    const { measured } = expected.otherVersions[version] ?? expected;
    const loops = await loopsIn(sample('systemd', name, 'captured', version, file));
    if (measured.starts === 1) return expect(loops).toEqual([]);
    expect(loops.map(({ facts }) => facts)).toMatchObject([
      {
        unit: expected.unit,
        starts: measured.starts,
        refusedStarts: measured.refusedStarts,
        outcome: measured.reachedFailed ? 'stopped-by-limit' : 'looping',
      },
    ]);
    const slack = /(?:short|short-iso|unfiltered)\.log/.test(file) ? 1 : SLACK_SEC;
    expect(Math.abs(loops[0].facts.cycleSec - measured.cycleSec)).toBeLessThanOrEqual(slack);
  });
});

test.each([
  ['run-fast-exit', 'fast-exit'],
  ['run-exit-after-3s', 'crash'],
  ['run-clean-exit-restart-always', 'clean-exit'],
  ['run-never-ready-notify', 'never-ready'],
  ['run-localdns-hung-107', 'hung-start'],
  ['run-localdns-hung-stop-post', 'hung-stop-post'],
  ['run-localdns-slow-start-then-watchdog', 'slow-start-then-watchdog'],
  ['run-watchdog', 'watchdog'],
])('%s is named %s', async (name, mode) => {
  const [loop] = await loopsIn(sample('systemd', name, 'captured', '247'));
  expect(loop.facts.mode).toBe(mode);
});

test('a real API server hits the limit after five starts and recovers', async () => {
  const loops = await loopsIn(sample('workloads', 'real', 'charmed-apiserver-restart'));
  expect(loops.find(({ facts }) => facts.unit.includes('apiserver')).facts).toMatchObject({
    loopStarts: 5,
    refusedStarts: 1,
    outcome: 'recovered',
  });
  expect(loops.map(({ severity }) => severity)).not.toContain('error');
});

test('the healthy must-gather has no restart error', async () => {
  const loops = await loopsIn(sample('kubernetes', 'must-gather-vsphere.tar.xz'));
  expect(loops.filter(({ severity }) => severity === 'error')).toEqual([]);
}, 120_000);
