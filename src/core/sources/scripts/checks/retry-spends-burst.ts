import {
  formatSpan,
  FAST_EXIT,
  fullUnitName,
  profileLabels,
  simulate,
  type Budget,
  type Step,
} from '../../../systemd';
import { parseControl, does, wants } from '../actions';
import type { Command } from '../shell/flow';
import type { ShellLoop } from '../shell/loops';
import { nodeText } from '../shell/tree';
import type { UnitScript } from '../unit-script';
import { sleptIn } from '../waits';
import { inserting, type Objection, type ScriptCheck } from './check';
import { firstRefusedStart } from './repeated-starts';

const MOST_PASSES = 50;
/** One refusal may be of an automatic restart, and one lost retry does little harm. */
const REFUSALS_IN_A_ROW = 3;

export const retrySpendsBurst: ScriptCheck = {
  code: 'retry-spends-burst',
  check(script) {
    if (tripsLimitOnPurpose(script)) return [];
    const repeats = objectToRepeats(script);
    const retries = script
      .doing('start', 'restart')
      .filter(({ node }) => node !== repeats[0]?.command.node);
    return [...repeats, ...retries.flatMap((command) => objectToRetry(script, command))];
  },
};

function objectToRepeats(script: UnitScript): Objection[] {
  const [first = script.commands[0]] = script.doing(
    'start',
    'restart',
    'kill',
    'show',
    'is-active',
  );
  const budgets = first ? script.budgetsAt(first) : [];
  const refused = budgets.map((budget) => firstRefusedStart(script, budget));
  const command = refused.find(Boolean);
  // With a fault in force the unit is not healthy, and the test means it to fail.
  if (!command || script.faultAt(command)) return [];
  const spent = budgets.filter((_, index) => refused[index]);
  const { name } = script.unit;
  const act = /kill/.test(parseControl(command)?.verb.value ?? 'kill') ? 'kill' : 'start';
  const counted =
    act === 'kill' ? 'The restart after each kill counts' : 'Starts that succeed count too';
  return [
    {
      command,
      message: `This starts ${name} more often than its limit of ${describeLimit(spent, budgets)}. ${counted}, so systemd refuses start ${spent[0]!.settings.StartLimitBurst + 1} and leaves the unit failed. Run systemctl reset-failed before each ${act}.`,
      fix: resetBefore(command, name, act),
    },
  ];
}

function objectToRetry(script: UnitScript, command: Command): Objection[] {
  const { name } = script.unit;
  const loop = command.loops.at(-1);
  if (!loop || !isRetry(loop)) return [];
  const pass = script.commands.filter(({ loops }) => loops.includes(loop));
  if (pass.some((each) => does(each, name, 'reset-failed')) || sleptIn(pass) === null) return [];
  const budgets = script.budgetsAt(command);
  const spent = budgets.filter((budget) => isLockedOut(budget, command, pass, loop));
  if (spent.length === 0) return [];
  return [
    {
      command,
      message: `If ${name} fails at once, these retries spend its ${describeLimit(spent, budgets)}, and systemd refuses the next ones without running it. Run systemctl reset-failed before each.`,
      fix: resetBefore(command, name, 'retry'),
    },
  ];
}

function describeLimit(spent: Budget[], all: Budget[]): string {
  const { StartLimitBurst, StartLimitIntervalSec } = spent[0]!.settings;
  const on = spent.length < all.length ? ` on ${profileLabels(spent)}` : '';
  return `${StartLimitBurst} starts in ${formatSpan(StartLimitIntervalSec)}${on}`;
}

function resetBefore(command: Command, unit: string, act: string): Objection['fix'] {
  const last = parseControl(command)?.units.length === 1 ? command.words.at(-1)!.value : '';
  // A function that is given the unit resets whichever it is given.
  const variable =
    fullUnitName(last) === unit && /\$\{?[A-Za-z_\d]+\}?(?="?$)/.exec(nodeText(command.node))?.[0];
  const reset = `${command.runner}systemctl reset-failed ${variable || unit} || true`;
  return {
    title: `Run systemctl reset-failed before each ${act}`,
    edits: [inserting(command.node, reset, command.loops.at(-1)?.node)],
  };
}

function isRetry(loop: ShellLoop): boolean {
  const { node, passes } = loop;
  if (node.type === 'for_statement' && passes === null) return false;
  return /^(?:until|while\s+!)/.test(nodeText(node)) || loop.endsOnSuccess;
}

function tripsLimitOnPurpose(script: UnitScript): boolean {
  return script.commands.some((each) => wants(each, /start-limit-hit|repeated too quickly/));
}

function isLockedOut(
  budget: Budget,
  start: Command,
  pass: Command[],
  { passes }: ShellLoop,
): boolean {
  const { name, settings } = budget;
  const { verb, options } = parseControl(start)!;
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
