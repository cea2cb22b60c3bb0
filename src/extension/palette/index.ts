import * as vscode from 'vscode';
import { shortPosition } from '../../core/model/short-place';
import { type Finding, LATE_REQUESTS_RULE } from '../../core/model/findings';
import type { Triage } from '../../core/model/run';
import { shorten } from '../../core/model/text';
import type { OpenRun } from '../api';
import { inform } from '../notify';
import { describeEnding, distinctTitles, hasFailure } from '../panel/wording';
import { plainText } from '../plain-text';
import { openSource, registerCommands, type Shell } from '../shell';
import { registerAroundLine } from './around-line';
import { findingsOfRule, chooseAndShow } from './choose-finding';
import type { FindingCursor } from './finding-cursor';
import { showSlowApiCalls } from './slow-calls';
import { registerTour } from './tour';

/** The questions that can be put to a run. Each asks for a run when none is open. */
export function registerPalette(shell: Shell, cursor: FindingCursor): void {
  const { runs, workbench } = shell;
  const withRun = (act: (run: OpenRun, triage: Triage) => unknown) => async () => {
    const run = await runs.pick();
    if (run?.triage) await act(run, run.triage);
  };
  const showPicked = (pick: (run: OpenRun) => Finding | undefined): (() => Promise<void>) =>
    withRun((run, triage) => {
      const finding = pick(run);
      if (finding) return workbench.showFinding(run, finding.id);
      inform(`${run.name}: ${describeEnding(triage)} No known fault was found.`);
    });
  registerCommands(shell, {
    explainFailure: showPicked((run) => run.triage?.findings[0]),
    nextFinding: showPicked((run) => cursor.neighbour(run, 1)),
    previousFinding: showPicked((run) => cursor.neighbour(run, -1)),
    goToFailedTest: withRun((run, triage) => goToFailedTest(shell, run, triage)),
    showTimeline: withRun((run) => workbench.showRecords(run, { focus: 'timeline' })),
    queryRecords: withRun((run) => workbench.showRecords(run, { focus: 'query' })),
    showSlowApiCalls: withRun((run) => showSlowApiCalls(shell, run)),
    classifyLateRequests: withRun((run) => {
      const findings = findingsOfRule(run, LATE_REQUESTS_RULE);
      if (findings.length > 0) return chooseAndShow(shell, run, findings, 'API server shutdowns');
      inform(
        `${run.name} shows no API server shutdown. ` +
          "It would take the server's log, its audit log or a LateConnections event to see one.",
      );
    }),
  });
  registerAroundLine(shell);
  registerTour(shell);
}

async function goToFailedTest({ runs }: Shell, run: OpenRun, triage: Triage): Promise<void> {
  if (triage.tests.length === 0) return inform(`${run.name} holds no test report.`);
  const titles = distinctTitles(triage.tests.filter(hasFailure));
  const choices = triage.tests.filter(hasFailure).map((test) => ({
    label: `$(${test.status === 'failed' ? 'error' : 'warning'}) ${plainText(titles.get(test)!)}`,
    // The whole name, so that it is found by its tags and by the words that the label leaves out.
    description: plainText(
      [test.source && shortPosition(test.source), titles.get(test) !== test.name && test.name]
        .filter(Boolean)
        .join(' · '),
    ),
    detail: plainText(shorten(test.reason?.text ?? '', 200)),
    test,
  }));
  if (choices.length === 0) return inform(`No test failed in ${run.name}.`);
  const choice =
    choices.length > 1
      ? await vscode.window.showQuickPick(choices, {
          placeHolder: 'Go to a failed test, by name, tag or reason',
          matchOnDescription: true,
          matchOnDetail: true,
        })
      : choices[0];
  if (!choice) return;
  if (choice.test.source) return openSource(choice.test.source);
  await runs.reveal(run, choice.test.reason ?? choice.test);
  inform('This workspace does not define the test, so the line that says why it failed is shown.');
}
