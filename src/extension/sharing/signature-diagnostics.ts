import { existsSync } from 'node:fs';
import * as vscode from 'vscode';
import { signatureEditing, SIGNATURES_PATH } from '../../core';
import type { Services } from '../api';

/** Checks a signature file as it is typed. The JSON schema needs a YAML extension, and knows no queries. */
export function registerSignatureDiagnostics({ context }: Services): void {
  const collection = vscode.languages.createDiagnosticCollection('inquest-signatures');
  const check = async (document: vscode.TextDocument): Promise<void> => {
    const { uri } = document;
    if (uri.scheme !== 'file' || !uri.path.endsWith(`/${SIGNATURES_PATH}`)) return;
    const { parseSignatures } = await signatureEditing();
    // A document can stay open for minutes after its file was deleted.
    if (!document.isDirty && !existsSync(uri.fsPath)) return collection.delete(uri);
    const diagnostics = parseSignatures(document.getText()).problems.map((problem) => {
      const { line, column, endLine, endColumn, message, severity } = problem;
      const diagnostic = new vscode.Diagnostic(
        new vscode.Range(line - 1, column - 1, endLine - 1, endColumn - 1),
        message,
        vscode.DiagnosticSeverity[severity === 'error' ? 'Error' : 'Warning'],
      );
      diagnostic.source = 'Inquest';
      return diagnostic;
    });
    collection.set(uri, diagnostics);
  };
  const checkAll = (): void => {
    for (const document of vscode.workspace.textDocuments) void check(document);
  };
  const watcher = vscode.workspace.createFileSystemWatcher(`{**/.inquest,**/${SIGNATURES_PATH}}`);
  context.subscriptions.push(
    collection,
    watcher,
    watcher.onDidCreate(checkAll),
    watcher.onDidDelete(checkAll),
    vscode.workspace.onDidOpenTextDocument(check),
    vscode.workspace.onDidChangeTextDocument(({ document }) => check(document)),
    vscode.workspace.onDidCloseTextDocument(({ uri }) => collection.delete(uri)),
  );
  checkAll();
}
