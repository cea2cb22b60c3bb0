import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { UNIT_CHECKS } from '../../../src/core/systemd';
import { analyse, applyFix, service, UNIT } from './support';

const BOTH = { profiles: ['ubuntu-24.04', 'azurelinux-3'] };
const LIMIT = 'StartLimitIntervalSec=720\nStartLimitBurst=5';
const RESTARTS = 'Restart=on-failure\nRestartSec=2\nTimeoutStopSec=30\n';
const delay = (sec) => `[Service]\nRestartSec=${sec}\n`;
const withDropIns = (dropIns, text = service()) => ({
  [UNIT]: text,
  ...Object.fromEntries(Object.entries(dropIns).map(([name, each]) => [`${UNIT}.d/${name}`, each])),
});
const codes = (sources, options = BOTH) =>
  analyse(sources, options).diagnostics.map(({ code }) => code);

/** Each gives one diagnostic, on the line `on`; its fix, where one is named, leaves none. */
const FAULTS = [
  {
    code: 'budget-never-trips',
    on: 'StartLimitIntervalSec=720',
    fix: 'Set StartLimitIntervalSec=780',
    sources: service(`${RESTARTS}TimeoutStartSec=90`, LIMIT),
  },
  {
    code: 'budget-never-trips',
    on: 'OnFailure=x.service',
    fix: 'Set StartLimitIntervalSec=660',
    sources: service(`${RESTARTS}RestartMode=direct`, 'OnFailure=x.service'),
  },
  {
    code: 'budget-marginal',
    on: 'StartLimitIntervalSec=20.5',
    fix: 'Set StartLimitIntervalSec=30',
    sources: service('Type=simple\nRestart=always\nRestartSec=4', 'StartLimitIntervalSec=20.5'),
  },
  {
    code: 'unbounded-restarts',
    severity: 'info',
    on: 'Restart=on-failure',
    fix: 'Set StartLimitIntervalSec=660',
    sources: service(RESTARTS),
  },
  {
    code: 'unbounded-restarts',
    severity: 'info',
    on: 'Restart=on-failure',
    fix: 'Set StartLimitIntervalSec=20',
    sources: `# App\r\n[Service]\r\nExecStart=/bin/app\r\nRestart=on-failure\r\nRestartSec=2`,
  },
  {
    code: 'rare-failure-loops',
    severity: 'info',
    on: 'StartLimitIntervalSec=720',
    fix: 'Set StartLimitIntervalSec=780',
    sources: service(`${RESTARTS}ExecStopPost=/bin/post`, LIMIT),
  },
  {
    code: 'on-failure-every-run',
    on: 'OnFailure=x.service',
    fix: 'Add RestartMode=direct',
    sources: service(RESTARTS, `${LIMIT}\nOnFailure=x.service`),
  },
  {
    code: 'overridden-directive',
    on: 'TimeoutStopFailureMode=terminate',
    fix: 'Move to app.service.d/90-timeoutstopfailuremode.conf',
    sources: service('TimeoutStopFailureMode=terminate'),
  },
  {
    code: 'overridden-directive',
    severity: 'info',
    on: 'RestartSec=1',
    sources: withDropIns({ 'a.conf': delay(2) }, service('RestartSec=1')),
  },
  {
    code: 'overridden-directive',
    severity: 'info',
    on: 'RestartSec=1',
    sources: withDropIns({ '10-a.conf': delay(1), '20-b.conf': delay(2) }),
  },
  {
    code: 'drop-in-sorts-too-early',
    on: 'TimeoutStopFailureMode=kill',
    fix: 'Rename to 90-budget.conf',
    sources: withDropIns({ '10-budget.conf': '[Service]\nTimeoutStopFailureMode=kill' }),
  },
  {
    code: 'drop-in-sorts-too-early',
    on: 'RestartSec=1',
    sources: withDropIns({ '100-a.conf': delay(1), '20-b.conf': delay(2) }),
  },
  {
    code: 'drop-in-sorts-too-early',
    on: 'RestartSec=1',
    sources: withDropIns({ '99-a.conf': delay(1), 'tune.conf': delay(2) }),
  },
  {
    code: 'shadowed-file',
    severity: 'info',
    on: '[Unit]',
    sources: {
      [`usr/lib/systemd/system/${UNIT}`]: service(),
      [`etc/systemd/system/${UNIT}`]: service(),
    },
  },
  {
    code: 'misplaced-key',
    on: 'StartLimitIntervalSec=60',
    fix: 'Move to [Unit]',
    sources: service('StartLimitIntervalSec=60'),
  },
  {
    code: 'misplaced-key',
    on: 'RestartSec=5',
    fix: 'Move to [Service]',
    sources: service('', 'RestartSec=5'),
  },
  {
    code: 'misplaced-key',
    on: 'RestartSec=5',
    fix: 'Add [Service]',
    sources: withDropIns({ 'a.conf': 'RestartSec=5' }),
  },
  {
    code: 'misspelled-key',
    on: 'RestartSecs=5',
    fix: 'Change to RestartSec',
    sources: service('RestartSecs=5'),
  },
  {
    code: 'unsupported-key',
    on: 'RestartSteps=3',
    sources: service('RestartSteps=3'),
    options: { profiles: ['debian-12'] },
  },
  {
    code: 'trailing-comment',
    on: 'RestartSec=5 # x',
    fix: 'Move the comment above',
    sources: service('RestartSec=5 # x'),
  },
  {
    code: 'trailing-comment',
    on: 'Delegate=yes ; x',
    fix: 'Move the comment above',
    sources: service('Delegate=yes ; x'),
  },
  {
    code: 'bad-time-span',
    on: 'RestartSec=5mins',
    fix: 'Change to 5min',
    sources: service('RestartSec=5mins'),
  },
  { code: 'bad-time-span', on: 'RestartSec=', sources: service('RestartSec=') },
  {
    code: 'bad-time-span',
    on: 'OnBootSec="5"',
    fix: 'Change to 5',
    sources: { 'a.timer': '[Timer]\nOnBootSec="5"' },
  },
  {
    code: 'bad-value',
    on: 'Restart=Always',
    fix: 'Change to always',
    sources: service('Restart=Always'),
  },
  { code: 'bad-value', on: 'StartLimitBurst=-1', sources: service('StartLimitBurst=-1') },
  {
    code: 'swallowed-line',
    on: 'Restart=always',
    fix: 'Remove the backslash',
    sources: service('ExecStop=/bin/stop \\\n  --now \\\n#  --old\nRestart=always'),
  },
  {
    code: 'unit-does-not-load',
    severity: 'error',
    on: 'Restart=always',
    sources: service('Type=oneshot\nRestart=always'),
  },
  {
    code: 'unit-does-not-load',
    severity: 'error',
    on: 'ExecStart=/bin/new',
    sources: withDropIns({ 'a.conf': '[Service]\nExecStart=/bin/new' }),
  },
];

describe('faults', () => {
  it.each(FAULTS)(
    '$code on $on',
    ({ code, severity = 'warning', on, fix, sources, options = BOTH }) => {
      const texts = typeof sources === 'string' ? { [UNIT]: sources } : sources;
      const { diagnostics } = analyse(texts, options);
      const found = diagnostics.map(({ file, range, ...rest }) => [
        rest.code,
        rest.severity,
        texts[file.slice(1)].split(/\r?\n/)[range.line - 1],
      ]);
      expect(found).toEqual([[code, severity, on]]);
      if (!fix) return;
      expect(diagnostics[0].fixes[0].title).toBe(fix);
      expect(codes(applyFix(texts, diagnostics[0].fixes[0]), options)).toEqual([]);
    },
  );

  it('names the profile and the sum, and relates the lines that make it', () => {
    const [{ message, related }] = analyse(
      service(`${RESTARTS}TimeoutStartSec=90`, LIMIT),
      BOTH,
    ).diagnostics;
    expect(message).toBe(
      'A hung start loops for ever on Azure Linux 3: 90 s start timeout + 30 s stop timeout + 30 s abort timeout + 2 s restart delay = 152 s. ' +
        'The limit stops only cycles under 144 s (720 s / 5).',
    );
    expect(related.map((each) => [each.range.line, each.message])).toEqual([
      [11, '90 s start timeout'],
      [10, '30 s stop timeout'],
      [9, '2 s restart delay'],
    ]);
  });

  it('offers no rename for a file that is installed under another name', () => {
    const sources = { [UNIT]: service(), 'budget.conf': '[Service]\nTimeoutStopFailureMode=kill' };
    const installPaths = { 'budget.conf': `/etc/systemd/system/${UNIT}.d/10-budget.conf` };
    expect(analyse(sources, { ...BOTH, installPaths }).diagnostics).toMatchObject([
      {
        code: 'drop-in-sorts-too-early',
        file: '/budget.conf',
        fixes: [],
        message: expect.stringContaining('90-budget.conf'),
      },
    ]);
  });
});

describe('look-alikes', () => {
  it.each([
    ['a budget that holds', service(RESTARTS, LIMIT)],
    ['Restart=always with no budget', service('Restart=always\nRestartSec=2')],
    ['a limit that is turned off', service(RESTARTS, 'StartLimitIntervalSec=0')],
    [
      'OnFailure= for each failure of an unlimited unit',
      service(RESTARTS, 'StartLimitIntervalSec=0\nOnFailure=x.service'),
    ],
    ['OnFailure= with no restarts', service('', 'OnFailure=x.service')],
    [
      'RestartMode=normal, spelled out',
      service(`${RESTARTS}RestartMode=normal`, `${LIMIT}\nOnFailure=x.service`),
    ],
    ['a daily restart', service('Type=simple\nRestart=always\nRuntimeMaxSec=1d', LIMIT)],
    ['the keys that do work in [Service]', service('StartLimitInterval=60\nStartLimitBurst=3')],
    [
      'a drop-in that repeats a value',
      withDropIns({ 'a.conf': delay('1min') }, service('RestartSec=60')),
    ],
    [
      'a drop-in that replaces the command',
      withDropIns({ 'a.conf': '[Service]\nExecStart=\nExecStart=/bin/new' }),
    ],
    [
      '# and ; in free text',
      service('ExecStop=/bin/sh -c "a; b" # c\nEnvironment=A=#1', 'Description=3 # of them'),
    ],
    [
      'continued arguments',
      service('ExecStop=/bin/systemd-run -p \\\nRestart=no \\\n  User=me \\\nLANG=C'),
    ],
    [
      'a templated value',
      service('Restart=on-failure\nRestartSec={{ delay }}', 'StartLimitBurst=3'),
    ],
    [
      'commands that a template chooses between',
      service('{% else %}\nExecStart=/bin/other\n{% endif %}'),
    ],
    ["a mount's own keys", { 'a.mount': '[Mount]\nType=ext4\nTimeoutSec=5' }],
    [
      'nanoseconds, and an empty timer',
      { 'a.timer': '[Timer]\nOnBootSec=\n[Service]\nTimerSlackNSec=5ns' },
    ],
  ])('say nothing of %s', (_, sources) => expect(codes(sources)).toEqual([]));

  it('says nothing of OnFailure= before 254, nor of RestartMode=direct where some profile needs it', () => {
    const text = service(RESTARTS, `${LIMIT}\nOnFailure=x.service`);
    expect(codes(text, { profiles: ['ubuntu-22.04'] })).toEqual([]);
    expect(
      codes(`${text}RestartMode=direct`, { profiles: ['ubuntu-22.04', 'ubuntu-24.04'] }),
    ).toEqual([]);
  });
});

describe('silencing', () => {
  it.each([
    ['# inquest-ignore: bad-value, bad-time-span\n# why\nRestartSec=x', []],
    ['RestartSec=x\n; inquest-ignore-file: bad-time-span', []],
    ['# inquest-ignore: bad-value\nRestartSec=x', ['bad-time-span']],
    ['# inquest-ignore: bad-time-span\nUser=me\nRestartSec=x', ['bad-time-span']],
  ])('%j leaves %j', (lines, left) => expect(codes(service(lines))).toEqual(left));

  it('takes codes from a setting', () => {
    expect(codes(service('RestartSec=x\nRestart=x'), { ignoredCodes: ['bad-value'] })).toEqual([
      'bad-time-span',
    ]);
  });
});

it('documents and tests every code', () => {
  const manual = readFileSync(new URL('../../../docs/units.md', import.meta.url), 'utf8');
  const all = UNIT_CHECKS.map(({ code }) => code);
  const section = manual.split(/^## /m).find((text) => text.startsWith('Checks of unit files'));
  expect([...section.matchAll(/^### (.+)/gm)].map(([, code]) => code)).toEqual(all);
  expect([...new Set(FAULTS.map(({ code }) => code))]).toEqual(all);
});
