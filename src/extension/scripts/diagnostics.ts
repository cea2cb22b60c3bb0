import * as vscode from 'vscode';
import type { ScriptDiagnostic } from '../../core';
import { manualLink } from '../units/manual';
import { toRange } from '../units/range';
import { isScript, type ScriptAnalyses } from './analyses';

const TYPING_PAUSE_MS = 200;

/** Keeps the Problems of open scripts up to date. `onStale` fires when units or settings change. */
export function publishDiagnostics(
  analyses: ScriptAnalyses,
  onStale: vscode.Event<void>,
): vscode.Disposable {
  const collection = vscode.languages.createDiagnosticCollection('inquest-scripts');
  const publish = async (document: vscode.TextDocument): Promise<void> => {
    const analysis = analyses.of(document);
    const { diagnostics } = await analysis;
    if (document.isClosed || analysis !== analyses.of(document)) return;
    collection.set(
      document.uri,
      diagnostics.map((found) => toDiagnostic(found, document.uri)),
    );
  };
  let timer: NodeJS.Timeout | undefined;
  const publishSoon = (): void => {
    clearTimeout(timer);
    timer = setTimeout(() => {
      for (const document of vscode.workspace.textDocuments.filter(isScript))
        void publish(document);
    }, TYPING_PAUSE_MS);
  };
  publishSoon();
  return vscode.Disposable.from(
    collection,
    onStale(publishSoon),
    vscode.workspace.onDidOpenTextDocument((document) => isScript(document) && publishSoon()),
    vscode.workspace.onDidChangeTextDocument(({ document }) => isScript(document) && publishSoon()),
    vscode.workspace.onDidCloseTextDocument(({ uri }) => collection.delete(uri)),
    { dispose: () => clearTimeout(timer) },
  );
}

export function toDiagnostic(
  { range, message, code, related }: ScriptDiagnostic,
  uri: vscode.Uri,
): vscode.Diagnostic {
  const diagnostic = new vscode.Diagnostic(
    toRange(range),
    message,
    vscode.DiagnosticSeverity.Warning,
  );
  diagnostic.source = 'Inquest';
  diagnostic.code = { value: code, target: manualLink(code) };
  if (related) {
    const location = new vscode.Location(uri, toRange(related.range));
    diagnostic.relatedInformation = [{ location, message: related.message }];
  }
  return diagnostic;
}
