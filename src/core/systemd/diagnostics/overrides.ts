import path, { posix } from 'node:path';
import { groupBy } from '../../model/collections';
import type { Budget } from '../budget';
import { formatSetting, profileLabels } from '../describe';
import type { Assignment } from '../effective';
import { SEARCH_PATH, type UnitFile } from '../load';
import { dropInFolders, nameSortingAfter, typeWideFolder } from '../names';
import type { Fix } from './diagnostic';

/** A line whose value a later file replaces with another. */
export interface Override {
  loser: Assignment;
  winner: Assignment;
  budget: Budget;
  /** ` on Azure Linux 3`, or empty where it holds on every profile. */
  where: string;
  /** The winner is for more units than the loser, or from a folder of lower priority. */
  isSurprise: boolean;
}

export function findOverrides(budgets: Budget[]): Override[] {
  const all = budgets.flatMap((budget) =>
    budget.assignments.flatMap((loser) => {
      const winner = budget.assignments.findLast(({ name }) => name === loser.name);
      const overrides =
        winner &&
        winner.file !== loser.file &&
        winner.value !== loser.value &&
        !Array.isArray(budget.settings[loser.name]);
      return overrides ? [{ loser, winner, budget }] : [];
    }),
  );
  const byLine = groupBy(all, ({ loser }) => `${loser.file.path}:${loser.directive.range.line}`);
  return [...byLine.values()].map((group) => {
    const { loser, winner, budget } = group[0]!;
    const affected = [...new Set(group.map((each) => each.budget))];
    const where =
      affected.length < budgets.length || !winner.file.file ? ` on ${profileLabels(affected)}` : '';
    return {
      loser,
      winner,
      budget,
      where,
      isSurprise: isSurprise(loser.file, winner.file, budget),
    };
  });
}

/** `service.d/10-timeout-abort.conf sets TimeoutStopFailureMode=abort`. */
export function describeWinner({ winner }: Override): string {
  const value = winner.value === null ? '' : formatSetting(winner.name, winner.value);
  return `${winner.file.path.split('/').slice(-2).join('/')} sets ${winner.name}=${value}`;
}

export function winningName({ loser, winner }: Override): string {
  return nameSortingAfter(posix.basename(loser.file.path), posix.basename(winner.file.path));
}

/** None for a source that is installed under another name: renaming it would change nothing. */
export function renameToWin(override: Override): Fix[] {
  const { file, path: installed } = override.loser.file;
  if (!file?.endsWith(path.join(...installed.split('/').slice(-2)))) return [];
  const name = winningName(override);
  const newFile = path.join(path.dirname(file), name);
  return [{ title: `Rename to ${name}`, edits: [{ kind: 'rename', file, newFile }] }];
}

function isSurprise(loser: UnitFile, winner: UnitFile, { name, fragment }: Budget): boolean {
  const folders = [...dropInFolders(name), typeWideFolder(name)];
  const breadth = (file: UnitFile): number =>
    Math.max(0, folders.indexOf(file.path.split('/').at(-2) ?? ''));
  if (loser.path === fragment?.path)
    return /(?:^\w+|-@?\.\w+)\.d$/.test(winner.path.split('/').at(-2) ?? '');
  if (breadth(winner) !== breadth(loser)) return breadth(winner) > breadth(loser);

  const rank = (file: UnitFile): number => SEARCH_PATH.indexOf(posix.join(file.path, '../..'));
  const [lost, won] = [loser, winner].map((file) => parseInt(posix.basename(file.path), 10)) as [
    number,
    number,
  ];
  // `100-` sorts before `20-`, and `99-` before a name that has no number.
  return rank(winner) > rank(loser) || lost > won || (lost >= 90 && Number.isNaN(won));
}
