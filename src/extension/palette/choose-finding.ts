import * as vscode from 'vscode';
import type { Finding } from '../../core/model/findings';
import type { OpenRun } from '../api';
import { plainText } from '../plain-text';
import type { Shell } from '../shell';

/** Opens the only finding, or asks which of several. */
export async function chooseAndShow(
  { workbench }: Shell,
  run: OpenRun,
  findings: Finding[],
  placeHolder: string,
): Promise<void> {
  const choices = findings.map(({ id, severity, title, summary }) => ({
    label: `$(${severity}) ${plainText(title)}`,
    detail: plainText(summary),
    id,
  }));
  const choice =
    choices.length > 1
      ? await vscode.window.showQuickPick(choices, { placeHolder, matchOnDetail: true })
      : choices[0];
  if (choice) await workbench.showFinding(run, choice.id);
}

export function findingsOfRule(run: OpenRun, rule: string): Finding[] {
  return run.triage?.findings.filter((finding) => finding.rule === rule) ?? [];
}
