import * as vscode from 'vscode';
import type { SourcePlace } from '../core/model/places';
import type { Services } from './api';
import { columnForText } from './columns';
import { isAbort } from './engine/engine-process';
import { reportError } from './notify';
import type { RunManager } from './runs/manager';

/** The services, for the parts that also manage runs. */
export interface Shell extends Services {
  runs: RunManager;
}

/** Registers `inquest.NAME` for each handler. A handler that throws gives one clear message. */
export function registerCommands(
  { context, log }: Pick<Services, 'context' | 'log'>,
  handlers: Record<string, (...args: never[]) => unknown>,
): void {
  for (const [name, handler] of Object.entries(handlers)) {
    const guarded = async (...args: never[]): Promise<void> => {
      try {
        await handler(...args);
      } catch (error) {
        if (!isAbort(error)) reportError(log, error);
      }
    };
    context.subscriptions.push(vscode.commands.registerCommand(`inquest.${name}`, guarded));
  }
}

/** Sets `inquest.NAME` for the `when` clauses of package.json. */
export function setContext(name: string, value: boolean): void {
  void vscode.commands.executeCommand('setContext', `inquest.${name}`, value);
}

export function sourceLocation(place: SourcePlace): vscode.Location {
  const { root, file, line, column, endLine, endColumn } = place;
  return new vscode.Location(
    vscode.Uri.joinPath(vscode.Uri.file(root), file),
    new vscode.Range(line - 1, column - 1, endLine - 1, endColumn - 1),
  );
}

export async function openSource(place: SourcePlace): Promise<void> {
  const { uri, range } = sourceLocation(place);
  await vscode.window.showTextDocument(uri, {
    selection: new vscode.Range(range.start, range.start),
    viewColumn: columnForText(),
  });
}
