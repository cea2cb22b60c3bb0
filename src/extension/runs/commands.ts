import { existsSync } from 'node:fs';
import path from 'node:path';
import * as vscode from 'vscode';
import { formatBytes, plural } from '../../core/model/text';
import type { OpenRun } from '../api';
import { inform } from '../notify';
import { plainText } from '../plain-text';
import { registerCommands, type Shell } from '../shell';
import { askOnce } from './ask-once';
import { cacheDir } from './locations';
import { sampleRuns } from './samples';

const STARTED_KEY = 'inquest.openedAtStart';

export function registerRunCommands(shell: Shell): void {
  const { context, runs } = shell;
  registerCommands(shell, {
    openRun: async (target?: unknown) => {
      const location = target instanceof vscode.Uri ? target.fsPath : target;
      const runPath = typeof location === 'string' ? location : await runs.choose();
      if (runPath !== undefined) await openInPanel(shell, runPath);
    },
    openSampleRun: () => openInPanel(shell, sampleRuns(context).recorded.path),
    switchRun: async (item?: { run?: OpenRun }) => {
      runs.restore();
      if (!item?.run && runs.all.length === 1) return offerAnotherRun(runs.all[0]!);
      const run = item?.run ?? (await chooseOpenRun(shell, 'show'));
      if (run) runs.select(run);
    },
    closeRun: async (item?: { run?: OpenRun }) => {
      const run = item?.run ?? (await chooseOpenRun(shell, 'close'));
      if (run) await runs.close(run);
    },
    closeAllRuns: () => {
      runs.restore();
      if (runs.all.length === 0) inform('There is no open run to close.');
      return Promise.all(runs.all.map((run) => runs.close(run)));
    },
    reindexRun: async (item?: { run?: OpenRun }) => {
      const run = item?.run ?? (await chooseOpenRun(shell, 're-index'));
      if (run) await runs.reload(run, true);
    },
    clearCache: () => clearCache(shell),
    showLog: () => shell.log.show(),
  });
}

/** Opens the run that the window was started for, if any. */
export function openAtStart(shell: Shell): void {
  const wantsSample = vscode.workspace.workspaceFolders?.some((folder) =>
    existsSync(path.join(folder.uri.fsPath, '.inquest', 'open-sample')),
  );
  const runPath =
    process.env.INQUEST_OPEN_RUN || (wantsSample && sampleRuns(shell.context).recorded.path);
  // A reload keeps the editor's own process, and must keep what the user has opened or closed since.
  const start = `${process.ppid} ${runPath}`;
  if (!runPath || shell.context.workspaceState.get(STARTED_KEY) === start) return;
  void shell.context.workspaceState.update(STARTED_KEY, start);
  void openInPanel(shell, runPath);
}

function offerAnotherRun({ name }: OpenRun): void {
  void vscode.window
    .showInformationMessage(plainText(`${name} is the only open run.`), 'Open Another Run…')
    .then((answer) => answer && vscode.commands.executeCommand('inquest.openRun'));
}

async function openInPanel({ runs }: Shell, runPath: string): Promise<void> {
  const wasReady = runs.all.filter((run) => run.state === 'ready');
  const opening = runs.open(runPath);
  void vscode.commands.executeCommand('inquest.findings.focus');
  const run = await opening;
  // Opening a run again is how a user says that the download has changed.
  if (wasReady.some((other) => other === run) && run) await runs.reload(run, false);
}

async function chooseOpenRun({ runs }: Shell, verb: string): Promise<OpenRun | undefined> {
  runs.restore();
  if (runs.all.length === 0) inform(`There is no open run to ${verb}.`);
  if (runs.all.length <= 1) return runs.all[0];
  const choices = runs.paths
    .flatMap((runPath) => runs.get(runPath) ?? [])
    .map((run) => ({ label: plainText(run.name), description: plainText(run.path), run }));
  const placeHolder = `The run to ${verb}`;
  return (await vscode.window.showQuickPick(choices, { placeHolder }))?.run;
}

async function clearCache(shell: Shell): Promise<void> {
  const { context, log, runs } = shell;
  const keep = [...runs.paths];
  const freed = await askOnce(shell, (engine) =>
    engine.request('clearCache', { cacheDir: cacheDir(context), keep }),
  );
  const outcome =
    freed.runs === 0
      ? 'The cache holds nothing to clear.'
      : `Freed ${formatBytes(freed.bytes)}: the index of ${plural(freed.runs, 'run')}.`;
  const kept = keep.length > 0 ? ` Kept the index of ${plural(keep.length, 'open run')}.` : '';
  log.info(outcome + kept);
  inform(outcome + kept);
}
