import * as vscode from 'vscode';

// A link to the file would open its source at the top; only the preview can go to a heading.
const COMMAND = '_inquest.explainUnitCode';

export function registerManual(extensionUri: vscode.Uri): vscode.Disposable {
  const manual = vscode.Uri.joinPath(extensionUri, 'docs', 'units.md');
  return vscode.commands.registerCommand(COMMAND, (code: string) =>
    vscode.commands.executeCommand('markdown.showPreview', manual.with({ fragment: code })),
  );
}

/** Opens the manual's entry for a diagnostic code. */
export function manualLink(code: string): vscode.Uri {
  return vscode.Uri.from({ scheme: 'command', path: COMMAND, query: JSON.stringify([code]) });
}
