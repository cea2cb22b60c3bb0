import path from 'node:path';
import * as vscode from 'vscode';
import { plainText } from '../plain-text';
import type { SampleRun } from './samples';

type Choice = vscode.QuickPickItem & { path?: string; browse?: 'folder' | 'file' };

/** Asks for a run to open. Windows and Linux have no dialog that takes both files and folders. */
export async function chooseRunPath(
  recent: readonly string[],
  samples: readonly SampleRun[],
  placeHolder = 'Open the artifacts of a CI run',
): Promise<string | undefined> {
  const choices: Choice[] = [
    {
      label: '$(folder-opened) Folder…',
      description: 'a downloaded artifacts folder',
      browse: 'folder',
    },
    {
      label: '$(file-zip) Archive or File…',
      description: 'zip, tar, gzip, xz, zstd, or one log',
      browse: 'file',
    },
    ...samples.map(({ name, ...sample }) => ({ label: `$(beaker) ${name}`, ...sample })),
    { label: 'recently opened', kind: vscode.QuickPickItemKind.Separator },
    ...recent
      .filter((run) => !samples.some((sample) => sample.path === run))
      .map((run) => ({
        label: `$(history) ${plainText(path.basename(run))}`,
        description: plainText(path.dirname(run)),
        path: run,
      })),
  ];
  const choice = await vscode.window.showQuickPick(choices, {
    placeHolder,
    matchOnDescription: true,
  });
  if (!choice?.browse) return choice?.path;
  const picked = await vscode.window.showOpenDialog({
    title: 'Open Run',
    openLabel: 'Open Run',
    canSelectFolders: choice.browse === 'folder',
    canSelectFiles: choice.browse === 'file',
  });
  return picked?.[0]?.fsPath;
}
