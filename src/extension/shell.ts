import * as vscode from 'vscode';
import type { Services } from './api';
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
