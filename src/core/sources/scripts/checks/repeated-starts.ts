import { posix } from 'node:path';
import { firstRefusedStep, type Budget, type Step } from '../../../systemd';
import { parseControl, does, isKill, commandLine, listVictims, programName } from '../actions';
import type { Command } from '../shell/flow';
import { passesWhenAllGoesWell, type ShellLoop } from '../shell/loops';
import type { ShellNode } from '../shell/tree';
import { secondsIn } from '../shell/words';
import type { UnitScript } from '../unit-script';

interface Played {
  command: Command;
  step: Step;
}

const MOST_STEPS = 5000;
/** Any other program is taken to need `WORK_SEC`, so that a short window is not spent on paper only. */
const INSTANT =
  /^(?:[[:].*|case .*|systemctl|service|journalctl|echo|printf|test|cat|tee|grep|sed|awk|seq|date|rm|cp|mv|mkdir|touch|true|break|continue|return|exit|set|local|p?kill|killall|pidof|pgrep)$/s;
const WORK_SEC = 3;
const UNKNOWN_SLEEP_SEC = 86_400;
const SIGNALS: Record<string, string> = { 6: 'ABRT', 9: 'KILL', 11: 'SEGV', 15: 'TERM' };

/** The first command whose start systemd refuses although the unit is healthy. */
export function firstRefusedStart(script: UnitScript, budget: Budget): Command | undefined {
  const played = script.commands.flatMap((command) =>
    stepsFor(command, budget).map((step): Played => ({ command, step })),
  );
  const starts = played.filter(({ step }) => isStart(step));
  const branches = new Map(starts.map(({ command }) => [command, branchesAround(command)]));
  // One way through the script for each innermost branch: two arms never both run.
  const ways = new Map([...branches.values()].map((way) => [way.at(-1), way]));
  for (const way of ways.values()) {
    const taken = played.filter(({ command }) =>
      (branches.get(command) ?? []).every(
        (branch) => way.includes(branch) && !isInLoop(branch, command),
      ),
    );
    const unrolled = unroll(taken, 0);
    const refused = firstRefusedStep(
      budget,
      unrolled.map(({ step }) => step),
    );
    const start = unrolled.slice(0, refused + 1).findLast(({ step }) => isStart(step));
    if (start) return start.command;
  }
  return undefined;
}

function isStart(step: Step): boolean {
  return /^(?:start|restart|kill)$/.test(step.do);
}

function stepsFor(command: Command, budget: Budget): Step[] {
  const { name, settings } = budget;
  const signal = findFatalSignal(command, budget);
  // A script that kills a unit again has waited for it to come back.
  if (signal)
    return [
      { do: 'kill', signal },
      { do: 'sleep', sec: Math.min(settings.RestartSec, UNKNOWN_SLEEP_SEC) + 0.5 },
    ];
  if (does(command, name, 'restart', 'try-restart')) return [{ do: 'restart' }];
  for (const verb of ['start', 'stop', 'reset-failed', 'daemon-reload'] as const) {
    if (does(command, name, verb)) return [{ do: verb }];
  }
  const program = programName(command);
  if (program === 'sleep')
    return [{ do: 'sleep', sec: secondsIn(command.words[1]) ?? UNKNOWN_SLEEP_SEC }];
  return INSTANT.test(program) || command.node.type !== 'command'
    ? []
    : [{ do: 'sleep', sec: WORK_SEC }];
}

function findFatalSignal(command: Command, { name, settings }: Budget): string | undefined {
  if (!isKill(command) && parseControl(command)?.verb.value !== 'kill') return undefined;
  const line = commandLine(command);
  const words = listVictims(command);
  const executable = settings.ExecStart.at(0)?.split(' ', 1)[0] ?? name;
  const names = [name, name.replace(/\.service$/, ''), posix.basename(executable)];
  if (!names.some((each) => words.includes(each))) return undefined;
  const [, given = 'TERM'] =
    /(?: -s ?| --signal[ =]| -)(?:SIG)?([A-Z]{3,}\d?|\d+)\b/.exec(line) ?? [];
  const signal = SIGNALS[given] ?? given;
  return Object.values(SIGNALS).includes(signal) ? signal : undefined;
}

/** The arms of `if`, `case` and `||` that must be taken for the command to run, outermost first. */
function branchesAround({ node, callers }: Command): ShellNode[] {
  return [...callers, node].flatMap((start) => {
    const arms: ShellNode[] = [];
    for (let at = start; at.parent && at.type !== 'function_definition'; at = at.parent) {
      const { parent } = at;
      const before = parent.children[parent.children.indexOf(at) - 1];
      if (/^(?:case_item|elif_clause|else_clause)$/.test(at.type)) arms.unshift(at);
      else if (parent.type === 'if_statement' && at.field !== 'condition') arms.unshift(parent);
      else if (
        parent.type === 'list' &&
        before &&
        at.script.value.slice(before.to, at.from).includes('||')
      )
        arms.unshift(at);
    }
    return arms;
  });
}

/** Which passes take such a branch cannot be told. */
function isInLoop(branch: ShellNode, command: Command): boolean {
  const [outermost] = command.loops;
  if (!outermost) return false;
  const inner = command.callers.findIndex((caller) => lies(caller, outermost.node));
  const callersOutside = inner < 0 ? command.callers : command.callers.slice(0, inner);
  return ![outermost.node, ...callersOutside].some((node) => lies(node, branch));
}

function lies(node: ShellNode, within: ShellNode): boolean {
  return node.script === within.script && node.from >= within.from && node.to <= within.to;
}

function unroll(played: readonly Played[], depth: number): Played[] {
  const runs: { loop: ShellLoop | undefined; body: Played[] }[] = [];
  for (const each of played) {
    const loop = each.command.loops[depth];
    if (runs.length === 0 || runs.at(-1)!.loop !== loop) runs.push({ loop, body: [] });
    runs.at(-1)!.body.push(each);
  }
  const steps: Played[] = [];
  for (const { loop, body } of runs) {
    const pass = loop ? unroll(body, depth + 1) : body;
    const passSec = pass.reduce((sec, { step }) => sec + (step.do === 'sleep' ? step.sec : 0), 0);
    const passes = loop ? passesWhenAllGoesWell(loop, passSec) : 1;
    for (let done = 0; done < passes && steps.length < MOST_STEPS; done++) steps.push(...pass);
  }
  return steps;
}
