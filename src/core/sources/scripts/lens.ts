import {
  describeSum,
  describeVerdict,
  FAST_EXIT,
  formatSpan,
  perProfile,
  predict,
  type Budget,
} from '../../systemd';
import type { Command } from './shell/flow';
import type { UnitScript } from './unit-script';
import { findWaits } from './waits';

/** The budget that a test puts to the proof: one for each fault that it sets off. */
export function budgetLenses(
  script: UnitScript,
): { command: Command; title: string; tooltip: string }[] {
  const waits = findWaits(script);
  const triggers = script.doing('start', 'restart').filter((start) => script.faultAt(start));
  return triggers.map((trigger) => {
    const { behaviour, label, command } = script.faultAt(trigger)!;
    const budgets = script.budgetsAt(trigger);
    const describe = (words: typeof describeSum, separator: string): string =>
      perProfile(budgets, ({ settings }: Budget) =>
        words(predict(settings, behaviour ?? FAST_EXIT)),
      )
        .map(({ text, on }) => (on ? `${text} on ${on}` : text))
        .join(separator);
    const wait = waits.find((each) => each.trigger === trigger);
    const waited = wait ? `; the test waits ${formatSpan(wait.sec)}` : '';
    return {
      command,
      title: `${script.unit.name}: ${(behaviour ? label : 'a fast exit').slice('a '.length)} ${describe(describeVerdict, ', ')}${waited}`,
      tooltip: describe(describeSum, '\n'),
    };
  });
}
