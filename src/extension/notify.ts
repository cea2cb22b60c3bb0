import * as vscode from 'vscode';
import { messageOf } from '../core/model/errors';
import { plainText } from './plain-text';

/** Says something that needs no answer. */
export function inform(message: string): void {
  void vscode.window.showInformationMessage(plainText(message));
}

export function reportError(log: vscode.LogOutputChannel, error: unknown, lead = ''): void {
  log.error(error instanceof Error ? error : String(error));
  void vscode.window
    .showErrorMessage(plainText(lead + messageOf(error)), 'Show Log')
    .then((answer) => answer && log.show());
}
