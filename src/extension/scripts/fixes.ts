import * as vscode from 'vscode';
import type { ScriptDiagnostic } from '../../core';
import { toRange } from '../units/range';
import type { ScriptAnalyses } from './analyses';
import { toDiagnostic } from './diagnostics';

export function quickFixProvider(analyses: ScriptAnalyses): vscode.CodeActionProvider {
  return {
    async provideCodeActions(document, { start, end }) {
      const { diagnostics } = await analyses.of(document);
      return diagnostics
        .filter(({ range }) => range.line - 1 <= end.line && range.endLine - 1 >= start.line)
        .flatMap((found) =>
          [found.fix, found.silence].flatMap((fix) =>
            fix ? toAction(fix, found, document.uri) : [],
          ),
        );
    },
  };
}

function toAction(
  fix: NonNullable<ScriptDiagnostic['fix']>,
  found: ScriptDiagnostic,
  uri: vscode.Uri,
): vscode.CodeAction {
  const action = new vscode.CodeAction(fix.title, vscode.CodeActionKind.QuickFix);
  action.diagnostics = [toDiagnostic(found, uri)];
  action.isPreferred = fix === found.fix;
  action.edit = new vscode.WorkspaceEdit();
  for (const { range, newText } of fix.edits) action.edit.replace(uri, toRange(range), newText);
  return action;
}
