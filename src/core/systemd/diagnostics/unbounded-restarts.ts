import { isLimited } from '../settings';
import type { Check } from './diagnostic';
import { findExpectation, findRunaways, reportRunaways } from './runaways';

export const unboundedRestarts: Check = {
  code: 'unbounded-restarts',
  summary: 'A unit that restarts on failure, and sets no start limit, can loop for ever.',
  run({ budgets }) {
    // Restart=always, and a limit that was turned off, say that the loop is meant.
    const runaways = findRunaways(
      budgets,
      (mode, budget) =>
        mode.primary &&
        budget.settings.Restart !== 'always' &&
        isLimited(budget.settings) &&
        !findExpectation(budget),
    );
    const certain = runaways.every(({ mode }) => mode.verdict === 'loops');
    const outcome = certain ? 'loops for ever' : 'may loop for ever';
    return reportRunaways(runaways, budgets, { severity: 'info', outcome });
  },
};
