import * as vscode from 'vscode';
import type { Services } from '../api';
import { publishDiagnostics } from './diagnostics';
import { fixProvider } from './fixes';
import { hoverProvider } from './hovers';
import { lensProvider } from './lenses';
import { Marks } from './marks';
import { registerOpen } from './open';

/** The extension runs beside the workspace, so its files are `file:` in a remote window too. */
const FILES: vscode.DocumentSelector = { scheme: 'file' };

/** Shows what the open runs say about the workspace's tests, timeouts, units and configs. */
export function registerAnnotations(services: Services): void {
  const { context, runs } = services;
  const marks = new Marks(runs);
  context.subscriptions.push(
    marks,
    publishDiagnostics(marks),
    vscode.languages.registerCodeLensProvider(FILES, lensProvider(marks, runs)),
    vscode.languages.registerHoverProvider(FILES, hoverProvider(marks)),
    vscode.languages.registerCodeActionsProvider(FILES, fixProvider(marks), {
      providedCodeActionKinds: [vscode.CodeActionKind.QuickFix],
    }),
  );
  registerOpen(services);
}
