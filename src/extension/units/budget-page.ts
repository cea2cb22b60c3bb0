import type { Tone } from '../../core/model/charts';
import {
  describeAbsence,
  describeCycle,
  describeLimit,
  describeOrigin,
  describePlaceholders,
  describeSum,
  describeVerdict,
  formatSetting,
  formatSpan,
  reportedSettings,
  restartDelay,
  type Budget,
  type ModeOutcome,
  type SettingName,
  type ModeVerdict,
} from '../../core/systemd';
import type { Block, BudgetPage, ModeRow } from './budget-protocol';

const TONES: Record<ModeVerdict, Tone> = {
  fails: 'good',
  marginal: 'warning',
  loops: 'bad',
  'no-restart': 'neutral',
  hangs: 'unknown',
};
const MAX_CYCLES_DRAWN = 80;
const NO_UNIT =
  'This file serves no one unit. If it is a drop-in, say where it is installed in the inquest.systemd.installPaths setting.';

export function budgetPage(
  document: { uri: string; name: string },
  budgets: Budget[],
  toUri: (file: string) => string,
): BudgetPage {
  const [first] = budgets;
  const drawn = budgets.filter(({ modes }) => modes.length > 0);
  const axisSec = axisFor(drawn);
  const names = new Set(drawn.flatMap(reportedSettings));
  if (drawn.some(({ settings }) => settings.WatchdogSec < Infinity)) names.add('WatchdogSec');
  const describeValue = (
    budget: Budget,
    name: SettingName,
  ): BudgetPage['settings'][number]['values'][number] => {
    const origin = budget.origins[name];
    return {
      text: formatSetting(name, budget.settings[name]),
      origin: describeOrigin(budget, name),
      at: origin?.file.file
        ? { uri: toUri(origin.file.file), line: origin.directive.range.line }
        : null,
    };
  };
  return {
    uri: document.uri,
    unit: first?.name ?? document.name,
    note: first ? noteOn(first) : NO_UNIT,
    axisSec,
    profiles: drawn.map((budget) => {
      const windowSec = budget.settings.StartLimitIntervalSec;
      return {
        label: budget.profile.label,
        version: budget.profile.version,
        limit: describeLimit(budget),
        windowSec: budget.thresholdSec !== null && windowSec < Infinity ? windowSec : null,
        rows: budget.modes.map((mode) => toRow(mode, budget, axisSec)),
      };
    }),
    settings: [...names].map((name) => ({
      name,
      values: drawn.map((budget) => describeValue(budget, name)),
    })),
  };
}

function noteOn(budget: Budget): string | null {
  const [absence, placeholders] = [describeAbsence(budget), describePlaceholders(budget)];
  if (absence) return `There is no restart budget: ${absence}.`;
  return placeholders && `This budget ${placeholders}.`;
}

/** Long enough for the window, two of each cycle, and every refusal. */
function axisFor(budgets: Budget[]): number {
  const lengths = budgets.flatMap(({ settings, modes }) => [
    settings.StartLimitIntervalSec * 1.3,
    ...modes.flatMap(({ finalCycleSec, failedAfterSec }) => [
      (finalCycleSec ?? 0) * 2.2,
      (failedAfterSec?.least ?? 0) * 1.15,
    ]),
  ]);
  return Math.max(1, ...lengths.filter(Number.isFinite));
}

function toRow(mode: ModeOutcome, budget: Budget, axisSec: number): ModeRow {
  const isStopped = mode.verdict === 'fails' || mode.verdict === 'marginal';
  const endSec = isStopped && mode.burstSec ? mode.burstSec.least : axisSec;
  const refused = `start ${budget.settings.StartLimitBurst + 1} ${mode.verdict === 'fails' ? 'refused' : 'in doubt'}`;
  return {
    label: mode.label,
    description: mode.description,
    cycle: describeCycle(mode),
    verdict: describeVerdict(mode),
    tone: TONES[mode.verdict],
    sum: describeSum(mode),
    blocks: toBlocks(mode, budget, endSec, isStopped ? budget.settings.StartLimitBurst : Infinity),
    refusal: isStopped ? { sec: endSec, label: refused } : null,
  };
}

function toBlocks(
  mode: ModeOutcome,
  { settings }: Budget,
  endSec: number,
  allowedStarts: number,
): Block[] {
  const blocks: Block[] = [];
  const starts = mode.cycleSec === null ? 1 : allowedStarts;
  let fromSec = 0;
  for (let start = 1; start <= starts && fromSec < endSec; start++) {
    if (start > MAX_CYCLES_DRAWN) {
      return [
        { kind: 'blur', label: 'too many cycles to draw', fromSec: 0, sec: endSec, start: null },
      ];
    }
    mode.phases.forEach(({ kind, label, sec: first }, index) => {
      const sec = kind === 'delay' ? restartDelay(settings, start) : first;
      if (fromSec >= endSec) return;
      blocks.push({
        kind,
        label: sec === Infinity ? 'hangs' : `${formatSpan(sec)} ${label}`,
        fromSec,
        sec: Math.min(sec, endSec - fromSec),
        start: index === 0 ? start : null,
      });
      fromSec += sec;
    });
  }
  return blocks;
}
