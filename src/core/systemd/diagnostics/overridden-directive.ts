import path, { posix } from 'node:path';
import { nameSortingAfter } from '../names';
import { at, relatedTo, type Check, type Fix } from './diagnostic';
import { remove } from './edits';
import { describeWinner, findOverrides, renameToWin, type Override } from './overrides';

export const overriddenDirective: Check = {
  code: 'overridden-directive',
  summary: 'A drop-in replaces the value that this line sets.',
  run: ({ budgets }) =>
    findOverrides(budgets).flatMap((override) => {
      const { loser, winner, budget, where, isSurprise } = override;
      const inUnitFile = loser.file.path === budget.fragment?.path;
      if (isSurprise && !inUnitFile) return [];
      const reason = inUnitFile ? 'every drop-in outranks the unit file' : 'its name sorts later';
      const fixes = inUnitFile ? moveToDropIn(override) : renameToWin(override);
      return {
        ...at(loser),
        severity: isSurprise ? 'warning' : 'info',
        message: `${loser.name} is overridden${where}: ${describeWinner(override)}, and ${reason}.`,
        related: relatedTo(winner, 'the value in force'),
        fixes,
      };
    }),
};

function moveToDropIn({ loser, winner, budget, isSurprise }: Override): Fix[] {
  const { file, directive } = loser;
  if (!file.file || !isSurprise) return [];
  const name = nameSortingAfter(
    `${directive.key.toLowerCase()}.conf`,
    posix.basename(winner.file.path),
  );
  const relative = `${budget.name}.d/${name}`;
  const text = `[${directive.section}]\n${directive.key}=${directive.value}\n`;
  return [
    {
      title: `Move to ${relative}`,
      edits: [
        { kind: 'create', file: path.join(file.file, '..', relative), text },
        remove(file, directive),
      ],
    },
  ];
}
