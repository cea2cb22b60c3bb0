import fc from 'fast-check';
import { expect, test } from 'vitest';
import { PROFILES } from '../../../src/core/systemd';
import { analyse, applyFix, service, UNIT } from './support';

const setting = (key, value) =>
  fc.option(value, { freq: 3 }).map((given) => (given === null ? '' : `${key}=${given}`));
const seconds = (key, max) => setting(key, fc.integer({ min: 1, max }));
const lines = (...settings) => fc.tuple(...settings).map((all) => all.join('\n'));
const serviceLines = lines(
  setting('Restart', fc.constantFrom('always', 'on-failure', 'on-abnormal', 'on-watchdog')),
  ...['RestartSec', 'TimeoutStartSec', 'TimeoutStopSec', 'WatchdogSec'].map((k) => seconds(k, 200)),
  seconds('RestartSteps', 6),
  seconds('RestartMaxDelaySec', 600),
  ...['ExecStartPre', 'ExecStopPost'].map((key) => setting(key, fc.constant('/bin/a'))),
);
const limitLines = lines(
  setting('StartLimitIntervalSec', fc.integer({ min: 0, max: 900 })),
  seconds('StartLimitBurst', 10),
  setting('OnFailure', fc.constant('a.service')),
);
const profiles = fc.subarray(
  PROFILES.map(({ name }) => name),
  { minLength: 1, maxLength: 3 },
);

test('after the preferred fix, no mode restarts for ever on any profile', () => {
  let fixes = 0;
  fc.assert(
    fc.property(
      serviceLines,
      limitLines,
      fc.option(limitLines),
      profiles,
      (own, limit, dropIn, profiles) => {
        const texts = {
          [UNIT]: service(own, limit),
          [`${UNIT}.d/a.conf`]: `[Unit]\n${dropIn ?? ''}\n`,
        };
        for (const {
          fixes: [fix],
        } of analyse(texts, { profiles }).diagnostics) {
          if (!fix?.title.startsWith('Set StartLimitIntervalSec')) continue;
          fixes++;
          const modes = analyse(applyFix(texts, fix), { profiles }).budgets.flatMap((b) => b.modes);
          expect(modes.filter(({ verdict }) => /loops|marginal/.test(verdict))).toEqual([]);
        }
      },
    ),
  );
  expect(fixes).toBeGreaterThan(0);
});
