import * as vscode from 'vscode';
import type { Services } from '../api';
import { registerCommands } from '../shell';
import { Analyses } from './analyses';
import { BudgetView } from './budget-view';
import { publishDiagnostics } from './diagnostics';
import { quickFixProvider } from './fixes';
import { hintProvider } from './hints';
import { hoverProvider } from './hovers';
import { lensProvider } from './lenses';
import { UnitWorkspaces } from './workspace';

export function registerUnits(services: Services): void {
  const { context } = services;
  const manual = vscode.Uri.joinPath(context.extensionUri, 'docs', 'analyses', 'restart-budget.md');
  const workspaces = new UnitWorkspaces();
  const analyses = new Analyses(workspaces);
  const view = new BudgetView(context.extensionUri, analyses, workspaces);

  let providers = registerProviders(analyses, manual);
  let mapped = workspaces.mapped().join('\n');
  const followMappedFiles = (): void => {
    const before = mapped;
    mapped = workspaces.mapped().join('\n');
    if (mapped === before) return;
    providers.dispose();
    providers = registerProviders(analyses, manual);
  };

  context.subscriptions.push(
    workspaces,
    analyses,
    view,
    { dispose: () => providers.dispose() },
    workspaces.onDidChange(followMappedFiles),
    publishDiagnostics(analyses, manual),
  );
  registerCommands(services, {
    showRestartBudget: (uri: unknown) => view.show(uri instanceof vscode.Uri ? uri : undefined),
  });
}

function registerProviders(analyses: Analyses, manual: vscode.Uri): vscode.Disposable {
  const { selector } = analyses;
  return vscode.Disposable.from(
    vscode.languages.registerCodeLensProvider(selector, lensProvider(analyses)),
    vscode.languages.registerInlayHintsProvider(selector, hintProvider(analyses)),
    vscode.languages.registerHoverProvider(selector, hoverProvider(analyses)),
    vscode.languages.registerCodeActionsProvider(selector, quickFixProvider(analyses, manual), {
      providedCodeActionKinds: [vscode.CodeActionKind.QuickFix],
    }),
  );
}
