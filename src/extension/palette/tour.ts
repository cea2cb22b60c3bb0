import * as vscode from 'vscode';
import { inform } from '../notify';
import { sampleRuns } from '../runs/samples';
import { registerCommands, setContext, type Shell } from '../shell';
import { findingsOfRule } from './choose-finding';

/** The walkthrough's buttons. They act on the made-up run, whichever run is active. */
export function registerTour(shell: Shell): void {
  const { context, runs, workbench } = shell;
  registerCommands(shell, {
    showWalkthrough: async () => {
      const open = (): Thenable<unknown> =>
        vscode.commands.executeCommand(
          'workbench.action.openWalkthrough',
          `${context.extension.id}#tour`,
        );
      // The first call in a window can come before VS Code has loaded the walkthroughs of
      // extensions, and then shows its own.
      await open();
      await open();
    },
    showSampleFinding: async (rule: string) => {
      const run = await runs.open(sampleRuns(context).madeUp.path);
      if (!run) return;
      const [finding] = findingsOfRule(run, rule);
      if (!finding) return inform(`The made-up run has no ${rule} finding.`);
      await workbench.showFinding(run, finding.id);
      setContext(`toured.${rule}`, true);
    },
  });
}
