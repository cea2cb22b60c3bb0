import { existsSync } from 'node:fs';
import path from 'node:path';
import * as vscode from 'vscode';
import type { TriageRequest } from '../../core/model/run';
import { pathWithin, samplePath } from './locations';

const SIGNATURES = '.inquest/signatures.yaml';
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
  const sampleSources = samplePath(context, 'workspace');
  const needsSampleSources =
    pathWithin(samplePath(context, 'run'), runPath) === '' &&
    !roots.some((root) => pathWithin(root, sampleSources) !== undefined);
  const sourceRoots = needsSampleSources ? [...roots, sampleSources] : roots;
  return {
    sourceRoots,
    signatureFiles: sourceRoots
      .map((root) => path.join(root, SIGNATURES))
      .filter((file) => existsSync(file)),
    installPaths,
  };
}

/** Calls back once edits to sources, signatures, settings or the list of folders have settled. */
export function watchWorkspace(onChange: () => void): vscode.Disposable {
  let timer: NodeJS.Timeout | undefined;
  const changed = (): void => {
    clearTimeout(timer);
    timer = setTimeout(onChange, SETTLE_MS);
  };
  const signatures = vscode.workspace.createFileSystemWatcher(`**/${SIGNATURES}`);
  return vscode.Disposable.from(
    signatures,
    signatures.onDidCreate(changed),
    signatures.onDidChange(changed),
    signatures.onDidDelete(changed),
    vscode.workspace.onDidChangeWorkspaceFolders(changed),
    vscode.workspace.onDidRenameFiles(changed),
    vscode.workspace.onDidDeleteFiles(changed),
    vscode.workspace.onDidSaveTextDocument(({ uri }) => {
      if (vscode.workspace.getWorkspaceFolder(uri) || uri.path.includes(SAMPLE_SOURCES)) changed();
    }),
    vscode.workspace.onDidChangeConfiguration((event) => {
      if (event.affectsConfiguration('inquest.systemd.installPaths')) changed();
    }),
    { dispose: () => clearTimeout(timer) },
  );
}
