import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { it } from 'mocha';
import * as vscode from 'vscode';
import {
  eventually,
  found,
  openFile,
  page,
  screenshot,
  setSetting,
  workspace,
  writeFiles,
} from './support';

const SCENARIO = 'test/node/scenario_localdns.go';

function problems() {
  return vscode.languages.getDiagnostics(vscode.window.activeTextEditor.document.uri);
}

function codesBecome(expected) {
  return eventually(() =>
    assert.deepEqual(
      problems().map(({ code }) => code.value),
      expected,
    ),
  );
}

it('marks shell inside Go strings, and puts the budget in a lens', async () => {
  await openFile(SCENARIO);
  await codesBecome(['start-after-fault', 'result-start-limit-hit']);
  const editor = vscode.window.activeTextEditor;
  const { range } = problems()[0];
  assert.equal(editor.document.getText(range), 'sudo systemctl start "$unit"');
  editor.selection = new vscode.Selection(range.start, range.start);
  editor.revealRange(range, vscode.TextEditorRevealType.InCenter);
  await page.locator('.codelens-decoration', { hasText: /fails\safter\s10\ss/ }).waitFor();
  await vscode.commands.executeCommand('editor.action.showHover');
  await page.locator('.monaco-hover', { hasText: 'does nothing' }).waitFor();
  await screenshot('scripts-go');
});

it('a quick fix clears its problem in the unsaved text', async () => {
  const { document } = vscode.window.activeTextEditor;
  const fix = await found(async () => {
    const actions = await vscode.commands.executeCommand(
      'vscode.executeCodeActionProvider',
      document.uri,
      problems()[0].range,
    );
    return actions.find(({ title }) => title === 'Use systemctl restart');
  });
  await vscode.workspace.applyEdit(fix.edit);
  await codesBecome(['result-start-limit-hit']);
  assert.ok(document.isDirty);
});

it('the setting silences a code', async () => {
  await setSetting('inquest.systemd.ignoredCodes', ['result-start-limit-hit']);
  await codesBecome([]);
});

it('checks a shell file, but only for units of the workspace', async () => {
  const retry = (unit) => `until systemctl restart ${unit}; do\n  sleep 5\ndone\n`;
  writeFiles(workspace, { 'provision.sh': retry('chrony') + retry('localdns') });
  await openFile('provision.sh');
  await codesBecome(['retry-spends-burst']);
  assert.equal(problems()[0].range.start.line, 3);
});

it('a loop of restarts is marked and fixed, and its problem goes with its file', async () => {
  const script =
    'for format in a b c d e f g h; do\n  timeout 30 sudo systemctl restart localdns\ndone\n';
  writeFiles(workspace, { 'formats.sh': script, 'gone.sh': script });
  const { document: gone } = await openFile('gone.sh');
  await codesBecome(['retry-spends-burst']);
  rmSync(gone.uri.fsPath);
  await eventually(() => assert.deepEqual(vscode.languages.getDiagnostics(gone.uri), []));

  const editor = await openFile('formats.sh');
  await codesBecome(['retry-spends-burst']);
  const { range } = problems()[0];
  editor.selection = new vscode.Selection(range.start, range.start);
  await vscode.commands.executeCommand('editor.action.showHover');
  await page.locator('.monaco-hover', { hasText: 'Starts that succeed count too' }).waitFor();
  await screenshot('scripts-loop');
  const fix = await found(async () => {
    const { executeCommand } = vscode.commands;
    const actions = await executeCommand(
      'vscode.executeCodeActionProvider',
      editor.document.uri,
      range,
    );
    return actions.find(({ title }) => title.includes('reset-failed'));
  });
  await vscode.workspace.applyEdit(fix.edit);
  assert.match(editor.document.lineAt(1).text, /^ {2}sudo systemctl reset-failed localdns/);
  await codesBecome([]);
});
