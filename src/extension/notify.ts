import * as vscode from 'vscode';
import { InputError, errorMessage } from '../core/model/errors';
import { plainText } from './plain-text';

/** Says something that needs no answer. */
export function inform(message: string): void {
  void vscode.window.showInformationMessage(plainText(message));
}

/** An input error names its own file. Any other needs `lead` to say what was being done. */
export function describeError(error: unknown, lead: string): string {
  return error instanceof InputError ? error.message : lead + errorMessage(error);
}

export function reportError(log: vscode.LogOutputChannel, error: unknown, lead = ''): void {
  log.error(error instanceof Error ? error : String(error));
  void vscode.window
    .showErrorMessage(plainText(describeError(error, lead)), 'Show Log')
    .then((answer) => answer && log.show());
}
