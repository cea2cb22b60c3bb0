import { posix } from 'node:path';
import { joinWords } from '../../../model/text';
import {
  compareDropInNames,
  nameSortingAfter,
  profileLabels,
  type Budget,
  type SettingName,
} from '../../../systemd';
import { dropInUnit } from '../actions';
import type { UnitScript } from '../unit-script';
import { slice } from '../traced';
import { uniqueBy } from '../../../model/collections';
import { replacing, type ScriptCheck, type ScriptEdit } from './check';

export const heredocDropInLoses: ScriptCheck = {
  code: 'heredoc-drop-in-loses',
  check: (script) =>
    script.commands.flatMap((command) => {
      if (dropInUnit(command) !== script.unit.name) return [];
      const path = command.write!.path.value;
      const budgets = script.budgetsAt(command);
      const losses = budgets.flatMap((budget) => findLosses(budget, path));
      const rival = losses
        .map((loss) => loss.rival)
        .sort(compareDropInNames)
        .at(-1);
      if (!rival) return [];
      const name = posix.basename(path);
      const losing = [...new Set(losses.map(({ budget }) => budget))];
      const on = losing.length < budgets.length ? ` on ${profileLabels(losing)}` : '';
      const keys = [...new Set(losses.map(({ key }) => `${key}=`))];
      const newName = nameSortingAfter(name, rival);
      return {
        command,
        message: `${name} sorts before ${rival}, which overrides its ${joinWords(keys)}${on}. Drop-ins apply in the order of their file names, whatever their folders.`,
        fix: { title: `Rename the drop-in to ${newName}`, edits: renames(script, name, newName) },
      };
    }),
};

function findLosses(
  budget: Budget,
  path: string,
): { budget: Budget; key: string; rival: string }[] {
  const own = budget.dropIns.find((file) => file.path === path);
  return Object.entries(budget.origins).flatMap(
    ([setting, origin]: [string, Budget['origins'][SettingName]]) => {
      if (!origin) return [];
      const { file, directive } = origin;
      const lost = own?.directives.findLast(
        ({ key, section }) => key === directive.key && section === directive.section,
      );
      const isList = Array.isArray(budget.settings[setting as SettingName]);
      const isLater =
        budget.dropIns.indexOf(file) > budget.dropIns.findIndex((each) => each === own);
      const isCleared =
        !isList || file.directives.some(({ key, value }) => key === directive.key && value === '');
      if (!lost || !isLater || !isCleared || lost.value === directive.value) return [];
      return { budget, key: lost.key, rival: posix.basename(file.path) };
    },
  );
}

/** Every mention in the script, so that it still cleans up after itself. */
function renames({ commands }: UnitScript, name: string, newName: string): (ScriptEdit | null)[] {
  const scripts = new Set(
    commands
      .filter((each) => each.write?.path.value.endsWith(`/${name}`))
      .map(({ node }) => node.script),
  );
  const edits = [...scripts].flatMap((script) =>
    [...script.value.matchAll(/[\w.@-]+/g)]
      .filter(([word]) => word === name)
      .map(({ index }) => replacing(slice(script, index, index + name.length), newName)),
  );
  return edits.length > 0 ? uniqueBy(edits, (edit) => edit?.from) : [null];
}
