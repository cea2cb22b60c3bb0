import { parseControl, does } from '../actions';
import type { Command } from '../shell/flow';
import type { UnitScript } from '../unit-script';
import { replacing, type ScriptCheck } from './check';

export const startAfterFault: ScriptCheck = {
  code: 'start-after-fault',
  check: (script) =>
    script.doing('start').flatMap((command) => {
      const fault = script.faultAt(command);
      if (!fault || !mayBeActive(script, command, fault.command)) return [];
      return {
        command,
        message: `If ${script.unit.name} is still active, systemctl start does nothing and the injected fault never runs. Use systemctl restart.`,
        related: { command: fault.command, message: 'The fault is injected here' },
        fix: {
          title: 'Use systemctl restart',
          edits: [replacing(parseControl(command)?.verb, 'restart')],
        },
      };
    }),
};

function mayBeActive(script: UnitScript, start: Command, fault: Command): boolean {
  const { name } = script.unit;
  const { Type, RemainAfterExit } = script.budgetsAt(start)[0]!.settings;
  if (Type === 'oneshot' && !RemainAfterExit) return false;
  const earlier = script.before(start);
  const sinceFault = earlier.slice(earlier.indexOf(fault));
  if (sinceFault.some((each) => does(each, name, 'start', 'restart', 'try-restart', 'kill')))
    return false;
  const stops = (each: Command): boolean =>
    does(each, name, 'stop') ||
    (does(each, name, 'disable', 'mask') && parseControl(each)!.options.includes('--now'));
  const failed = script.failedChecks();
  const last = earlier.findLast(
    (each) => stops(each) || failed.includes(each) || does(each, name, 'start', 'restart'),
  );
  return !last || does(last, name, 'start', 'restart');
}
