// What a test does through the extension API.
import { existsSync, readFileSync, readdirSync, rmSync, statSync } from 'node:fs';
import path from 'node:path';
import * as vscode from 'vscode';
import type { OpenRun, Services } from '../../../src/extension/api';
import { sampleSources, writeFiles } from './files';
import { eventually, page, showViews } from './ui';

const { executeCommand } = vscode.commands;

/** The window's folder: a copy of media/sample/workspace. */
export const workspace = vscode.workspace.workspaceFolders![0]!.uri.fsPath;

export function extension(): vscode.Extension<Services> {
  return vscode.extensions.getExtension('inquest.inquest')!;
}

/** The extension's exports. Activates it. */
export async function services(): Promise<Services> {
  return extension().activate();
}

/** Opens a run and waits until it is indexed. */
export async function openRun(runPath: string): Promise<OpenRun> {
  const run = await (await services()).runs.open(runPath);
  if (!run) throw new Error(`${runPath} did not open`);
  return run;
}

/** Shows a file, named absolutely or relative to the workspace. */
export async function openFile(file: string): Promise<vscode.TextEditor> {
  const uri = vscode.Uri.file(path.resolve(workspace, file));
  return vscode.window.showTextDocument(uri, { preview: false });
}

const originalSettings = new Map<string, unknown>();

/** Changes a user setting until the next `resetWindow`. */
export async function setSetting(key: string, value: unknown): Promise<void> {
  const settings = vscode.workspace.getConfiguration();
  if (!originalSettings.has(key)) originalSettings.set(key, settings.inspect(key)?.globalValue);
  await settings.update(key, value, vscode.ConfigurationTarget.Global);
}

const themes = {
  dark: { name: 'Default Dark Modern', className: 'vs-dark' },
  light: { name: 'Default Light Modern', className: 'vs' },
  'high-contrast': { name: 'Default High Contrast', className: 'hc-black' },
};

export async function setTheme(theme: keyof typeof themes): Promise<void> {
  await setSetting('workbench.colorTheme', themes[theme].name);
  await page.locator(`.monaco-workbench.${themes[theme].className}`).waitFor();
}

/** Closes runs, editors and popups, and restores settings and the workspace. Precedes each file. */
export async function resetWindow(): Promise<void> {
  await executeCommand('workbench.action.closeQuickOpen');
  await executeCommand('notifications.clearAll');
  await closeEditors();
  if (await page.locator('.part.sidebar h2:visible', { hasText: 'Inquest' }).count())
    await showViews('Runs', 'Findings');
  await closeRuns();
  await executeCommand('workbench.action.editorLayoutSingle');
  for (const [key, value] of originalSettings) await setSetting(key, value);
  originalSettings.clear();
  restoreWorkspace();
  await executeCommand('workbench.action.closePanel');
  await executeCommand('workbench.action.closeAuxiliaryBar');
  await executeCommand('notifications.clearAll');
}

async function closeEditors(): Promise<void> {
  const tabs = () => vscode.window.tabGroups.all.flatMap((group) => group.tabs);
  for (const document of vscode.workspace.textDocuments.filter(({ isDirty }) => isDirty)) {
    await vscode.window.showTextDocument(document);
    await executeCommand('workbench.action.revertAndCloseActiveEditor');
  }
  await executeCommand('workbench.action.closeAllEditors');
  await eventually(() => tabs().length === 0);
}

async function closeRuns(): Promise<void> {
  if (!extension().isActive) return;
  for (const run of [...extension().exports.runs.all])
    await executeCommand('inquest.closeRun', { run });
}

/** Touches only what differs, so that open documents and watchers see no needless change. */
function restoreWorkspace(): void {
  const list = (folder: string) => readdirSync(folder, { recursive: true, encoding: 'utf8' });
  for (const name of list(workspace).filter(
    (name) => !existsSync(path.join(sampleSources, name)),
  )) {
    rmSync(path.join(workspace, name), { recursive: true, force: true });
  }
  for (const name of list(sampleSources).filter((name) =>
    statSync(path.join(sampleSources, name)).isFile(),
  )) {
    const original = readFileSync(path.join(sampleSources, name));
    const copy = path.join(workspace, name);
    if (!existsSync(copy) || !original.equals(readFileSync(copy))) {
      writeFiles(workspace, { [name]: original });
    }
  }
}
