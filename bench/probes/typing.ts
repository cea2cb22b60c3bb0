// Edits a unit file, and times each edit until its problems, lenses and hints are back.
import { copyFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import * as vscode from 'vscode';

const EDITS = 100;
const KEYSTROKE_GAP_MS = 100;
const SETTLE_MS = 4000;

export async function run(): Promise<void> {
  const extension = vscode.extensions.getExtension('inquest.inquest')!;
  // Listeners are called in order, so this one hears of an edit before the extension does.
  let heard = 0;
  vscode.workspace.onDidChangeTextDocument(({ contentChanges }) => {
    if (contentChanges.length > 0) heard = performance.now();
  });
  await extension.activate();
  const sample = path.join(extension.extensionPath, 'media/sample/workspace/systemd');
  const file = path.join(vscode.workspace.workspaceFolders![0]!.uri.fsPath, 'localdns.service');
  copyFileSync(path.join(sample, 'localdns.service'), file);
  const { document } = await vscode.window.showTextDocument(vscode.Uri.file(file));
  await pause(SETTLE_MS);

  const sinceHeardMs = [];
  const sinceAskedMs = [];
  for (let edit = 0; edit < EDITS; edit++) {
    // Every other interval is too short for a hung start, so each edit adds or removes a warning.
    const isTooShort = edit % 2 === 0;
    const asked = performance.now();
    await setStartLimitInterval(document, (isTooShort ? 100 : 1000) + edit);
    await fetchMarks(document);
    sinceHeardMs.push(performance.now() - heard);
    sinceAskedMs.push(performance.now() - asked);
    if (vscode.languages.getDiagnostics(document.uri).length > 0 !== isTooShort) {
      throw new Error(`The problems did not follow edit ${edit}.`);
    }
    await pause(KEYSTROKE_GAP_MS);
  }
  writeFileSync(process.env.BENCH_RESULT!, JSON.stringify({ sinceHeardMs, sinceAskedMs }));
}

async function setStartLimitInterval(
  document: vscode.TextDocument,
  seconds: number,
): Promise<void> {
  const key = 'StartLimitIntervalSec=';
  const line = document.lineAt(document.positionAt(document.getText().indexOf(key)));
  const edit = new vscode.WorkspaceEdit();
  edit.replace(document.uri, line.range, `${key}${seconds}`);
  await vscode.workspace.applyEdit(edit);
}

async function fetchMarks(document: vscode.TextDocument): Promise<void> {
  const whole = new vscode.Range(0, 0, document.lineCount, 0);
  const marks = await Promise.all([
    vscode.commands.executeCommand<unknown[]>('vscode.executeCodeLensProvider', document.uri),
    vscode.commands.executeCommand<unknown[]>(
      'vscode.executeInlayHintProvider',
      document.uri,
      whole,
    ),
  ]);
  if (marks.some((kind) => kind.length === 0)) throw new Error('Lenses or hints are missing.');
}
