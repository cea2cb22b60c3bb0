import * as vscode from 'vscode';
import { errorMessage } from '../../core/model/errors';
import type { OpenRun } from '../api';
import { isAbort } from '../engine/engine-process';
import { chooseAndShow } from '../palette/choose-finding';
import { registerCommands, type Shell } from '../shell';
import { PublishedRun } from './published-run';

/** Shows the active run's results in the Testing view. Nothing there can be run. */
export function registerTesting(shell: Shell): void {
  const { context, log, runs } = shell;
  let controller: vscode.TestController | undefined;
  let published: PublishedRun | undefined;

  async function publish(group?: vscode.TestItem): Promise<void> {
    await (group ? published?.locate(group) : published?.publish())?.catch((error: unknown) => {
      if (!isAbort(error)) log.error(`Could not publish test results: ${errorMessage(error)}`);
    });
  }

  function update(): void {
    const run: OpenRun | undefined = runs.active;
    const triage = run?.state === 'ready' && run.triage?.tests.length ? run.triage : undefined;
    if (triage && published?.run === run && published?.update(triage)) return;
    published?.remove();
    published = undefined;
    if (!run || !triage) {
      // Without a controller, the Testing view stays out of the activity bar.
      controller?.dispose();
      controller = undefined;
      return;
    }
    if (!controller) {
      controller = vscode.tests.createTestController('inquest', 'Inquest');
      controller.resolveHandler = (group) => group && publish(group);
    }
    published = new PublishedRun(controller, run, triage);
    void publish();
  }

  context.subscriptions.push(runs.onDidChange(update), { dispose: () => controller?.dispose() });
  registerCommands(shell, {
    showTestFindings: (item: vscode.TestItem) => {
      const test = published?.findTest(item);
      if (!published || !test) return vscode.commands.executeCommand('inquest.explainFailure');
      const findings = published.listFindings(test);
      if (findings.length === 0) return runs.reveal(published.run, test.reason ?? test);
      return chooseAndShow(shell, published.run, findings, 'Findings about this test');
    },
  });
}
