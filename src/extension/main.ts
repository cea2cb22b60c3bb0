import * as vscode from 'vscode';
import { registerAgentTools } from './agent-tools';
import { registerAnnotations } from './annotations';
import type { Services } from './api';
import { registerCluster } from './cluster';
import { registerPaging } from './documents/paging';
import { registerPalette } from './palette';
import { FindingCursor } from './palette/finding-cursor';
import { registerPanel } from './panel';
import { openAtStart, registerRunCommands } from './runs/commands';
import { RunManager } from './runs/manager';
import { registerScripts } from './scripts';
import { registerSharing } from './sharing';
import { registerStatusBar } from './status-bar';
import { registerTesting } from './testing';
import { registerUnits } from './units';
import { createWorkbench } from './workbench';

/** Registers everything and starts nothing. The result is for the real-window tests. */
export function activate(context: vscode.ExtensionContext): Services {
  const log = vscode.window.createOutputChannel('Inquest', { log: true });
  const runs = new RunManager(context, log);
  const cursor = new FindingCursor();
  context.subscriptions.push(log, runs, cursor);
  const workbench = createWorkbench({ context, log, runs }, (plain) => cursor.follow(plain, runs));
  const services = { context, log, runs, workbench };
  registerRunCommands(services);
  registerPaging(services);
  registerPalette(services, cursor);
  registerStatusBar(services);
  registerTesting(services);
  registerAnnotations(services);
  registerScripts(services, registerUnits(services));
  registerSharing(services);
  registerAgentTools(services);
  registerPanel(services, cursor);
  registerCluster(services);
  openAtStart(services);
  return services;
}
