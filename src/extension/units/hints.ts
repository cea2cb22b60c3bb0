import * as vscode from 'vscode';
import {
  describeOrigin,
  formatSetting,
  formatSpan,
  findKey,
  perProfile,
  type Budget,
  type Directive,
  type SettingName,
  type UnitFile,
} from '../../core/systemd';
import type { Analyses } from './analyses';

interface Hint {
  label: string;
  tooltip: string;
}

/** VS Code cuts a line's hints at this length, so each inherited value looks for a line of its own. */
const MAX_LINE_LENGTH = 43;
/** Settings worth showing when a file leaves them out, with the lines that they read best beside. */
const NEIGHBOURS: [SettingName, string[]][] = [
  ['StartLimitIntervalSec', ['StartLimitBurst', '[Unit]', '[Service]']],
  ['StartLimitBurst', ['StartLimitIntervalSec', 'StartLimitInterval', '[Unit]', '[Service]']],
  ['RestartSec', ['Restart', '[Service]']],
  ['TimeoutStartSec', ['Type', '[Service]', 'ExecStart']],
  ['TimeoutStopSec', ['KillMode', 'ExecStop', '[Service]', 'ExecStart']],
  ['TimeoutStopFailureMode', ['TimeoutStopSec', 'KillMode', '[Service]', 'ExecStart']],
  ['TimeoutAbortSec', ['WatchdogSec', 'KillMode', '[Service]']],
];

export function hintProvider(analyses: Analyses): vscode.InlayHintsProvider {
  return {
    onDidChangeInlayHints: analyses.onDidChange,
    provideInlayHints(document, range) {
      const { budgets, own } = analyses.of(document);
      if (!own || !budgets.some(({ modes }) => modes.length > 0)) return [];
      return [...hintsByLine(own, budgets)]
        .filter(([line]) => line - 1 >= range.start.line && line - 1 <= range.end.line)
        .flatMap(([line, hints]) =>
          hints.map(({ label, tooltip }) => {
            const hint = new vscode.InlayHint(document.lineAt(line - 1).range.end, label);
            return Object.assign(hint, { tooltip, paddingLeft: true });
          }),
        );
    },
  };
}

function hintsByLine(file: UnitFile, budgets: Budget[]): Map<number, Hint[]> {
  const byLine = new Map<number, Hint[]>();
  const add = (line: number, hint: Hint): void =>
    void byLine.set(line, [...(byLine.get(line) ?? []), hint]);
  const taken = (line: number): number =>
    (byLine.get(line) ?? []).map(({ label }) => label).join('').length;
  const setsHere = (name: SettingName): boolean =>
    file.directives.some((directive) => findKey(directive)?.sets.includes(name));

  for (const directive of file.directives) {
    const hint = effectiveValue(directive, file, budgets);
    if (hint) add(directive.range.endLine, hint);
  }
  for (const [name, neighbours] of NEIGHBOURS) {
    if (setsHere(name) || !budgets.some((budget) => matters(name, budget))) continue;
    const isLimit = name.startsWith('StartLimit');
    if (name === 'StartLimitBurst' && !setsHere('StartLimitIntervalSec')) continue;
    const hint = isLimit
      ? valueHint('· start limit ', name, budgets, describeStarts)
      : valueHint(`· ${name} `, name, budgets);
    const lines = neighbours.flatMap((neighbour) => findLine(neighbour, file) ?? []);
    const line = lines.find((each) => taken(each) + hint.label.length <= MAX_LINE_LENGTH);
    if (line !== undefined) add(line, hint);
  }
  return byLine;
}

/** Only where the value in force is not plain from the line. */
function effectiveValue(directive: Directive, file: UnitFile, budgets: Budget[]): Hint | undefined {
  const key = findKey(directive);
  const name = key?.sets[0];
  if (!name || !['time', 'number', 'choice'].includes(key.type.kind)) return undefined;
  const isInForce = ({ origins }: Budget): boolean =>
    origins[name]?.file.path === file.path &&
    origins[name].directive.range.line === directive.range.line;
  if (!budgets.every(isInForce)) return valueHint('· in force: ', name, budgets);

  const [{ settings, thresholdSec }] = budgets as [Budget];
  const value = formatSetting(name, settings[name]);
  const isPlain = [value, value.replace(' ', ''), value.replace(/ s$/, '')].includes(
    directive.value,
  );
  if (
    name === 'StartLimitIntervalSec' &&
    thresholdSec !== null &&
    budgets[0]?.origins.StartLimitBurst
  ) {
    const label = `${isPlain ? '' : `${value} `}/ ${settings.StartLimitBurst} = threshold ${formatSpan(thresholdSec)}`;
    return { label, tooltip: 'Only a cycle shorter than this ends in failed.' };
  }
  return isPlain || key.type.kind === 'choice' ? undefined : valueHint('= ', name, budgets);
}

function describeStarts({ settings }: Budget): string {
  return `${settings.StartLimitBurst} in ${formatSpan(settings.StartLimitIntervalSec)}`;
}

function valueHint(
  lead: string,
  name: SettingName,
  budgets: Budget[],
  describeValue = ({ settings }: Budget): string => formatSetting(name, settings[name]),
): Hint {
  const values = perProfile(budgets, describeValue);
  const named =
    lead + values.map(({ text, on }, index) => (index > 0 ? `${on}: ${text}` : text)).join(', ');
  return {
    label:
      named.length <= MAX_LINE_LENGTH ? named : lead + values.map(({ text }) => text).join(' / '),
    tooltip: budgets
      .map(
        (budget) =>
          `${budget.profile.label}: ${describeValue(budget)} (${describeOrigin(budget, name)})`,
      )
      .join('; '),
  };
}

function matters(name: SettingName, { modes, settings }: Budget): boolean {
  const cycles = modes.filter(({ primary, cycleSec }) => primary && cycleSec !== null);
  const timers = cycles.flatMap(({ phases }) => phases.map(({ setting }) => setting));
  if (name.startsWith('StartLimit')) return cycles.length > 0 && settings.StartLimitIntervalSec > 0;
  if (name !== 'TimeoutStopFailureMode') return timers.includes(name);
  return timers.includes('TimeoutStopSec') && settings[name] !== 'terminate';
}

function findLine(name: string, { sections, directives }: UnitFile): number | undefined {
  const found =
    sections.find((section) => `[${section.name}]` === name) ??
    directives.findLast(({ key }) => key === name);
  return found?.range.endLine;
}
