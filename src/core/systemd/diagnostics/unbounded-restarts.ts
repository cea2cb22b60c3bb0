import { isLimited } from '../settings';
import { at, type Check } from './diagnostic';
import {
  describeRunaways,
  describeThreshold,
  expectationOf,
  findRunaways,
  relatedTimers,
  widenInterval,
} from './runaways';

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
        !expectationOf(budget),
    );
    const budget = runaways[0]?.budget;
    const restart = budget?.origins.Restart;
    if (!budget || !restart) return [];
    const certain = runaways.every(({ mode }) => mode.verdict === 'loops');
    const outcome = certain ? 'loops for ever' : 'may loop for ever';
    return [
      {
        ...at(restart),
        severity: 'info',
        message: `${describeRunaways(runaways, budgets, outcome)} ${describeThreshold(budget)}`,
        related: relatedTimers(runaways),
        fixes: widenInterval(runaways, restart),
      },
    ];
  },
};
