import assert from 'node:assert/strict';
import { readFileSync, readdirSync, rmSync } from 'node:fs';
import path from 'node:path';
import { beforeEach, it } from 'mocha';
import * as vscode from 'vscode';
import { junit, twelveRuns, twin } from '../support/many-runs';
import madeUpSecrets from '../unit/sharing/fixtures/made-up-secrets.json';
import {
  eventually,
  found,
  notification,
  openFile,
  openRun,
  page,
  palette,
  quickPickRow,
  resetWindow,
  screenshot,
  services,
  setSetting,
  tempFolder,
  treeRow,
  webviewFrame,
  workspace,
  writeFiles,
} from './support';

const { executeCommand } = vscode.commands;
const signatureFile = path.join(workspace, '.inquest', 'signatures.yaml');

async function answer(prompt: string, text: string) {
  await page.locator('.quick-input-widget', { hasText: prompt }).waitFor();
  await page.locator('.quick-input-box input').fill(text);
  await page.keyboard.press('Enter');
}

beforeEach(resetWindow);

it('groups a folder of runs, and opens a finding from a group', async () => {
  await services();
  await executeCommand('inquest.openRuns', vscode.Uri.file(tempFolder(twelveRuns())));
  await page.locator('.pane-header', { hasText: '3 distinct failures in 12 runs' }).waitFor();
  await treeRow(/4× .*indexer/).click();
  await treeRow(/2026-03-20 .*AWS · run-5/).click();
  const frame = await webviewFrame();
  await frame
    .getByText(/indexer/)
    .first()
    .waitFor();
  await page.mouse.move(900, 10);
  await screenshot('across-runs');
}).timeout(240_000);

it('puts an unknown failure first against a passing run, and opens its line', async () => {
  await openRun(tempFolder(twin(3, false), 'green'));
  const red = await openRun(tempFolder(twin(4, true), 'red'));
  await palette('Inquest: Compare with Passing Run');
  await quickPickRow(/green.*no test failed/).click();
  const rows = page
    .locator('.pane', { hasText: 'What red has that green lacks' })
    .locator('.monaco-list-row');
  // A tree reuses its elements, so their order in the page is not the order that is shown.
  const unknown = rows.filter({ hasText: 'write-ahead segment 1' });
  const place = async (row) => Number(await row.getAttribute('data-index'));
  const heading = rows.filter({ hasText: 'New error messages' });
  await eventually(async () => assert.equal(await place(unknown), (await place(heading)) + 1));
  await unknown.click();
  await eventually(() => {
    const { document, selection } = vscode.window.activeTextEditor!;
    assert.match(
      document.lineAt(selection.start.line).text,
      /write-ahead segment 1 has a bad checksum/,
    );
  });
  await screenshot('what-is-new');
  await (await services()).runs.close(red);
  await page.getByText('What red has that green lacks').waitFor({ state: 'hidden' });
});

it("saves the records view's query as a signature, which becomes a finding", async () => {
  const run = await openRun(tempFolder(twin(4, true), 'red'));
  const { workbench } = await services();
  await workbench.showRecords(run, { query: '"bad checksum"' });
  await eventually(() => workbench.currentSelection(run)?.query === '"bad checksum"');
  const saving = executeCommand('inquest.saveQueryAsSignature');
  await answer('matches 3 records', 'Torn ledger');
  await answer('next person', 'Recreate the volume.');
  await saving;
  assert.match(readFileSync(signatureFile, 'utf8'), /name: Torn ledger\n +query: '"bad checksum"'/);
  const finding = await found(() => run.triage?.findings.find(({ rule }) => rule === 'signature'));
  assert.deepEqual([finding.facts.matches, finding.nextSteps], [3, ['Recreate the volume.']]);
  await screenshot('signature-saved');
});

it("saves and exports from the records view's toolbar", async () => {
  const run = await openRun(tempFolder(twin(4, true), 'red'));
  await (await services()).workbench.showRecords(run, { query: '"bad checksum"' });
  const frame = await webviewFrame('.records[data-painted*="bad checksum"]');
  const exported = path.join(workspace, 'red.ndjson');
  await frame.getByRole('button', { name: 'Export Records as NDJSON' }).click();
  const dialog = page.locator('.quick-input-widget', { hasText: 'Export as NDJSON' });
  await dialog.waitFor();
  // The dialog ignores OK until it has listed the folder.
  await eventually(async () => {
    if (await dialog.isHidden()) return;
    await dialog.getByRole('button', { name: 'OK' }).click({ timeout: 2000 });
    await dialog.waitFor({ state: 'hidden', timeout: 2000 });
  });
  await eventually(() => assert.equal(readFileSync(exported, 'utf8').trim().split('\n').length, 3));

  await frame.getByRole('button', { name: 'Save Query as Signature' }).click();
  await answer('matches 3 records', 'Torn ledger');
  await answer('next person', 'Recreate the volume.');
  await eventually(() => assert.match(readFileSync(signatureFile, 'utf8'), /name: Torn ledger/));
});

it('saves a signature after its file was deleted, and then adds another', async () => {
  writeFiles(workspace, { '.inquest/signatures.yaml': 'version: 1\nsignatures: []\n' });
  await vscode.workspace.openTextDocument(signatureFile);
  rmSync(signatureFile);
  const run = await openRun(tempFolder(twin(4, true), 'red'));
  const { workbench } = await services();
  for (const name of ['First', 'Second']) {
    await workbench.showRecords(run, { query: '"bad checksum"' });
    await eventually(() => workbench.currentSelection(run)?.query === '"bad checksum"');
    const saving = executeCommand('inquest.saveQueryAsSignature');
    await answer('matches 3 records', name);
    await answer('next person', '');
    await saving;
    await eventually(
      () => vscode.window.activeTextEditor?.document.getText().includes(name) === true,
    );
  }
  assert.match(readFileSync(signatureFile, 'utf8'), /name: First\n[^]*name: Second\n/);
});

it('marks mistakes in a signature file on their lines', async () => {
  await services();
  writeFiles(workspace, {
    '.inquest/signatures.yaml':
      'version: 1\nsignatures:\n  - name: a\n    query: colour:red\n    minCont: 2\n',
  });
  const { document } = await openFile(signatureFile);
  await eventually(() => {
    const lines = vscode.languages
      .getDiagnostics(document.uri)
      .map(({ range, severity }) => [range.start.line, severity]);
    assert.deepEqual(lines.sort(), [
      [3, vscode.DiagnosticSeverity.Error],
      [4, vscode.DiagnosticSeverity.Warning],
    ]);
  });
});

it('copies a summary, anonymised unless the setting says otherwise', async () => {
  await openRun(path.join(tempFolder(twelveRuns()), 'run-3'));
  await executeCommand('inquest.copyTriageSummary');
  await notification('Copied the summary').waitFor();
  assert.match(await vscode.env.clipboard.readText(), /1 test failed[^]*at ip-1:5432/);
  await setSetting('inquest.share.anonymize', false);
  await executeCommand('inquest.copyTriageSummary');
  assert.match(await vscode.env.clipboard.readText(), /at 10\.0\.14\.98:5432/);
});

it('the clipboard holds no secret of a failure, and all that its reader needs', async () => {
  const { leaks, keep } = madeUpSecrets;
  for (const cases of [leaks, keep]) {
    const failures = Object.fromEntries(cases.map(({ text }, at) => [`case ${at}`, text]));
    await openRun(tempFolder({ 'junit.xml': junit('2026-03-10', failures) }));
    await executeCommand('inquest.copyTriageSummary');
    const copied = (await vscode.env.clipboard.readText()).replaceAll('\u200b', '');
    assert.match(copied, new RegExp(`${cases.length} tests failed`));
    const wrong = cases.filter((each) =>
      each.secret ? copied.includes(each.secret) : !copied.includes(each.keep),
    );
    assert.deepEqual(wrong, []);
  }
});

it('exports findings and records, and says when it cannot', async () => {
  await openRun(tempFolder(twin(4, true), 'red'));
  const out = tempFolder();
  const read = (name: string) => readFileSync(path.join(out, name), 'utf8');
  await executeCommand('inquest.exportFindings', path.join(out, 'a.sarif'));
  assert.equal(JSON.parse(read('a.sarif')).runs[0].results[0].ruleId, 'unexplained-failure');

  const exportTo = async (name: string) => {
    const exporting = executeCommand('inquest.exportRecords', path.join(out, name));
    await answer('nothing for every record', 'checksum');
    await exporting;
  };
  await exportTo('a.ndjson');
  assert.deepEqual(
    read('a.ndjson')
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line).line),
    [2, 3, 4],
  );
  await exportTo('no-folder/b.ndjson');
  // A notification that closely follows others may get no toast.
  await executeCommand('notifications.showList');
  await notification('Could not write').waitFor();
  assert.deepEqual(readdirSync(out).sort(), ['a.ndjson', 'a.sarif']);
});
