import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { afterEach, it } from 'mocha';
import * as vscode from 'vscode';
import {
  eventually,
  found,
  openFile,
  openRun,
  page,
  recordedRun,
  resetWindow,
  sampleRun,
  screenshot,
  tempFolder,
  workspace,
  writeFiles,
} from './support';

const GO_TEST = 'test/apiserver/graceful_termination.go';
const E2E_TEST = 'test/e2e/platform_test.go';
const VERDICT = /Failed, but no client was harmed: 13 late requests served, 23 told to retry/;
const { executeCommand } = vscode.commands;

afterEach(resetWindow);

const marksIn = ({ document }) =>
  vscode.languages.getDiagnostics(document.uri).filter(({ source }) => source === 'Inquest');
const lens = (text) => page.locator('.codelens-decoration a', { hasText: text }).first();
const hover = () => page.locator('.monaco-hover:visible');
const fixesAt = async ({ document }, range) =>
  (await executeCommand('vscode.executeCodeActionProvider', document.uri, range)).filter(
    ({ title }) => title.startsWith('Wait'),
  );

async function showHover(editor, { start }) {
  editor.selection = new vscode.Selection(start.translate(0, 1), start.translate(0, 1));
  await executeCommand('editor.action.showHover');
  await hover().getByText('Open the ').waitFor();
}

async function openGoTest() {
  const run = await openRun(sampleRun);
  const editor = await openFile(GO_TEST);
  const mark = await found(() => marksIn(editor)[0]);
  editor.revealRange(mark.range, vscode.TextEditorRevealType.InCenter);
  return { run, editor, mark };
}

it('puts a lens, a diagnostic and a hover on the Go test, until the run is closed', async () => {
  const { run, editor, mark } = await openGoTest();
  const finding = run.triage.findings.find(({ rule }) => rule === 'late-requests');
  assert.match(mark.message, VERDICT);
  await lens(/no.client.was.harmed/).waitFor();
  await showHover(editor, mark.range);
  assert.ok((await hover().innerText()).includes(finding.summary));
  await screenshot('annotation-hover');

  const { uri, range } = mark.relatedInformation.find(
    ({ message }) => message === finding.evidence[0].label,
  ).location;
  const evidence = await vscode.workspace.openTextDocument(uri);
  assert.equal(range.start.line + 1, finding.evidence[0].line);
  assert.ok(evidence.lineCount > range.start.line);
  assert.equal(vscode.workspace.fs.isWritableFileSystem(uri.scheme), false);

  await executeCommand('editor.action.hideHover');
  await lens(/no.client.was.harmed/).click();
  await eventually(() =>
    vscode.window.tabGroups.all.some(
      ({ activeTab }) => activeTab?.input instanceof vscode.TabInputWebview,
    ),
  );

  await executeCommand('inquest.closeRun', { run });
  await openFile(GO_TEST);
  await eventually(() => marksIn(editor).length === 0);
  await eventually(async () => (await lens(/harmed/).count()) === 0);
});

it('marks the failed test, its culprit and the literal at fault, with the grounds', async () => {
  await openRun(recordedRun);
  const editor = await openFile(E2E_TEST);
  const markOn = (text) =>
    found(() =>
      marksIn(editor).find(({ range }) => editor.document.lineAt(range.start).text.includes(text)),
    );
  const failed = await markOn('It("runs the search indexer"');
  assert.match(failed.message, /indexer cannot be scheduled/);
  assert.match(
    (await markOn('It("reserves capacity')).message,
    /left Deployment default\/batch-reserve/,
  );
  assert.match((await markOn('shop.example.test/backup')).message, /finalizer/);
  await showHover(editor, failed.range);
  assert.match(await hover().innerText(), /Grounds:\sThe\sfailure\snames\sDeployment/);
  await screenshot('annotation-culprit');
});

it('marks the name in a manifest, and not a longer name or a comment', async () => {
  const manifest = `# Adds shop.example.test/backup.
apiVersion: v1
kind: ConfigMap
metadata:
  name: orders
  finalizers:
    - shop.example.test/backup-index
    - shop.example.test/backup
`;
  const spec = readFileSync(path.join(workspace, E2E_TEST), 'utf8');
  writeFiles(workspace, {
    [E2E_TEST]: spec.replaceAll('shop.example.test/backup', ''),
    'deploy/orders.yaml': manifest,
  });
  await openRun(recordedRun);
  const editor = await openFile('deploy/orders.yaml');
  const { range } = await found(() => marksIn(editor)[0]);
  assert.deepEqual(
    marksIn(editor).map((mark) => [mark.range.start.line, editor.document.getText(mark.range)]),
    [[7, 'shop.example.test/backup']],
  );
  await showHover(editor, range);
  assert.match(await hover().innerText(), /Nothing\sremoved\sthis\sfinalizer/);
  await screenshot('annotation-manifest');
});

it('follows unsaved edits, drops a deleted title, and does not pile up on save', async () => {
  const { run, editor, mark } = await openGoTest();
  const { line } = mark.range.start;
  const expectLines = (lines) =>
    eventually(() =>
      assert.deepEqual(
        marksIn(editor)
          .filter(({ message }) => VERDICT.test(message))
          .map(({ range }) => range.start.line),
        lines,
      ),
    );
  await editor.edit((edit) => edit.insert(new vscode.Position(1, 0), '// one\n// two\n'));
  await expectLines([line + 2]);
  await editor.edit((edit) => edit.delete(marksIn(editor)[0].range));
  await expectLines([]);
  await executeCommand('undo');
  await expectLines([line + 2]);

  const before = run.triage;
  await editor.document.save();
  await eventually(() => run.triage !== before);
  await expectLines([line + 2]);
});

it('offers a longer wait while the timeout reads as it did', async () => {
  const run = await openRun(sampleRun);
  const wait = run.triage.findings.flatMap(({ sources }) => sources).find(({ fix }) => fix);
  const editor = await openFile(path.join(wait.root, wait.file));
  await editor.edit((edit) => edit.insert(new vscode.Position(0, 0), '\n'));
  const range = new vscode.Range(wait.line, wait.column - 1, wait.endLine, wait.endColumn - 1);
  await found(async () => (await fixesAt(editor, range))[0]);

  await editor.edit((edit) => edit.insert(range.start.translate(0, 1), '0'));
  await eventually(async () => (await fixesAt(editor, range)).length === 0);
  await executeCommand('undo');
  await found(async () => (await fixesAt(editor, range))[0]);

  editor.selection = new vscode.Selection(range.start, range.start);
  await executeCommand('editor.action.quickFix');
  await page.locator('.action-widget', { hasText: wait.fix.title }).waitFor();
  await screenshot('annotation-quick-fix');
  await page.keyboard.press('Enter');
  await eventually(() =>
    editor.document.lineAt(wait.line).text.startsWith(wait.fix.newText, wait.column - 1),
  );
  await eventually(async () => (await fixesAt(editor, range)).length === 0);
});

it('shows markup from a run as text', async () => {
  const markup = '$(bug) [x](command:workbench.action.closeWindow) <b>bold</b> **y** ![i](a.png)';
  const failure = markup.replaceAll('<', '&lt;');
  const name = '[run](elsewhere)';
  const folder = tempFolder({
    [`${name}/junit.xml`]: `<testsuite><testcase name="TestMarkup"><failure>${failure}</failure></testcase></testsuite>`,
  });
  writeFiles(workspace, { 'a_test.go': 'package a\n\nfunc TestMarkup(t *testing.T) {}\n' });
  await openRun(path.join(folder, name));
  const editor = await openFile('a_test.go');
  const mark = await found(() => marksIn(editor)[0]);
  await page.locator('.codelens-decoration a').first().waitFor();
  await showHover(editor, mark.range);
  await screenshot('annotation-markup');

  assert.equal(await page.locator('.codelens-decoration .codicon-bug').count(), 0);
  const rendered = hover().locator('.rendered-markdown');
  assert.ok((await rendered.allInnerTexts()).join().replace(/\s/g, ' ').includes(markup));
  assert.equal(await rendered.locator('b, img, .codicon-bug').count(), 0);
  const links = await rendered.locator('a').allInnerTexts();
  assert.deepEqual(
    links.filter((text) => !/^(?:Open the |Peek Test)/.test(text)),
    [],
  );
});
