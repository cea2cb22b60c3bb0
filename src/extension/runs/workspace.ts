import { existsSync } from 'node:fs';
import path from 'node:path';
import * as vscode from 'vscode';
import { SIGNATURES_PATH } from '../../core';
import type { TriageRequest } from '../../core/model/run';
import { pathWithin } from './locations';
import { sampleAt, sampleSources } from './samples';

const SAMPLE_SOURCES = 'media/sample/workspace';
const SETTLE_MS = 600;

/** What the analysis of a run needs to know of the workspace. */
export function describeWorkspace(
  context: vscode.ExtensionContext,
  runPath: string,
): TriageRequest {
  const folders = (vscode.workspace.workspaceFolders ?? []).filter(
    (folder) => folder.uri.scheme === 'file',
  );
  const roots = folders.map((folder) => folder.uri.fsPath);
  const installPaths: Record<string, string> = {};
  for (const folder of folders) {
    const settings = vscode.workspace.getConfiguration('inquest', folder.uri);
    Object.assign(installPaths, settings.get('systemd.installPaths'));
  }
  const ownSources = sampleSources(context);
  const needsOwnSources =
    sampleAt(context, runPath) && !roots.some((root) => pathWithin(root, ownSources) !== undefined);
  const sourceRoots = needsOwnSources ? [...roots, ownSources] : roots;
  return {
    sourceRoots,
    signatureFiles: sourceRoots
      .map((root) => path.join(root, SIGNATURES_PATH))
      .filter((file) => existsSync(file)),
    installPaths,
  };
}

/**
 * Calls back once changes to the workspace have settled. Edits to sources can only move a run's
 * marks; anything else can change its findings.
 */
export function watchWorkspace(onChange: (onlySources: boolean) => void): vscode.Disposable {
  let timer: NodeJS.Timeout | undefined;
  let onlySources = true;
  const edited = (): void => {
    clearTimeout(timer);
    timer = setTimeout(() => {
      onChange(onlySources);
      onlySources = true;
    }, SETTLE_MS);
  };
  const changed = (): void => {
    onlySources = false;
    edited();
  };
  // A folder that comes or goes with its files, as in a checkout, is reported without them.
  const signatures = vscode.workspace.createFileSystemWatcher(
    `{**/.inquest,**/${SIGNATURES_PATH}}`,
  );
  return vscode.Disposable.from(
    signatures,
    signatures.onDidCreate(changed),
    signatures.onDidChange(changed),
    signatures.onDidDelete(changed),
    vscode.workspace.onDidChangeWorkspaceFolders(changed),
    vscode.workspace.onDidRenameFiles(edited),
    vscode.workspace.onDidDeleteFiles(edited),
    vscode.workspace.onDidSaveTextDocument(({ uri }) => {
      if (vscode.workspace.getWorkspaceFolder(uri) || uri.path.includes(SAMPLE_SOURCES)) edited();
    }),
    vscode.workspace.onDidChangeConfiguration((event) => {
      if (event.affectsConfiguration('inquest.systemd.installPaths')) changed();
    }),
    { dispose: () => clearTimeout(timer) },
  );
}
