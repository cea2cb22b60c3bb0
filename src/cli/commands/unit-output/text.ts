import {
  describeAbsence,
  describeLimit,
  describeOrigin,
  describePlaceholders,
  describeSum,
  describeVerdict,
  formatSetting,
  reportedSettings,
  type Analysis,
  type Budget,
} from '../../../core/systemd';

export function unitText(
  { budgets, diagnostics }: Analysis,
  show: (file: string) => string,
): string {
  const [budget] = budgets;
  const problems = diagnostics.map(({ file, range, severity, message, code, fixes }) =>
    [
      `${show(file)}:${range.line}: ${severity}: ${message} [${code}]`,
      ...fixes.map(({ title }) => `  fix: ${title}`),
    ].join('\n'),
  );
  const summary = budget
    ? describeBudget(budget)
    : ['No restart budget: this file serves no one unit. If it is a drop-in, add --install-path.'];
  return [...summary, problems.join('\n') || 'No problems.'].join('\n\n');
}

function describeBudget(budget: Budget): string[] {
  const { name, profile, settings, modes } = budget;
  const heading = `${name} on ${profile.label} (systemd ${profile.version})`;
  const absence = describeAbsence(budget);
  if (absence) return [`${heading}: no restart budget, as ${absence}.`];
  const placeholders = describePlaceholders(budget);
  return [
    `${heading}: ${describeLimit(budget)}${placeholders ? `; ${placeholders}` : ''}`,
    table(modes.map((mode) => [mode.label, describeVerdict(mode), describeSum(mode)])),
    table(
      reportedSettings(budget).map((key) => [
        key,
        formatSetting(key, settings[key]),
        describeOrigin(budget, key),
      ]),
    ),
  ];
}

function table(rows: string[][]): string {
  const columnWidth = (column: number): number =>
    Math.max(...rows.map((row) => row[column]?.length ?? 0));
  return rows
    .map((row) =>
      `  ${row.map((cell, column) => cell.padEnd(columnWidth(column))).join('  ')}`.trimEnd(),
    )
    .join('\n');
}
