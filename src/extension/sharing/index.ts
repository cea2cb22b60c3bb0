import { registerCommands, type Shell } from '../shell';
import { openRuns, registerAcrossRuns } from './across-runs';
import { copyTriageSummary, exportFindings, exportRecords } from './exports';
import { PassingComparison } from './passing-run';
import { saveQueryAsSignature } from './save-signature';
import { registerSignatureDiagnostics } from './signature-diagnostics';

/** Comparing runs, known failures, and taking results out of the editor. */
export function registerSharing(shell: Shell): void {
  const comparison = new PassingComparison(shell);
  shell.context.subscriptions.push(comparison);
  registerAcrossRuns(shell);
  registerSignatureDiagnostics(shell);
  registerCommands(shell, {
    openRuns: (target?: unknown) => openRuns(shell, target),
    compareWithPassingRun: (target?: unknown) => comparison.start(target),
    closeComparison: () => comparison.clear(),
    saveQueryAsSignature: () => saveQueryAsSignature(shell),
    copyTriageSummary: (target?: unknown) => copyTriageSummary(shell, target),
    exportFindings: (target?: unknown) => exportFindings(shell, target),
    exportRecords: (target?: unknown) => exportRecords(shell, target),
  });
}
