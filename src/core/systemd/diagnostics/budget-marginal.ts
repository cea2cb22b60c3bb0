import { formatSpan } from '../describe';
import { at, type Check } from './diagnostic';
import {
  describeRunaways,
  describeThreshold,
  expectationOf,
  findRunaways,
  relatedTimers,
  widenInterval,
} from './runaways';

export const budgetMarginal: Check = {
  code: 'budget-marginal',
  summary: 'A cycle is so close to the threshold that late timers decide whether the unit fails.',
  run({ budgets }) {
    const runaways = findRunaways(
      budgets,
      (mode, budget) => mode.primary && !!expectationOf(budget),
    );
    const marginal = runaways.filter(({ mode }) => mode.verdict === 'marginal');
    const [first] = marginal;
    const expectation = first && expectationOf(first.budget);
    if (!first || !expectation) return [];
    const message = [
      describeRunaways(marginal, budgets, 'may loop for ever'),
      describeThreshold(first.budget),
      `Late timers add up to ${formatSpan(first.mode.slackSec)} to each.`,
    ].join(' ');
    return [
      {
        ...at(expectation),
        severity: 'warning',
        message,
        related: relatedTimers(marginal),
        fixes: widenInterval(runaways, expectation),
      },
    ];
  },
};
