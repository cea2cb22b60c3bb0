import assert from 'node:assert/strict';
import { afterEach, it } from 'mocha';
import * as vscode from 'vscode';
import {
  eventually,
  openRun,
  page,
  palette,
  quickPickRow,
  recordedRun,
  resetWindow,
  rowLabels,
  services,
  showViews,
  treeRow,
  webviewFrame,
} from './support';

const { executeCommand } = vscode.commands;
const objectPage = (start) => webviewFrame(`[data-object^="${start}"]`);
const activeTab = () => vscode.window.tabGroups.activeTabGroup.activeTab;

afterEach(resetWindow);

async function goTo(text, name) {
  await palette('Inquest: Go to Object');
  await page.locator('.quick-input-box input[placeholder^="Go to an object"]').fill(text);
  await quickPickRow(name).click();
}

it('goes by clicks from the failed test to its pod, to the pod that held the CPU, to the spec that made it', async () => {
  await openRun(recordedRun);
  await executeCommand('inquest.findings.focus');
  await treeRow(/indexer cannot be scheduled/).click();
  const finding = await webviewFrame('[data-finding]');
  await finding
    .locator('.conclusion')
    .getByRole('link', { name: /\/indexer-/ })
    .click();

  const pending = await objectPage('Pod indexer-');
  assert.match(await pending.locator('.facts').innerText(), /Last seen Pending[^]*Deleted/);
  assert.match(await pending.locator('.history').innerText(), /PodScheduled=False/);
  await pending.locator('.object-chip', { hasText: /^Pod batch-reserve-.*cpu 1700m/ }).click();

  const holder = await objectPage('Pod batch-reserve-');
  await holder.locator('.relations button', { hasText: 'reserves capacity' }).click();
  await eventually(() => {
    const { document, selection } = vscode.window.activeTextEditor;
    assert.equal(document.uri.scheme, 'file');
    assert.match(document.lineAt(selection.start.line).text, /It\("reserves capacity for batch/);
  });

  await holder.getByRole('button', { name: /^Back to Pod platform-\d+\/indexer-/ }).click();
  await objectPage('Pod indexer-');
});

it('puts the overview and the unwell first in the Cluster view', async () => {
  await openRun(recordedRun);
  await executeCommand('inquest.cluster.focus');
  await showViews('Cluster');
  const rows = page.locator('.pane', { has: page.locator('[aria-label="Cluster"]') });
  const labels = () => rowLabels('Cluster');
  await eventually(async () =>
    assert.deepEqual((await labels()).slice(0, 4), [
      ...['Kubernetes v1.34.3', 'Nodes', 'Unwell at the end'],
      'kube-controller-manager-control-plane',
    ]),
  );
  await treeRow('Unwell at the end').click();
  await rows.locator('.monaco-list-row', { hasText: /^kube-system/ }).click();
  await rows.locator('.monaco-list-row', { hasText: /^Pod\d had trouble, of 4/ }).click();
  await eventually(async () => {
    const shown = await labels();
    assert.equal(shown[shown.indexOf('Pod') + 1], 'kube-controller-manager-control-plane');
  });
  await treeRow(/^kube-controller-manager-control-planeCrashLoopBackOff/).click();
  await objectPage('Pod kube-controller-manager');
});

it('shows any two revisions in the diff editor, and a log across restarts', async () => {
  await openRun(recordedRun);
  await goTo('po controller-man', 'kube-controller-manager-control-plane');
  const pod = await objectPage('Pod kube-controller-manager');
  await pod.locator('.happening', { hasText: 'restartCount 0 → 1' }).getByRole('checkbox').check();
  await pod.locator('.happening', { hasText: 'restartCount 2 → 3' }).getByRole('checkbox').check();
  await pod.locator('vscode-button', { hasText: 'Compare Ticked' }).click();
  await eventually(() => activeTab()?.input instanceof vscode.TabInputTextDiff);
  const { original, modified } = activeTab().input;
  const [older, newer] = await Promise.all(
    [original, modified].map((uri) => vscode.workspace.openTextDocument(uri)),
  );
  assert.equal(newer.languageId, 'yaml');
  assert.match(older.getText(), /restartCount: 1\n/);
  assert.match(newer.getText(), /restartCount: 3\n/);
  assert.doesNotMatch(newer.getText(), /managedFields|resourceVersion/);

  await pod.locator('vscode-button', { hasText: 'Open Log' }).click();
  await eventually(() => {
    const { document } = vscode.window.activeTextEditor;
    assert.equal(document.languageId, 'log');
    assert.match(document.getText(), /^==> kube-controller-manager: /);
  });
  await pod.locator('.object-chip', { hasText: 'Node control-plane' }).click();
  await objectPage('Node control-plane');

  await executeCommand('inquest.closeAllRuns');
  await eventually(() => vscode.window.tabGroups.all.every(({ tabs }) => tabs.length === 0));
});

it('opens a finding on the timeline with lanes for its tests and objects, and links a record', async () => {
  const run = await openRun(recordedRun);
  const { workbench } = await services();
  await workbench.showFinding(
    run,
    run.triage.findings.find(({ rule }) => rule === 'unschedulable-pod').id,
  );
  const finding = await webviewFrame('[data-finding]');
  await finding.locator('vscode-button', { hasText: 'Show in Timeline' }).click();
  const records = await webviewFrame('.timeline');
  const mark = (lane, name) =>
    records.getByRole('group', { name: lane }).getByRole('button', { name });
  await mark('Its tests', /reserves capacity/).waitFor();
  await mark('Its tests', /runs the search indexer/).waitFor();
  await mark('Conditions', /^PodScheduled=False/).waitFor();
  await mark(/^Pod indexer-/, /^Pending/).waitFor();
  await mark(/^Pod batch-reserve-/, /^Running/)
    .last()
    .click();
  await objectPage('Pod batch-reserve-');

  await workbench.showRecords(run, { query: 'verb:create resource:deployments name:mailer' });
  await records.locator('[data-painted$="name:mailer"] #record-0').click();
  await records.locator('.detail .object-chip', { hasText: 'Deployment mailer' }).click();
  await objectPage('Deployment mailer');
});
