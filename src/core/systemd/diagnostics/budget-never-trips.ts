import type { Check } from './diagnostic';
import { findBrokenPromises, reportRunaways } from './runaways';

export const budgetNeverTrips: Check = {
  code: 'budget-never-trips',
  summary: 'A fast exit or a hung start restarts for ever, despite a start limit or OnFailure=.',
  run({ budgets }) {
    const loops = findBrokenPromises(budgets).filter(({ mode }) => mode.verdict === 'loops');
    return reportRunaways(loops, budgets, {
      severity: 'warning',
      outcome: 'loops for ever',
    });
  },
};
