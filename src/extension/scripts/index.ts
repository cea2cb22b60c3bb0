import * as vscode from 'vscode';
import type { Services } from '../api';
import { plainText } from '../plain-text';
import type { UnitWorkspaces } from '../units/workspace';
import { LANGUAGES, ScriptAnalyses } from './analyses';
import { ScriptChecker } from './checker';
import { publishDiagnostics } from './diagnostics';
import { quickFixProvider } from './fixes';

export function registerScripts({ context, log }: Services, workspaces: UnitWorkspaces): void {
  const checker = new ScriptChecker(context.asAbsolutePath('dist/script-worker.js'));
  const analyses = new ScriptAnalyses(workspaces, checker, log);
  const stale = new vscode.EventEmitter<void>();
  const refresh = (): void => {
    analyses.forget();
    stale.fire();
  };
  const selector = LANGUAGES.map((language) => ({ language, scheme: 'file' }));
  context.subscriptions.push(
    stale,
    checker,
    workspaces.onDidChange(refresh),
    vscode.workspace.onDidChangeTextDocument(
      ({ document }) => document.languageId === 'systemd-unit' && refresh(),
    ),
    vscode.workspace.onDidSaveTextDocument(
      ({ languageId }) => LANGUAGES.includes(languageId) && refresh(),
    ),
    publishDiagnostics(analyses, stale.event),
    vscode.languages.registerCodeLensProvider(selector, lensProvider(analyses, stale.event)),
    vscode.languages.registerCodeActionsProvider(selector, quickFixProvider(analyses), {
      providedCodeActionKinds: [vscode.CodeActionKind.QuickFix],
    }),
  );
}

function lensProvider(
  analyses: ScriptAnalyses,
  onDidChangeCodeLenses: vscode.Event<void>,
): vscode.CodeLensProvider {
  return {
    onDidChangeCodeLenses,
    provideCodeLenses: async (document) =>
      (await analyses.of(document)).lenses.map(
        ({ line, title, tooltip, unitFile }) =>
          new vscode.CodeLens(new vscode.Range(line - 1, 0, line - 1, 0), {
            title: `$(graph)\u00a0${plainText(title)}`,
            tooltip,
            command: 'inquest.showRestartBudget',
            arguments: [vscode.Uri.file(unitFile)],
          }),
      ),
  };
}
