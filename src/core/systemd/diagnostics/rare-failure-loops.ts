import { at, type Check } from './diagnostic';
import {
  describeRunaways,
  describeThreshold,
  expectationOf,
  findRunaways,
  relatedTimers,
  widenInterval,
} from './runaways';

export const rareFailureLoops: Check = {
  code: 'rare-failure-loops',
  summary: 'The start limit stops a fast exit and a hung start, but not a rarer or double fault.',
  run({ budgets }) {
    const runaways = findRunaways(budgets, (_, budget) => !!expectationOf(budget));
    const budget = runaways[0]?.budget;
    const expectation = budget && expectationOf(budget);
    if (!budget || !expectation || runaways.some(({ mode }) => mode.primary)) return [];
    return [
      {
        ...at(expectation),
        severity: 'info',
        message: `${describeRunaways(runaways, budgets, 'can escape the limit')} ${describeThreshold(budget)}`,
        related: relatedTimers(runaways),
        fixes: widenInterval(runaways, expectation),
      },
    ];
  },
};
