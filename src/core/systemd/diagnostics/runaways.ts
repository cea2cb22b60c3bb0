import { uniqueBy } from '../../model/collections';
import type { Severity } from '../../model/findings';
import type { Budget } from '../budget';
import { describeSum, formatSpan, perProfile } from '../describe';
import { ownOrigin, type Origin } from '../effective';
import type { ModeOutcome } from '../modes';
import { firesOnEveryFailure, isLimited, type SettingName } from '../settings';
import { at, relatedTo, type Fix, type Report, type UnitDiagnostic } from './diagnostic';
import { addToSection, replace } from './edits';

/** A failure mode that the start limit may never stop. */
export interface Runaway {
  budget: Budget;
  mode: ModeOutcome;
}

const LIMIT_SETTINGS: SettingName[] = ['StartLimitIntervalSec', 'StartLimitBurst'];

export function findRunaways(
  budgets: Budget[],
  wanted: (mode: ModeOutcome, budget: Budget) => boolean,
): Runaway[] {
  return (
    budgets
      .filter((budget) => budget.placeholders.length === 0)
      .flatMap((budget) => budget.modes.map((mode) => ({ budget, mode })))
      .filter(({ mode }) => mode.verdict === 'loops' || mode.verdict === 'marginal')
      // A service with a run-time limit is meant to be restarted at that pace.
      .filter(({ mode }) => !mode.phases.some((phase) => phase.setting === 'RuntimeMaxSec'))
      .filter(({ mode, budget }) => wanted(mode, budget))
  );
}

/** The line by which the author shows that they expect the unit to reach `failed`. */
export function findExpectation(budget: Budget): Origin | undefined {
  const { settings, profile } = budget;
  const onFailure = settings.OnFailure.length > 0 ? budget.origins.OnFailure : undefined;
  if (!isLimited(settings))
    return firesOnEveryFailure(settings, profile.version) ? undefined : onFailure;
  const action = settings.StartLimitAction === 'none' ? undefined : budget.origins.StartLimitAction;
  return LIMIT_SETTINGS.map((name) => ownOrigin(budget, name)).find(Boolean) ?? onFailure ?? action;
}

/** The primary modes that escape a limit which the author relies on. */
export function findBrokenPromises(budgets: Budget[]): Runaway[] {
  return findRunaways(budgets, (mode, budget) => mode.primary && !!findExpectation(budget));
}

/** One report for all of `runaways`. Its fix stops every mode, so that none is left to report. */
export function reportRunaways(
  runaways: Runaway[],
  budgets: Budget[],
  { severity, outcome }: { severity: Severity; outcome: string },
): Report[] {
  const [first] = runaways;
  const line = first && (findExpectation(first.budget) ?? first.budget.origins.Restart);
  if (!first || !line) return [];
  const { budget, mode } = first;
  const slack =
    mode.verdict === 'marginal'
      ? ` Late timers add up to ${formatSpan(mode.slackSec)} to each.`
      : '';
  return [
    {
      ...at(line),
      severity,
      message: `${describeRunaways(runaways, budgets, outcome)} ${describeThreshold(budget)}${slack}`,
      related: [
        ...relatedTimers(runaways),
        ...relatedTo(budget.origins.OnFailure, 'expects the unit to end in failed'),
      ],
      fixes: widenInterval(
        findRunaways(budgets, () => true),
        line,
      ),
    },
  ];
}

/** One sentence for each mode and each different sum among the profiles. */
function describeRunaways(runaways: Runaway[], budgets: Budget[], outcome: string): string {
  const modes = uniqueBy(runaways, ({ mode }) => mode.mode).map(({ mode }) => mode);
  return modes
    .map(({ mode: name, label }) => {
      const sums = perProfile(budgets, (budget) => {
        const found = runaways.find((each) => each.budget === budget && each.mode.mode === name);
        return found ? describeSum(found.mode) : null;
      });
      const [only] = sums.length === 1 ? sums : [];
      if (only) return `A ${label} ${outcome}${only.on && ` on ${only.on}`}: ${only.text}.`;
      return `A ${label} ${outcome}: ${sums.map(({ text, on }) => `on ${on}, ${text}`).join('; ')}.`;
    })
    .join(' ');
}

function describeThreshold({ settings, thresholdSec }: Budget): string {
  if (thresholdSec === null) return 'The start limit is off.';
  const division = `${formatSpan(settings.StartLimitIntervalSec)} / ${settings.StartLimitBurst}`;
  return `The limit stops only cycles under ${formatSpan(thresholdSec)} (${division}).`;
}

/** The lines that make the cycles as long as they are. */
function relatedTimers(runaways: Runaway[]): UnitDiagnostic['related'] {
  const related = runaways.flatMap(({ budget, mode }) =>
    mode.phases.flatMap(({ setting, sec, label }) =>
      setting ? relatedTo(budget.origins[setting], `${formatSpan(sec)} ${label}`) : [],
    ),
  );
  return uniqueBy(related, ({ file, range, message }) => `${file}:${range.line}:${message}`);
}

/** Sets the smallest round interval under which all of `runaways` certainly end in `failed`. */
function widenInterval(runaways: Runaway[], fallback: Origin): Fix[] {
  const [first] = runaways;
  if (!first || first.budget.settings.StartLimitBurst === 0) return [];
  const needed = Math.max(...runaways.map(({ mode }) => mode.burstSec?.most ?? 0));
  const step = needed < 60 ? 10 : needed < 3600 ? 60 : 600;
  const interval = String((Math.floor(needed / step) + 1) * step);
  const current = ownOrigin(first.budget, 'StartLimitIntervalSec');
  const edit = current?.file.file
    ? replace(current.file, current.directive.valueRange, interval)
    : addToSection(fallback.file, 'Unit', `StartLimitIntervalSec=${interval}`);
  return [{ title: `Set StartLimitIntervalSec=${interval}`, edits: [edit] }];
}
