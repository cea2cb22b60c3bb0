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
import { registerManual } from './manual';
import { UnitWorkspaces } from './workspace';

export function registerUnits(services: Services): UnitWorkspaces {
  const { context } = services;
  const workspaces = new UnitWorkspaces();
  const analyses = new Analyses(workspaces);
  const view = new BudgetView(context.extensionUri, analyses, workspaces);

  let providers = registerProviders(analyses);
  let mapped = workspaces.mapped().join('\n');
  const followMappedFiles = (): void => {
    const before = mapped;
    mapped = workspaces.mapped().join('\n');
    if (mapped === before) return;
    providers.dispose();
    providers = registerProviders(analyses);
  };

  context.subscriptions.push(
    workspaces,
    analyses,
    view,
    { dispose: () => providers.dispose() },
    workspaces.onDidChange(followMappedFiles),
    publishDiagnostics(analyses),
    registerManual(context.extensionUri),
  );
  registerCommands(services, {
    showRestartBudget: (uri: unknown) => view.show(uri instanceof vscode.Uri ? uri : undefined),
  });
  return workspaces;
}

function registerProviders(analyses: Analyses): vscode.Disposable {
  const { selector } = analyses;
  return vscode.Disposable.from(
    vscode.languages.registerCodeLensProvider(selector, lensProvider(analyses)),
    vscode.languages.registerInlayHintsProvider(selector, hintProvider(analyses)),
    vscode.languages.registerHoverProvider(selector, hoverProvider(analyses)),
    vscode.languages.registerCodeActionsProvider(selector, quickFixProvider(analyses), {
      providedCodeActionKinds: [vscode.CodeActionKind.QuickFix],
    }),
  );
}
