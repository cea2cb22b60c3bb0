import { registerCommands, type Shell } from '../shell';
import { openRuns, registerAcrossRuns } from './across-runs';
import { PassingComparison } from './passing-run';
import { registerSignatureDiagnostics } from './signature-diagnostics';

/** Comparing runs, known failures, and taking results out of the editor. */
export function registerSharing(shell: Shell): void {
  const comparison = new PassingComparison(shell);
  shell.context.subscriptions.push(comparison);
  registerAcrossRuns(shell);
  registerSignatureDiagnostics(shell);
  // Loaded on first use: their YAML and stream libraries would slow activation.
  const exporting = (): Promise<typeof import('./exports')> => import('./exports');
  registerCommands(shell, {
    openRuns: (target?: unknown) => openRuns(shell, target),
    compareWithPassingRun: (target?: unknown) => comparison.start(target),
    closeComparison: () => comparison.clear(),
    saveQueryAsSignature: async () =>
      (await import('./save-signature')).saveQueryAsSignature(shell),
    copyTriageSummary: async () => (await exporting()).copyTriageSummary(shell),
    exportFindings: async (target?: unknown) => (await exporting()).exportFindings(shell, target),
    exportRecords: async (target?: unknown) => (await exporting()).exportRecords(shell, target),
  });
}
