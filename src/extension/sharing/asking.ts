import * as vscode from 'vscode';
import { faultOfQuery } from '../../core';
import type { Selection } from '../../core/model/run';
import type { OpenRun, Services } from '../api';
import { plainText } from '../plain-text';

/** The path that a command was given. A menu passes other things. */
export function givenPath(target: unknown): string | undefined {
  if (target instanceof vscode.Uri) return target.fsPath;
  return typeof target === 'string' ? target : undefined;
}

/** What the records view shows, or else a query that the user types or corrects. */
export async function askForSelection(
  { workbench }: Services,
  run: OpenRun,
  { title, allowAll, typed }: { title: string; allowAll: boolean; typed?: string },
): Promise<Selection | undefined> {
  const current = workbench.currentSelection(run);
  const isUsable = current && !faultOfQuery(current.query);
  if (isUsable && (allowAll || current.query.trim() !== '')) return current;
  const query = await vscode.window.showInputBox({
    title,
    value: current?.query || typed,
    prompt: allowAll
      ? 'A query, or nothing for every record.'
      : 'The query that finds the failure.',
    placeHolder: 'source:log "connection refused"',
    ignoreFocusOut: true,
    validateInput: (text) => {
      const fault = !allowAll && text.trim() === '' ? 'Type a query.' : faultOfQuery(text)?.message;
      return fault && plainText(fault);
    },
  });
  return query === undefined ? undefined : { ...current, query };
}

/** Shows progress with a Cancel button, which aborts the signal. */
export function cancellably<Result>(
  title: string,
  work: (
    signal: AbortSignal,
    progress: vscode.Progress<{ message?: string; increment?: number }>,
  ) => Promise<Result>,
): Thenable<Result> {
  const location = vscode.ProgressLocation.Notification;
  return vscode.window.withProgress(
    { location, title: plainText(title), cancellable: true },
    (progress, token) => {
      const controller = new AbortController();
      token.onCancellationRequested(() => controller.abort());
      return work(controller.signal, progress);
    },
  );
}
