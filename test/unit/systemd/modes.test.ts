import { describe, expect, it } from 'vitest';
import { describeSum, FAST_EXIT, predict, simulate } from '../../../src/core/systemd';
import { budget, service } from './support';

const LIMIT = 'StartLimitIntervalSec=720\nStartLimitBurst=5';
const BASE = 'Restart=on-failure\nRestartSec=2\nTimeoutStopSec=30\n';
const unit = (lines, profile = 'ubuntu-24.04') =>
  budget(service(BASE + lines, LIMIT), { profiles: [profile] });
const mode = (name, ...args) => unit(...args).modes.find((each) => each.mode === name);

describe('a hung start', () => {
  it.each([
    ['', 'ubuntu-24.04', 122, 'fails'],
    ['', 'azurelinux-3', 107, 'fails'],
    ['TimeoutStartSec=90', 'azurelinux-3', 152, 'loops'],
    ['TimeoutStartSec=111.5', 'ubuntu-24.04', 143.5, 'marginal'],
    ['TimeoutStartSec=112', 'ubuntu-24.04', 144, 'loops'],
    ['TimeoutStartFailureMode=kill', 'ubuntu-24.04', 92, 'fails'],
    ['TimeoutStartFailureMode=abort\nTimeoutAbortSec=5', 'ubuntu-24.04', 97, 'fails'],
    ['KillSignal=SIGKILL', 'ubuntu-24.04', 92, 'fails'],
    ['KillMode=none', 'ubuntu-24.04', 92, 'fails'],
    ['Type=simple\nWatchdogSec=10', 'ubuntu-24.04', 42, 'fails'],
    ['Type=simple', 'ubuntu-24.04', null, 'hangs'],
    ['Type=oneshot', 'ubuntu-24.04', null, 'hangs'],
    ['TimeoutStopSec=0', 'ubuntu-24.04', null, 'hangs'],
    ['SendSIGKILL=no', 'ubuntu-24.04', null, 'no-restart'],
    ['Restart=on-abort', 'ubuntu-24.04', null, 'no-restart'],
  ])('with "%s" on %s takes %s s and %s', (lines, profile, cycleSec, verdict) => {
    expect(mode('hung-start', lines, profile)).toMatchObject({ cycleSec, verdict });
  });

  it('spells out its sum, and the time until failed', () => {
    const outcome = mode('hung-start', '');
    expect(describeSum(outcome)).toBe(
      '90 s start timeout + 30 s stop timeout + 2 s restart delay = 122 s',
    );
    expect(outcome.failedAfterSec).toEqual({ least: 610, most: 613.8 });
  });
});

describe('a fast exit', () => {
  it.each([
    ['Restart=no', 'no-restart'],
    ['Restart=no\nRestartForceExitStatus=FAILURE', 'fails'],
    ['RestartPreventExitStatus=1', 'no-restart'],
    ['RestartPreventExitStatus=1\nRestartPreventExitStatus=', 'fails'],
    ['Type=simple\nSuccessExitStatus=1', 'no-restart'],
    ['Type=simple\nExecStart=\nExecStart=-/bin/app', 'no-restart'],
    ['Type=forking\nSuccessExitStatus=1', 'no-restart'],
    ['Type=notify\nSuccessExitStatus=1', 'fails'],
    ['StartLimitBurst=0', 'loops'],
    ['RestartSec=1h\nStartLimitInterval=infinity', 'fails'],
  ])('with "%s" %s', (lines, verdict) => expect(mode('fast-exit', lines).verdict).toBe(verdict));

  it('adds up growing delays, which older versions ignore', () => {
    const lines = 'RestartSec=1\nRestartSteps=3\nRestartMaxDelaySec=8\nStartLimitInterval=20';
    expect(mode('fast-exit', lines)).toMatchObject({
      verdict: 'loops',
      finalCycleSec: 8,
      burstSec: { least: 1 + 2 + 4 + 8 + 8 },
    });
    expect(mode('fast-exit', lines, 'debian-12').verdict).toBe('fails');
  });

  it('waits for a leftover child only under KillMode=control-group', () => {
    const cycle = (lines) =>
      predict(unit(lines).settings, { ...FAST_EXIT, leavesChild: true }).cycleSec;
    expect([cycle(''), cycle('KillMode=mixed')]).toEqual([32, 2]);
  });
});

it('adds the modes that a unit has the keys for', () => {
  const { modes } = unit('WatchdogSec=60\nExecStartPre=/bin/pre\nExecStopPost=/bin/post');
  expect(Object.fromEntries(modes.map((each) => [each.mode, each.cycleSec]))).toEqual({
    'fast-exit': 2,
    'hung-start': 122,
    'never-ready': 92,
    'hung-start-pre': 92,
    'hung-stop-post': 152,
    watchdog: 62,
    'slow-start-then-watchdog': 182,
  });
});

describe('the simulator', () => {
  const healthy = { readyAfterSec: 0 };
  const repeat = (count, ...steps) => Array(count).fill(steps).flat();
  const retry = [{ do: 'restart' }, { do: 'sleep', sec: 1 }];

  it('counts manual restarts of a healthy unit', () => {
    expect(simulate(unit(''), healthy, repeat(6, ...retry))).toMatchObject({
      state: 'failed',
      result: 'start-limit-hit',
      restartCounter: 0,
    });
  });

  it.each([
    ['reset-failed', 'ubuntu-24.04', 8],
    ['daemon-reload', 'ubuntu-22.04', 8],
    ['daemon-reload', 'ubuntu-24.04', 5],
  ])('with %s on %s allows %d of 8 restarts', (verb, profile, starts) => {
    expect(
      simulate(unit('', profile), healthy, repeat(8, { do: verb }, ...retry)).starts,
    ).toHaveLength(starts);
  });

  it.each([
    ['start', 'running', 1],
    ['restart', 'failed', 5],
  ])('after a fault is injected, %s leaves the unit %s', (verb, state, starts) => {
    const steps = [
      { do: 'start' },
      { do: 'behave', behaviour: FAST_EXIT },
      { do: verb },
      { do: 'sleep', sec: 120 },
    ];
    const seen = simulate(unit(''), healthy, steps);
    expect([seen.state, seen.starts.length]).toEqual([state, starts]);
  });

  it('lets more than a burst through when the edge of the window falls among them', () => {
    const steps = [{ do: 'start' }, { do: 'sleep', sec: 716.5 }, ...repeat(9, ...retry)];
    expect(simulate(unit(''), healthy, steps)).toMatchObject({ refusals: [], state: 'running' });
  });
});
