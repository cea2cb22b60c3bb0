import * as vscode from 'vscode';
import {
  describeLimit,
  describeOrigin,
  describeSum,
  describeVerdict,
  formatSetting,
  findKey,
  perProfile,
  type Budget,
  type ModeOutcome,
  type SettingName,
} from '../../core/systemd';
import { escapeMarkdown } from '../plain-text';
import type { Analyses } from './analyses';
import { toRange } from './range';

export function hoverProvider(analyses: Analyses): vscode.HoverProvider {
  return {
    provideHover(document, position) {
      const { budgets, own } = analyses.of(document);
      if (!own || !budgets.some(({ modes }) => modes.length > 0)) return undefined;
      const header = own.sections.find(
        ({ name, range }) => name === 'Service' && toRange(range).contains(position),
      );
      if (header) return new vscode.Hover(arithmetic(budgets, []), toRange(header.range));

      const directive = own.directives.find(({ range }) => toRange(range).contains(position));
      const key = directive && findKey(directive);
      if (!key || key.type.kind === 'command') return undefined;
      const values = key.sets.map((name) => describeValue(name, budgets)).join('\n\n');
      return new vscode.Hover(
        [new vscode.MarkdownString(values), arithmetic(budgets, key.sets)],
        toRange(directive.range),
      );
    },
  };
}

function describeValue(name: SettingName, budgets: Budget[]): string {
  const values = perProfile(
    budgets,
    (budget) =>
      `${formatSetting(name, budget.settings[name]) || 'empty'} (${describeOrigin(budget, name)})`,
  );
  return `**${name}** is ${escapeMarkdown(values.map(({ text, on }) => (on ? `${text} on ${on}` : text)).join(', '))}`;
}

function arithmetic(budgets: Budget[], names: SettingName[]): vscode.MarkdownString {
  const blocks = perProfile(budgets, (budget) => {
    const rows = modesToShow(budget, names).map(
      (mode) => `- ${mode.label} **${describeVerdict(mode)}**: ${describeSum(mode)}`,
    );
    return [describeLimit(budget), ...rows].join('\n');
  });
  const everywhere = budgets.map(({ profile }) => profile.label).join(', ');
  return new vscode.MarkdownString(
    blocks.map(({ text, on }) => `**${on || everywhere}**: ${text}`).join('\n\n'),
  );
}

/** The primary modes, and any other that shows a timer at work which they do not. */
function modesToShow({ modes }: Budget, names: SettingName[]): ModeOutcome[] {
  const uses = ({ phases }: ModeOutcome): boolean =>
    phases.some(({ setting }) => setting && names.includes(setting));
  const primary = modes.filter((mode) => mode.primary);
  return primary.some(uses) ? primary : modes.filter((mode) => mode.primary || uses(mode));
}
