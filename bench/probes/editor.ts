// Runs in the extension host of a real window, as its test suite.
import { writeFileSync } from 'node:fs';
import { monitorEventLoopDelay } from 'node:perf_hooks';
import { setTimeout as pause } from 'node:timers/promises';
import * as vscode from 'vscode';
import type { Services } from '../../src/extension/api';

/** Long enough for the window's own start-up, or the panel's first drawing, to end. */
const SETTLE_MS = 4000;

export async function run(): Promise<void> {
  const extension = vscode.extensions.getExtension<Services>('inquest.inquest')!;
  await pause(SETTLE_MS);
  if (extension.isActive) throw new Error('The extension started before it was asked to.');
  const cpuBefore = process.cpuUsage();
  const started = performance.now();
  const { runs } = await extension.activate();
  const activationMs = performance.now() - started;
  const { user, system } = process.cpuUsage(cpuBefore);
  const activationCpuMs = (user + system) / 1000;

  const delay = monitorEventLoopDelay({ resolution: 1 });
  delay.enable();
  await vscode.commands.executeCommand('inquest.openRun', process.env.BENCH_RUN);
  await pause(SETTLE_MS);
  delay.disable();
  const records = runs.active?.triage?.records.audit;
  const result = { activationMs, activationCpuMs, stallMs: delay.max / 1e6, records };
  writeFileSync(process.env.BENCH_RESULT!, JSON.stringify(result));
}
