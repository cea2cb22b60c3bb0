import assert from 'node:assert/strict';
import path from 'node:path';
import { buffer } from 'node:stream/consumers';
import { gzipSync } from 'node:zlib';
import { beforeEach, describe, it } from 'mocha';
import { pack } from 'tar-stream';
import * as vscode from 'vscode';
import { recordRoots } from '../../src/extension/panel/records';
import {
  eventually,
  notification,
  openFile,
  openRun,
  page,
  palette,
  recordedRun,
  resetWindow,
  screenshot,
  services,
  setTheme,
  showViews,
  tempFolder,
  treeRow,
  webviewFrame,
} from './support';

const { executeCommand } = vscode.commands;
const HOSTILE = '<b>bold</b> [click](command:workbench.action.openSettings) $(bug)';

async function archive(name: string, files: Record<string, string | Buffer>): Promise<string> {
  const tar = pack();
  for (const [name, content] of Object.entries(files)) tar.entry({ name }, content);
  tar.finalize();
  return path.join(tempFolder({ [name]: gzipSync(await buffer(tar)) }), name);
}

function journal(messages: string[]): string {
  return messages
    .map((message, index) => {
      const time = new Date(Date.UTC(2026, 2, 10, 9, 0, index)).toISOString().slice(0, 19);
      return `${time}+0000 worker-a kubelet[812]: ${message}\n`;
    })
    .join('');
}

function cursorLine(): string | undefined {
  const editor = vscode.window.activeTextEditor;
  return editor?.document.lineAt(editor.selection.active.line).text;
}

async function showRecordsView(): Promise<void> {
  await executeCommand('inquest.sources.focus');
  await showViews('Records');
}

async function arrowDownTo(text: string): Promise<void> {
  const focused = page.locator('.part.sidebar .monaco-list:focus .monaco-list-row.focused');
  await eventually(async () => {
    if ((await focused.textContent())!.includes(text)) return true;
    await page.keyboard.press('ArrowDown');
    return false;
  });
}

async function openByCommand(runPath: string) {
  await executeCommand('inquest.openRun', vscode.Uri.file(runPath));
  return (await services()).runs.active!;
}

describe('the side panel', () => {
  beforeEach(resetWindow);

  it('offers to open a run when none is open', async () => {
    await executeCommand('inquest.findings.focus');
    await page.getByRole('button', { name: 'Open Run', exact: true }).waitFor();
    await screenshot('panel-empty');
    await page.getByRole('button', { name: 'Open Sample Run' }).click();
    await page.locator('.statusbar-item', { hasText: 'Inquest: 4 tests failed' }).waitFor();
  });

  it('leads by keyboard from a failure to its cause, and to evidence inside an archive', async () => {
    await openByCommand(recordedRun);
    await treeRow('Cause: indexer cannot be scheduled').waitFor();
    await executeCommand('inquest.findings.focus');
    await page.keyboard.press('Home');
    await arrowDownTo('Cause: indexer cannot be scheduled');
    await page.keyboard.press('ArrowRight');
    await treeRow('The scheduler finds no node').waitFor();
    await arrowDownTo('The scheduler finds no node');
    await page.keyboard.press('Enter');

    await eventually(() => assert.match(cursorLine()!, /Insufficient cpu/));
    const { document, selection } = vscode.window.activeTextEditor!;
    assert.match(document.getText(selection), /^0\/2 nodes are available/);
    await page.keyboard.type('x');
    await page.getByText('The files of a run are read-only.').first().waitFor();
    assert.equal(document.isDirty, false);
  });

  it('unfolds a journal by host and to its records, a page at a time', async () => {
    const messages = Array.from({ length: 150 }, (_, index) => `entry ${index + 1}`);
    await openByCommand(await archive('node.tgz', { 'journal.txt': journal(messages) }));
    await showRecordsView();
    await treeRow(/Journals.*150 · 09:00–09:02/).click();
    await treeRow('worker-a').click();
    await treeRow('kubelet').click();
    await treeRow('09:00:01 entry 2').click();
    await eventually(() => assert.match(cursorLine()!, /kubelet\[812\]: entry 2$/));
    await executeCommand('inquest.sources.focus');
    await page.keyboard.press('End');
    await treeRow('Show 50 more').click();
    await treeRow('entry 101').waitFor({ state: 'attached' });
  });

  it('opens as many records from a group as the number beside it', async () => {
    const run = await openRun(recordedRun);
    const groups = (await recordRoots(run, run.triage!)).nodes;
    for (const { query, description, children } of groups) {
      const { total } = await run.engine.records({ query: query!, offset: 0, limit: 0 });
      assert.equal(description!.split(' ')[0], total.toLocaleString('en'), query);
      groups.push(...(await children!(3)).nodes.filter((node) => node.query));
    }
    assert.ok(groups.length > 20);
  });

  it('lists what could not be read', async () => {
    const login = '<!DOCTYPE html><html><head><title>Sign in</title></head><body></body></html>';
    await openByCommand(tempFolder({ 'journal.txt': journal(['up']), 'audit-logs.tar': login }));
    await page.locator('.pane-header', { hasText: '1 not read in full' }).click();
    await treeRow(/audit-logs\.tar.*HTML/).waitFor();
  });

  it('leads to the records where it has no finding', async () => {
    await openByCommand(tempFolder({ 'journal.txt': journal(['up', 'down']) }));
    await treeRow('Search 2 records').click();
    await webviewFrame('.records[data-painted] .query input:focus');
  });

  it('shows HTML, a command link and an icon from a run as plain text', async () => {
    const name = HOSTILE.replaceAll('<', '&lt;');
    const report = `<testsuite><testcase name="${name}"><failure>${name}</failure></testcase></testsuite>`;
    await openByCommand(tempFolder({ 'junit.xml': report, 'journal.txt': journal([HOSTILE]) }));
    await showRecordsView();
    for (const text of ['Journals', 'worker-a', 'kubelet']) await treeRow(text).click();
    for (const [view, row] of [
      ['Records', treeRow(`09:00:00 ${HOSTILE}`)],
      ['Findings', treeRow(/^\s*<b>bold/)],
    ] as const) {
      await showViews(view);
      await page.mouse.move(700, 400);
      await row.locator('.label-name').hover({ position: { x: 20, y: 5 } });
      const hover = page.locator('.monaco-hover:visible', { hasText: HOSTILE });
      await hover.waitFor();
      assert.equal(await row.locator('b, [data-href], .codicon-bug').count(), 0);
      assert.equal(await hover.locator('b, a, .codicon-bug').count(), 0);
    }
    await screenshot('panel-plain-text');
  });

  it('shows one of several runs at a time', async () => {
    await openByCommand(recordedRun);
    await openByCommand(tempFolder({ 'journal.txt': journal(['up']) }, 'quiet-job'));
    await page.getByText('Outcome unknown. The run holds 1 journal, but').waitFor();
    await treeRow('Sample run').click();
    await treeRow('Cause: indexer').click();
    await webviewFrame('h1');
    for (const theme of ['light', 'high-contrast', 'dark'] as const) {
      await setTheme(theme);
      await screenshot(`panel-${theme}`);
    }
  });
});

describe('the files of a run', () => {
  beforeEach(resetWindow);

  it('opens a large one a page at a time, with its own line numbers', async () => {
    const padding = 'x'.repeat(400);
    const text = journal(Array.from({ length: 120_000 }, (_, at) => `#${at + 1} ${padding}`));
    const run = await openRun(tempFolder({ 'big.log.gz': gzipSync(text, { level: 1 }) }));
    await (await services()).runs.reveal(run, { file: run.triage!.files[0]!.path, line: 100_000 });
    assert.match(cursorLine()!, /^ *100000 │ .*#100000 /);
    const { lineCount } = vscode.window.activeTextEditor!.document;
    assert.ok(lineCount <= 5000);
    await screenshot('large-file');

    const first = parseInt(vscode.window.activeTextEditor!.document.lineAt(0).text);
    await page.getByRole('button', { name: /^Next Page of File/ }).click();
    const next = first + lineCount;
    await eventually(() => assert.match(cursorLine()!, new RegExp(`^ *${next} │ .*#${next} `)));
    await page.locator('.codelens-decoration', { hasText: 'of 120,000' }).first().waitFor();
    await screenshot('large-file-next');

    await page.keyboard.press('Control+G');
    await page.getByText('Type a line number from 1 to 120,000').first().waitFor();
    await page.keyboard.type('120000\n');
    await eventually(() => assert.match(cursorLine()!, /^ *120000 │ .*#120000 /));
    await executeCommand('inquest.nextPage');
    await notification('This is the last page.').waitFor();

    // A page hides the editor's own numbers. The next file in its place must get them back.
    const lineNumbers = page.locator('.editor-instance .line-numbers');
    assert.equal(await lineNumbers.count(), 0);
    await openFile('README.md');
    await lineNumbers.first().waitFor();
  });

  it('closes them with the run', async () => {
    const run = await openRun(tempFolder({ 'journal.txt': journal(['up']) }));
    await (await services()).runs.reveal(run, { file: 'journal.txt', line: 1 });
    assert.equal(vscode.window.tabGroups.activeTabGroup.tabs.length, 1);
    await palette('Inquest: Close Run');
    await eventually(() => vscode.window.tabGroups.activeTabGroup.tabs.length === 0);
  });

  for (const way of ['as evidence', 'directly']) {
    it(`shows what happened around a line of one opened ${way}`, async () => {
      const folder = tempFolder({ 'logs/journal.txt': journal(['before', 'the crash', 'after']) });
      const run = await openRun(folder);
      if (way === 'directly') {
        const editor = await openFile(path.join(folder, 'logs/journal.txt'));
        editor.selection = new vscode.Selection(1, 0, 1, 0);
      } else await (await services()).runs.reveal(run, { file: 'logs/journal.txt', line: 2 });
      await palette('Inquest: Show What Happened Around This Line');
      const frame = await webviewFrame('[aria-selected="true"]');
      await frame.locator('[aria-selected="true"]', { hasText: 'the crash' }).waitFor();
    });
  }
});
