import { at, relatedTo, type Check } from './diagnostic';
import {
  describeRunaways,
  describeThreshold,
  expectationOf,
  findRunaways,
  relatedTimers,
  widenInterval,
} from './runaways';

export const budgetNeverTrips: Check = {
  code: 'budget-never-trips',
  summary: 'A fast exit or a hung start restarts for ever, despite a start limit or OnFailure=.',
  run({ budgets }) {
    const runaways = findRunaways(
      budgets,
      (mode, budget) => mode.primary && !!expectationOf(budget),
    );
    const loops = runaways.filter(({ mode }) => mode.verdict === 'loops');
    const budget = loops[0]?.budget;
    const expectation = budget && expectationOf(budget);
    if (!budget || !expectation) return [];
    return [
      {
        ...at(expectation),
        severity: 'warning',
        message: `${describeRunaways(loops, budgets, 'loops for ever')} ${describeThreshold(budget)}`,
        related: [
          ...relatedTimers(loops),
          ...relatedTo(budget.origins.OnFailure, 'expects the unit to end in failed'),
        ],
        fixes: widenInterval(runaways, expectation),
      },
    ];
  },
};
