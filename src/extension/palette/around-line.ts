import * as vscode from 'vscode';
import type { Position } from '../../core/model/records';
import type { OpenRun } from '../api';
import { parseAddress, fileLine } from '../documents/address';
import { inform } from '../notify';
import { baseName } from '../panel/wording';
import { pathWithin } from '../runs/locations';
import { registerCommands, setContext, type Shell } from '../shell';

interface Line {
  run: OpenRun;
  position: Position;
}

/** "Show What Happened Around This Line", from an editor or a row of the panel. */
export function registerAroundLine(shell: Shell): void {
  const markRunFile = (): void => setContext('isRunFile', lineUnderCursor(shell) !== undefined);
  shell.context.subscriptions.push(
    vscode.window.onDidChangeActiveTextEditor(markRunFile),
    shell.runs.onDidChange(markRunFile),
  );
  registerCommands(shell, {
    showAroundLine: async (item?: Partial<Line>) => {
      const { run, position } = item ?? {};
      const line = run && position ? { run, position } : await findLine(shell);
      if (line) await showAround(shell, line);
    },
  });
}

async function showAround({ runs, workbench }: Shell, { run, position }: Line): Promise<void> {
  const record = await run.engine.record(position);
  if (record?.time == null) {
    const name = baseName(position.file);
    return inform(`Line ${position.line} of ${name} is not part of a record with a time.`);
  }
  runs.select(run);
  await workbench.showRecords(run, { query: '', around: position });
}

async function findLine(shell: Shell): Promise<Line | undefined> {
  const { runs } = shell;
  runs.restore();
  const uri = vscode.window.activeTextEditor?.document.uri;
  const holder = runs.all.find((run) => uri && pathWithin(run.path, uri.fsPath) !== undefined);
  if (holder) await runs.open(holder.path);
  const line = lineUnderCursor(shell);
  if (line) return line;
  const message = 'Put the cursor on a line of a log in an open run first.';
  const offers = uri?.scheme === 'file' && !holder ? ['Open This File as a Run'] : [];
  void vscode.window.showInformationMessage(message, ...offers).then(async (answer) => {
    if (answer && uri && (await runs.open(uri.fsPath))) {
      await vscode.commands.executeCommand('inquest.showAroundLine');
    }
  });
  return undefined;
}

function lineUnderCursor({ runs }: Shell): Line | undefined {
  const editor = vscode.window.activeTextEditor;
  if (!editor) return undefined;
  const { uri } = editor.document;
  const { line } = editor.selection.active;
  const address = parseAddress(uri);
  for (const run of runs.all) {
    if (address?.run === run.path) {
      return { run, position: { file: address.file, line: fileLine(address, line) } };
    }
    const relative = uri.scheme === 'file' ? pathWithin(run.path, uri.fsPath) : undefined;
    // A run that is one file names that file by its base name.
    const file = relative === '' ? baseName(uri.path) : relative;
    if (file && run.triage?.files.some((info) => info.path === file)) {
      return { run, position: { file, line: line + 1 } };
    }
  }
  return undefined;
}
