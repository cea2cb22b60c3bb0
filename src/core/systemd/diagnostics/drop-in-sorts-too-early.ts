import { at, relatedTo, type Check } from './diagnostic';
import { describeWinner, findOverrides, renameToWin, winningName } from './overrides';

export const dropInSortsTooEarly: Check = {
  code: 'drop-in-sorts-too-early',
  summary: 'A drop-in that looks as if it should win loses on its file name.',
  run: ({ budgets }) =>
    findOverrides(budgets)
      .filter(
        ({ loser, budget, isSurprise }) => isSurprise && loser.file.path !== budget.fragment?.path,
      )
      .map((override) => ({
        ...at(override.loser),
        severity: 'warning',
        message:
          `This drop-in sorts too early to win${override.where}: ${describeWinner(override)} after it. ` +
          `Drop-ins apply in order of file name alone; install this one as ${winningName(override)}.`,
        related: relatedTo(override.winner, 'the value in force'),
        fixes: renameToWin(override),
      })),
};
