import { controlOf, does } from '../actions';
import type { Command } from '../shell/flow';
import type { Story } from '../story';
import { replacing, type ScriptCheck } from './check';

export const startAfterFault: ScriptCheck = {
  code: 'start-after-fault',
  check: (story) =>
    story.doing('start').flatMap((command) => {
      const fault = story.faultAt(command);
      if (!fault || !mayBeActive(story, command, fault.command)) return [];
      return {
        command,
        message: `If ${story.unit.name} is still active, systemctl start does nothing and the injected fault never runs. Use systemctl restart.`,
        related: { command: fault.command, message: 'The fault is injected here' },
        fix: {
          title: 'Use systemctl restart',
          edits: [replacing(controlOf(command)?.verb, 'restart')],
        },
      };
    }),
};

function mayBeActive(story: Story, start: Command, fault: Command): boolean {
  const { name } = story.unit;
  const { Type, RemainAfterExit } = story.budgetsAt(start)[0]!.settings;
  if (Type === 'oneshot' && !RemainAfterExit) return false;
  const earlier = story.before(start);
  const sinceFault = earlier.slice(earlier.indexOf(fault));
  if (sinceFault.some((each) => does(each, name, 'start', 'restart', 'try-restart', 'kill')))
    return false;
  const stops = (each: Command): boolean =>
    does(each, name, 'stop') ||
    (does(each, name, 'disable', 'mask') && controlOf(each)!.options.includes('--now'));
  const failed = story.failedChecks();
  const last = earlier.findLast(
    (each) => stops(each) || failed.includes(each) || does(each, name, 'start', 'restart'),
  );
  return !last || does(last, name, 'start', 'restart');
}
