import { lineRange } from '../syntax';
import type { Check } from './diagnostic';

export const shadowedFile: Check = {
  code: 'shadowed-file',
  summary: 'systemd does not read this file, because another has the same name.',
  run: ({ budgets }) =>
    (budgets[0]?.shadowed ?? []).map(({ loser, winner }) => ({
      file: loser,
      range: loser.sections[0]?.range ?? lineRange(loser.lines, 1),
      severity: 'info',
      message: `None of this file is read for ${budgets[0]?.name}: ${winner.path} takes its place.`,
      related: winner.file
        ? [
            {
              file: winner.file,
              range: lineRange(winner.lines, 1),
              message: 'the file that is read',
            },
          ]
        : [],
    })),
};
