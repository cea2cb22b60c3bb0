import * as vscode from 'vscode';
import { registerAnnotations } from './annotations';
import type { Services } from './api';
import { openAtStart, registerRunCommands } from './runs/commands';
import { RunManager } from './runs/manager';
import { registerScripts } from './scripts';
import { registerSharing } from './sharing';
import { registerUnits } from './units';
import { createWorkbench } from './workbench';

/** Registers everything and starts nothing. The result is for the real-window tests. */
export function activate(context: vscode.ExtensionContext): Services {
  const log = vscode.window.createOutputChannel('Inquest', { log: true });
  const runs = new RunManager(context, log);
  context.subscriptions.push(log, runs);
  const services = { context, log, runs, workbench: createWorkbench({ context, log, runs }) };
  registerRunCommands(services);
  registerAnnotations(services);
  registerUnits(services);
  registerScripts(services);
  registerSharing(services);
  openAtStart(services);
  return services;
}
