import * as vscode from 'vscode';
import { groupBy } from '../../core/model/collections';
import {
  describeAbsence,
  describeCycle,
  describeLimit,
  describePlaceholders,
  describeSum,
  describeVerdict,
  formatSpan,
  isService,
  perProfile,
  VERDICT_LABELS,
  type Budget,
  type ModeOutcome,
  type ModeVerdict,
} from '../../core/systemd';
import { plainText } from '../plain-text';
import type { Analyses } from './analyses';

interface Lens {
  /** It tells of a cycle that the limit may never stop. */
  urgent?: boolean;
  icon: string;
  title: string;
  tooltip: string;
}

const ICONS: Record<ModeVerdict, string> = {
  fails: 'check',
  marginal: 'warning',
  loops: 'sync',
  'no-restart': 'debug-stop',
  hangs: 'debug-pause',
};

export function lensProvider(analyses: Analyses): vscode.CodeLensProvider {
  return {
    onDidChangeCodeLenses: analyses.onDidChange,
    provideCodeLenses(document) {
      const { budgets, own } = analyses.of(document);
      const header = own?.sections.find(({ name }) => name === 'Service') ?? own?.sections[0];
      const line = (header?.range.line ?? 1) - 1;
      return describeBudgets(budgets).map(
        ({ icon, title, tooltip }) =>
          new vscode.CodeLens(new vscode.Range(line, 0, line, 0), {
            title: `$(${icon})\u00a0${plainText(title)}`,
            tooltip,
            command: 'inquest.showRestartBudget',
            arguments: [document.uri],
          }),
      );
    },
  };
}

function describeBudgets(budgets: Budget[]): Lens[] {
  const [first] = budgets;
  if (!first || !isService(first.name)) return [];
  const absence = describeAbsence(first);
  if (absence) return [{ icon: 'info', title: `No restart budget: ${absence}`, tooltip: absence }];
  const placeholders = describePlaceholders(first);
  if (placeholders)
    return [
      {
        icon: 'question',
        title: `The restart budget ${placeholders}`,
        tooltip: 'Show the budget without them',
      },
    ];
  if (budgets.every(({ modes }) => modes.every((mode) => mode.cycleSec === null))) {
    const title = `Restart=${first.settings.Restart}: a failure is not retried`;
    return [{ icon: ICONS['no-restart'], title, tooltip: 'Show the restart budget' }];
  }
  const threshold = joinProfiles(budgets, ({ thresholdSec }) =>
    thresholdSec === null ? 'off' : formatSpan(thresholdSec),
  );
  return [
    {
      icon: 'graph',
      title: threshold === 'off' ? 'No start limit' : `Threshold ${threshold}`,
      tooltip: `Only a cycle shorter than the threshold ends in failed: ${joinProfiles(budgets, describeLimit)}`,
    },
    // A narrow editor cuts the row, so the bad news comes first.
    ...first.modes
      .filter(({ primary }) => primary)
      .flatMap((mode) => describeMode(mode, budgets))
      .sort((a, b) => Number(b.urgent) - Number(a.urgent)),
  ];
}

/** One lens for each verdict, so that the icon tells the truth about every profile that it names. */
function describeMode({ mode, label }: ModeOutcome, budgets: Budget[]): Lens[] {
  const outcomeOn = (budget: Budget): ModeOutcome | undefined =>
    budget.modes.find((each) => each.mode === mode);
  const cycles = perProfile(budgets, (budget) => {
    const outcome = outcomeOn(budget);
    return outcome ? `${outcome.verdict} ${describeCycle(outcome)}` : null;
  }).map(({ on, budget }) => ({ on, outcome: outcomeOn(budget)! }));

  return [...groupBy(cycles, ({ outcome }) => outcome.verdict)].map(([verdict, group]) => {
    const lengths = group
      .map(({ on, outcome }) => `${describeCycle(outcome)}${on && ` on ${on}`}`.trim())
      .join(', ');
    const word = verdict === 'hangs' ? 'never times out' : VERDICT_LABELS[verdict];
    return {
      urgent: verdict === 'loops' || verdict === 'marginal',
      icon: ICONS[verdict],
      title: `${label}${verdict === 'marginal' || verdict === 'no-restart' ? ':' : ''} ${word}${lengths && ` (${lengths})`}`,
      tooltip: group
        .map(
          ({ on, outcome }) =>
            `${on && `${on}: `}${describeSum(outcome)}; ${describeVerdict(outcome)}`,
        )
        .join('\n'),
    };
  });
}

function joinProfiles(budgets: Budget[], describe: (budget: Budget) => string): string {
  return perProfile(budgets, describe)
    .map(({ text, on }) => (on ? `${text} on ${on}` : text))
    .join(', ');
}
