import * as vscode from 'vscode';
import { describeRun, runDetails } from './panel/runs';
import type { Shell } from './shell';

const STATE_ICONS = { indexing: 'loading~spin', ready: 'pulse', failed: 'error' };

/** The active run's state, one click from its top finding. Hidden while no run is open. */
export function registerStatusBar({ context, runs }: Shell): void {
  const item = vscode.window.createStatusBarItem('inquest.run', vscode.StatusBarAlignment.Left, 20);
  item.name = 'Inquest';
  context.subscriptions.push(
    item,
    runs.onDidChange(() => {
      const run = runs.active;
      if (!run) return item.hide();
      item.text = `$(${STATE_ICONS[run.state]}) Inquest: ${describeRun(run)}`;
      item.tooltip = [run.name, ...runDetails(run)].join('\n');
      item.accessibilityInformation = { label: `Inquest, ${run.name}: ${describeRun(run)}` };
      const hasAnswer = run.state === 'ready';
      item.command = hasAnswer ? 'inquest.explainFailure' : 'inquest.findings.focus';
      item.show();
    }),
  );
}
