import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import path from 'node:path';
import { it } from 'mocha';
import * as vscode from 'vscode';
import {
  eventually,
  openFile,
  page,
  palette,
  resetWindow,
  screenshot,
  setTheme,
  webviewFrame,
  workspace,
  writeFiles,
} from './support';

it('types into the window that the API sees, and undoes it all on a reset', async () => {
  writeFiles(workspace, { 'notes.txt': '' });
  const { document } = await openFile('notes.txt');
  await page.locator('.editor-instance .view-lines').click();
  await page.keyboard.type('typed');
  await eventually(() => assert.equal(document.getText(), 'typed'));
  await setTheme('light');
  await screenshot('light');
  await setTheme('high-contrast');

  await resetWindow();
  assert.equal(existsSync(path.join(workspace, 'notes.txt')), false);
  await eventually(() => vscode.window.activeColorTheme.kind === vscode.ColorThemeKind.Dark);
});

it('reaches the visible webview', async () => {
  for (const name of ['hidden', 'shown']) {
    const panel = vscode.window.createWebviewPanel('test', name, vscode.ViewColumn.One, {
      retainContextWhenHidden: true,
    });
    panel.webview.html = `<button>${name}</button>`;
    await webviewFrame(`text=${name}`);
  }
  assert.equal(await (await webviewFrame()).locator('button').innerText(), 'shown');
  await (await webviewFrame()).locator('button').click();
  await palette('View: Close All Editors');
  await eventually(() => vscode.window.tabGroups.activeTabGroup.tabs.length === 0);
});
