import type { Check } from './diagnostic';
import { findExpectation, findRunaways, reportRunaways } from './runaways';

export const rareFailureLoops: Check = {
  code: 'rare-failure-loops',
  summary: 'The start limit stops a fast exit and a hung start, but not a rarer or double fault.',
  run({ budgets }) {
    const runaways = findRunaways(budgets, (_, budget) => !!findExpectation(budget));
    if (runaways.some(({ mode }) => mode.primary)) return [];
    return reportRunaways(runaways, budgets, { severity: 'info', outcome: 'can escape the limit' });
  },
};
