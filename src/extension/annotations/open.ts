import type * as vscode from 'vscode';
import type { Services } from '../api';
import { registerCommands } from '../shell';
import type { Annotation } from './annotation';

export const OPEN_COMMAND = 'inquest.openAnnotation';

interface Target {
  run: string;
  finding?: string;
  test?: string;
}

/** Opens the finding, or the test's report where there is none. */
export function openCommand({ run, finding, test }: Annotation): vscode.Command {
  const target: Target = { run: run.path, finding: finding?.id, test: test?.id };
  const title = finding ? 'Open the finding' : 'Open the report';
  return { title, command: OPEN_COMMAND, arguments: [target] };
}

export function registerOpen(services: Services): void {
  const { runs, workbench } = services;
  registerCommands(services, {
    async openAnnotation(target: Target) {
      const run = runs.get(target.run);
      if (!run) return;
      runs.select(run);
      const test = run.triage?.tests.find(({ id }) => id === target.test);
      if (target.finding) await workbench.showFinding(run, target.finding);
      else if (test) await runs.reveal(run, test.reason ?? test);
    },
  });
}
