import {
  formatSpan,
  FAST_EXIT,
  profileLabels,
  simulate,
  type Budget,
  type Step,
} from '../../../systemd';
import { controlOf, does, wants } from '../actions';
import type { Command } from '../shell/flow';
import type { ShellLoop } from '../shell/loops';
import { textOf } from '../shell/tree';
import type { Story } from '../story';
import { sleptIn } from '../waits';
import { inserting, type ScriptCheck } from './check';

const MOST_PASSES = 50;
/** One refusal may be of an automatic restart, and one lost retry does little harm. */
const REFUSALS_IN_A_ROW = 3;

export const retrySpendsBurst: ScriptCheck = {
  code: 'retry-spends-burst',
  check: (story) =>
    story.doing('start', 'restart').flatMap((command) => {
      const { name } = story.unit;
      const loop = command.loops.at(-1);
      if (!loop || !isRetry(loop) || tripsLimitOnPurpose(story)) return [];
      const pass = story.commands.filter(({ loops }) => loops.includes(loop));
      if (pass.some((each) => does(each, name, 'reset-failed')) || sleptIn(pass) === null)
        return [];
      const budgets = story.budgetsAt(command);
      const spent = budgets.filter((budget) => isLockedOut(budget, command, pass, loop));
      if (!spent[0]) return [];
      const { StartLimitBurst, StartLimitIntervalSec } = spent[0].settings;
      const on = spent.length < budgets.length ? ` on ${profileLabels(spent)}` : '';
      const written = textOf(command.node);
      const reset = `${/^sudo\b/.test(written) ? 'sudo ' : ''}systemctl reset-failed ${/\$\{?\w+\}?(?="?$)/.exec(written)?.[0] ?? name} || true`;
      return {
        command,
        message: `If ${name} fails at once, these retries spend its ${StartLimitBurst} starts in ${formatSpan(StartLimitIntervalSec)}${on}, and systemd refuses the next ones without running it. Run systemctl reset-failed before each.`,
        fix: {
          title: 'Run systemctl reset-failed before each retry',
          edits: [inserting(command.node, reset, loop.node)],
        },
      };
    }),
};

function isRetry({ node, passes }: ShellLoop): boolean {
  if (node.type === 'for_statement' && passes === null) return false;
  return /^(?:until|while\s+!)|\b(?:break|return|exit 0)\b/.test(textOf(node));
}

function tripsLimitOnPurpose(story: Story): boolean {
  return story.commands.some((each) => wants(each, /start-limit-hit|repeated too quickly/));
}

function isLockedOut(
  budget: Budget,
  start: Command,
  pass: Command[],
  { passes }: ShellLoop,
): boolean {
  const { name, settings } = budget;
  const { verb, options } = controlOf(start)!;
  const noBlock = options.includes('--no-block');
  // The first try succeeds, and ends the loop, if systemctl does not wait for the outcome.
  const hidesFailure = noBlock || /^(?:simple|exec|idle)$/.test(settings.Type);
  if (hidesFailure && !pass.some((each) => does(each, name, 'is-active', 'show'))) return false;
  const steps: Step[] = [
    ...(pass.some((each) => does(each, name, 'daemon-reload'))
      ? [{ do: 'daemon-reload' } as const]
      : []),
    { do: verb.value === 'start' ? 'start' : 'restart', noBlock },
    { do: 'sleep', sec: sleptIn(pass) ?? 0 },
  ];
  const all = Array.from({ length: Math.min(passes ?? MOST_PASSES, MOST_PASSES) }, () => steps);
  const { starts, refusals } = simulate(budget, FAST_EXIT, all.flat());
  return refusals.some((from, index) => {
    const to = refusals[index + REFUSALS_IN_A_ROW - 1];
    return to !== undefined && !starts.some((time) => time > from && time <= to);
  });
}
