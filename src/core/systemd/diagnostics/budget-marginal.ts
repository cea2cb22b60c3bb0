import type { Check } from './diagnostic';
import { findBrokenPromises, reportRunaways } from './runaways';

export const budgetMarginal: Check = {
  code: 'budget-marginal',
  summary: 'A cycle is so close to the threshold that late timers decide whether the unit fails.',
  run({ budgets }) {
    const marginal = findBrokenPromises(budgets).filter(({ mode }) => mode.verdict === 'marginal');
    return reportRunaways(marginal, budgets, {
      severity: 'warning',
      outcome: 'may loop for ever',
    });
  },
};
