import { listFiles } from '../load';
import { lineRange } from '../syntax';
import { at, type Check } from './diagnostic';

export const unitDoesNotLoad: Check = {
  code: 'unit-does-not-load',
  summary: 'systemd refuses to load the unit.',
  run({ budgets }) {
    const budget = budgets.find(({ refusal }) => refusal);
    if (!budget?.refusal || !budget.fragment) return [];
    // In a template, only some of the lines may reach the machine.
    const isTemplate = listFiles(budget).some(({ lines }) =>
      lines.some((line) => /^\s*(?:\{[{%]|<%)/.test(line)),
    );
    if (isTemplate || budget.placeholders.length > 0) return [];
    const { fragment, refusal } = budget;
    const header = fragment.sections.find(({ name }) => name === 'Service')?.range;
    return [
      {
        ...(refusal.origin
          ? at(refusal.origin)
          : { file: fragment, range: header ?? lineRange(fragment.lines, 1) }),
        severity: 'error',
        message: `systemd refuses to load ${budget.name}: ${refusal.reason}.`,
      },
    ];
  },
};
