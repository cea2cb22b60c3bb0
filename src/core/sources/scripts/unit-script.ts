import { posix } from 'node:path';
import {
  computeBudget,
  FAST_EXIT,
  HUNG_START,
  layeredTree,
  textTree,
  type Behaviour,
  type Budget,
  type Profile,
  type UnitSource,
} from '../../systemd';
import { does, dropInUnit, commandLine, programName, wants } from './actions';
import { failsOn } from './shell/assertions';
import type { Command } from './shell/flow';

/** A change that makes the unit's next start go wrong. */
export interface Fault {
  command: Command;
  label: string;
  /** Null where the script does not show what the service will do. */
  behaviour: Behaviour | null;
}

const NAMED_AS_FAULT = /fault(?<!default)|fail|broken|crash|\bhang|hung/i;
const FAILED = /[=\s|]["'^]*failed\b(?!\s+\w|-)/;

/** What one run of commands does to one unit of the workspace. */
export class UnitScript {
  private readonly budgets = new Map<string, Budget[]>();

  constructor(
    readonly unit: UnitSource,
    readonly commands: readonly Command[],
    private readonly profiles: readonly Profile[],
    /** Drop-ins that the workspace's provisioning scripts write, by installed path. */
    private readonly provisioned: Record<string, string>,
  ) {}

  before(command: Command): Command[] {
    return this.commands.slice(0, this.commands.indexOf(command));
  }

  after(command: Command): Command[] {
    return this.commands.slice(this.commands.indexOf(command) + 1);
  }

  doing(...verbs: string[]): Command[] {
    return this.commands.filter((command) => does(command, this.unit.name, ...verbs));
  }

  /** The unit on each profile, with the drop-ins that the script has written by then. */
  budgetsAt(command: Command): Budget[] {
    const written = this.changesAt(command).filter((each) => dropInUnit(each));
    const texts = Object.fromEntries(
      written.map(({ write }) => [write!.path.value, write!.text.value]),
    );
    const key = JSON.stringify(texts);
    const tree = layeredTree(textTree({ ...this.provisioned, ...texts }), this.unit.tree);
    const budgets =
      this.budgets.get(key) ??
      this.profiles.map((profile) => computeBudget({ name: this.unit.name, tree }, profile));
    this.budgets.set(key, budgets);
    return budgets;
  }

  /** The fault in force when `command` runs. */
  faultAt(command: Command): Fault | null {
    const faults = this.changesAt(command).flatMap((change) => this.readFault(change) ?? []);
    return faults.findLast(({ behaviour }) => behaviour) ?? faults.at(-1) ?? null;
  }

  /** The commands that wait for the unit to be `failed`, or assert that it is. */
  failedChecks(): Command[] {
    const { name } = this.unit;
    return this.commands.filter((command) => {
      if (does(command, name, 'is-failed')) return failsOn(command.node) !== 'success';
      if (!wants(command, FAILED)) return false;
      const asked = this.before(command).findLast((each) => programName(each) === 'systemctl');
      const isState =
        !!asked && /ActiveState|SubState|is-active|is-failed/.test(commandLine(asked));
      return isState && does(asked, name, 'show', 'is-active', 'is-failed');
    });
  }

  /** Drop-ins written and programs spoilt up to `command`, and not undone since. */
  private changesAt(command: Command): Command[] {
    let changes: Command[] = [];
    for (const each of [...this.before(command), command]) {
      if (dropInUnit(each) === this.unit.name || this.spoilsProgram(each)) changes.push(each);
      else if (does(each, this.unit.name, 'revert')) changes = [];
      else changes = changes.filter((change) => !this.undoes(each, change));
    }
    return changes;
  }

  private undoes(command: Command, change: Command): boolean {
    const targets = command.words
      .slice(1)
      .map(({ value }) => value.replace(/\/?\*?(?:\.conf)?$/, ''));
    if (!dropInUnit(change))
      return (
        /^(?:mv|cp|chmod|install)$/.test(programName(command)) && this.isProgram(targets.at(-1))
      );
    const path = change.write!.path.value.replace(/\.conf$/, '');
    return (
      programName(command) === 'rm' &&
      targets.some((target) => [path, posix.dirname(path)].includes(target))
    );
  }

  private spoilsProgram(command: Command): boolean {
    const [, first, second] = command.words.map(({ value }) => value);
    if (command.write)
      return (
        command.write.text.value.length < 200 &&
        inferBehaviour(command.write.text.value) !== null &&
        this.isProgram(command.write.path.value)
      );
    if (programName(command) === 'chmod')
      return /^(?:a?-x|0+)$/.test(first ?? '') && this.isProgram(second);
    return (
      /^(?:cp|ln)\b.*bin\/false /.test(commandLine(command)) &&
      this.isProgram(command.words.at(-1)?.value)
    );
  }

  private isProgram(path: string | undefined): boolean {
    const shipped = this.budgets.get('') ?? [computeBudget(this.unit, this.profiles[0]!)];
    this.budgets.set('', shipped);
    return (
      !!path && shipped[0]!.settings.ExecStart.some((line) => line.split(/\s+/).includes(path))
    );
  }

  private readFault(command: Command): Fault | null {
    const { path, text } = command.write ?? {};
    const run = [...(text?.value ?? '').matchAll(/^\s*ExecStart(?:Pre)?=([^-\n].*)/gm)].at(-1);
    const behaviour = dropInUnit(command)
      ? inferBehaviour(run?.[1] ?? '')
      : (inferBehaviour(text?.value ?? '') ?? FAST_EXIT);
    if (behaviour?.exit) return { command, behaviour, label: 'a fast exit' };
    if (behaviour && run?.[0].includes('ExecStartPre'))
      return { command, behaviour: { hungCommand: 'ExecStartPre' }, label: 'a hung ExecStartPre=' };
    if (behaviour) return { command, behaviour, label: 'a hung start' };
    const isFault =
      NAMED_AS_FAULT.test(posix.basename(path?.value ?? '')) ||
      (!!run && this.failedChecks().length > 0);
    return isFault ? { command, behaviour: null, label: 'this fault' } : null;
  }
}

function inferBehaviour(program: string): Behaviour | null {
  if (/systemd-notify|\bif\b|\bcase\b/.test(program)) return null;
  if (/\bsleep +(?:inf|\d{3,})|\btail -f|while (?:true|:)/.test(program))
    return /\btrap\b/.test(program) ? HUNG_START : {};
  return !program.includes('sleep') &&
    /(?:^|bin\/)false\b|\bexit +[1-9]|^\/nonexistent/.test(program)
    ? FAST_EXIT
    : null;
}
