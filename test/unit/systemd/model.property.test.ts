import fc from 'fast-check';
import { expect, it } from 'vitest';
import { simulate } from '../../../src/core/systemd';
import { KEYS } from '../../../src/core/systemd/keys';
import { analyse, applyFix, budget, service, UNIT } from './support';

const tenths = (max) => fc.integer({ min: 1, max: max * 10 }).map((count) => count / 10);
const unitText = fc
  .record({
    RestartSec: tenths(20),
    RestartSteps: fc.nat(4),
    RestartMaxDelaySec: tenths(60),
    TimeoutStartSec: tenths(30),
    TimeoutStopSec: tenths(30),
    StartLimitInterval: tenths(400),
    StartLimitBurst: fc.integer({ min: 1, max: 8 }),
  })
  .map((values) =>
    service(['Restart=always', ...Object.entries(values).map((pair) => pair.join('='))].join('\n')),
  );

it('gives a certain verdict only where the simulator agrees', () => {
  fc.assert(
    fc.property(unitText, (text) => {
      const unit = budget(text);
      for (const { behaviour, verdict, failedAfterSec } of unit.modes) {
        const { refusals } = simulate(unit, behaviour, [
          { do: 'start', noBlock: true },
          { do: 'sleep', sec: 2000 },
        ]);
        if (verdict === 'loops') expect(refusals).toEqual([]);
        if (verdict !== 'fails') continue;
        expect(refusals[0]).toBeGreaterThanOrEqual(failedAfterSec.least);
        expect(refusals[0]).toBeLessThanOrEqual(failedAfterSec.most);
      }
    }),
  );
});

it('offers an interval that stops both primary modes on every profile', () => {
  const options = { profiles: ['ubuntu-22.04', 'azurelinux-3'] };
  fc.assert(
    fc.property(unitText, (text) => {
      const fix = analyse(text, options).diagnostics.find(({ code }) => code.startsWith('budget-'))
        ?.fixes[0];
      const { budgets } = analyse(fix ? applyFix({ [UNIT]: text }, fix) : text, options);
      const verdicts = budgets.flatMap(({ modes }) =>
        modes.filter(({ primary }) => primary).map(({ verdict }) => verdict),
      );
      expect(verdicts).toEqual(Array(4).fill('fails'));
    }),
  );
});

it('reads any text, and points only at lines that exist', () => {
  const value = fc.oneof(
    fc.string(),
    fc.constantFrom('', '0', 'infinity', '5 # x', 'always', '1 \\', '4294967295'),
  );
  const line = fc.oneof(
    fc.constantFrom('[Unit]', '[Service]', 'ExecStart=/bin/app', 'Restart=on-failure'),
    fc.tuple(fc.constantFrom(...KEYS.keys()), value).map((pair) => pair.join('=')),
    fc.string(),
  );
  fc.assert(
    fc.property(fc.array(line, { maxLength: 30, size: 'max' }), (lines) => {
      for (const { range, message } of analyse(lines.join('\n')).diagnostics) {
        expect(range.endLine).toBeLessThanOrEqual(Math.max(1, lines.length));
        expect(message).not.toMatch(/NaN|undefined/);
      }
    }),
  );
});
